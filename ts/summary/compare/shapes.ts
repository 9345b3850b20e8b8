import { groupBy } from "../../support/group-by.js";
import { sumOf } from "../../support/statistics.js";
import { FEWEST_CLIPPED } from "../measure/tally.js";
import {
  describeShape,
  type KernelSummary,
  type Noise,
  type ShapeSummary,
  type Summary,
} from "../summary.js";
import type { Match } from "./names.js";

/** Some launches of one side, as they are compared. Times are nanoseconds in one execution. */
export interface Cost {
  calls: number;
  total: number;
  /** `total`, clipped where both sides allow it. */
  time: number;
  /** The standard error of `time` within an execution. */
  error: number;
  /** False if a single launch that stalled would be in `time` in full. */
  isClipped: boolean;
  noise: Noise | undefined;
}

/** One launch shape on both sides or, without `shape`, all those that have no counterpart. */
export interface Pair {
  shape?: string;
  before: Cost | undefined;
  after: Cost | undefined;
}

function pooled(costs: readonly Cost[]): Cost | undefined {
  if (costs.length < 2) return costs[0];
  return {
    calls: sumOf(costs, ({ calls }) => calls),
    total: sumOf(costs, ({ total }) => total),
    time: sumOf(costs, ({ time }) => time),
    error: Math.sqrt(sumOf(costs, ({ error }) => error ** 2)),
    isClipped: costs.every(({ isClipped }) => isClipped),
    noise: undefined,
  };
}

function shapeCost(shape: ShapeSummary, { processes }: Summary): Cost {
  const { calls, total = 0, clipped = total, jitter = 0, noise, grid } = shape;
  // The entry for all other shapes may be of many that were launched once each.
  const isClipped = calls >= FEWEST_CLIPPED * processes && (Boolean(grid) || clipped < total);
  return { calls, total, time: clipped, error: jitter * clipped, isClipped, noise };
}

/**
 * Statistics cannot tell launches that differ by chance from those that differ by design. Half the standard error
 * still covers a stall or two, which widen the spread as much as they add to the total.
 */
function wholeCost({ calls, total = 0, spread = 0, noise }: KernelSummary): Cost {
  return {
    calls,
    total,
    time: total,
    error: (total * spread) / Math.sqrt(calls) / 2,
    isClipped: false,
    noise: noise && { ...noise, clipped: noise.total },
  };
}

const product = (sizes: readonly number[] = []) => sizes.reduce((all, size) => all * size, 1);

export function pairShapes(match: Match<KernelSummary>, before: Summary, after: Summary): Pair[] {
  if ([before, after].some(({ timesFrom }) => timesFrom === "statistics"))
    return [{ before: pooled(match.before.map(wholeCost)), after: pooled(match.after.map(wholeCost)) }];
  const entriesOf = (side: "before" | "after", summary: Summary) =>
    match[side].flatMap(({ shapes }) =>
      shapes.map((shape) => ({ side, shape, cost: shapeCost(shape, summary) })),
    );
  const entries = [...entriesOf("before", before), ...entriesOf("after", after)];
  // Some formats have only the product of the three sizes.
  const hasAxes = entries.every(({ shape }) => shape.grid?.length !== 1);
  const labelOf = ({ shape }: (typeof entries)[number]) =>
    describeShape(
      hasAxes || !shape.grid ? shape : { grid: [product(shape.grid)], workgroup: [product(shape.workgroup)] },
    );
  const pairOf = (alike: typeof entries): Pair => {
    const costOf = (wanted: string) =>
      pooled(alike.flatMap(({ side, cost }) => (side === wanted ? cost : [])));
    return { before: costOf("before"), after: costOf("after") };
  };
  const groups = groupBy(entries, labelOf);
  const matched = groups.filter((alike) => labelOf(alike[0]!) && alike[0]!.side !== alike.at(-1)!.side);
  const others = groups.filter((alike) => !matched.includes(alike)).flat();
  return [
    ...matched.map((alike) => ({ shape: labelOf(alike[0]!), ...pairOf(alike) })),
    ...(others.length > 0 ? [pairOf(others)] : []),
  ];
}
