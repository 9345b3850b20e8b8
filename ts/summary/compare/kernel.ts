import { sumOf } from "../../support/statistics.js";
import type { Difference, KernelChange, TimeChange } from "../comparison.js";
import type { KernelSummary } from "../summary.js";
import { differencesOf } from "./differences.js";
import type { Limits } from "./gates.js";
import { type Conditions, judge, REASONS } from "./judge.js";
import type { Match } from "./names.js";
import type { Pair } from "./shapes.js";

export interface Kernel extends Match<KernelSummary> {
  pairs: Pair[];
  limits: Limits;
}

type Part = TimeChange & { shape?: string };

const OTHER_SHAPES = "other shapes";
/** Shapes with less of a kernel's time do not stand in the way of one verdict on all of it. */
const MINOR_SHARE = 0.1;

const isClear = ({ verdict }: TimeChange) => verdict === "slower" || verdict === "faster";
const isSlower = ({ verdict }: TimeChange) => verdict === "slower";
const isOnBothSides = ({ before, after }: Pair) => before && after;

/** One verdict on all its shapes or, if they fared differently, one on each that stands out and one on the rest. */
function partsOf(kernel: Kernel, isPerCall: boolean, conditions: Conditions): Part[] {
  const { pairs, limits } = kernel;
  const noiseOf = (side: readonly KernelSummary[]) => (side.length === 1 ? side[0]!.noise : undefined);
  const noise = [noiseOf(kernel.before), noiseOf(kernel.after)] as const;
  const shared = pairs.filter(isOnBothSides);
  const asked = isPerCall && shared.length > 0 ? shared : pairs;
  const whole = judge({ ...limits, kernels: [asked], isPerCall, noise }, conditions);
  const standouts = new Map(
    shared.flatMap((pair): [Pair, Part][] => {
      const { shape, before, after } = pair;
      if (!shape) return [];
      const own = [before!.noise, after!.noise] as const;
      const change = judge({ ...limits, kernels: [[pair]], isPerCall: true, noise: own }, conditions);
      return isClear(change) ? [[pair, { ...change, shape }]] : [];
    }),
  );
  if (standouts.size === 0) return [whole];
  const parts = [...standouts.values()];
  if (!isPerCall && isClear(whole) && whole.before!.calls !== whole.after!.calls) {
    const isMixed = whole.verdict === "faster" && parts.some(isSlower);
    return [isMixed ? { ...whole, verdict: "unsure", reason: REASONS.fewerCalls } : whole];
  }
  const others = shared.filter((pair) => !standouts.has(pair));
  const rest =
    others.length > 0 ? [judge({ ...limits, kernels: [others], isPerCall: true, noise }, conditions)] : [];
  const isRestMinor = sumOf(others, ({ before }) => before!.total) < MINOR_SHARE * whole.before!.total!;
  const all = [...parts, ...rest.map((change) => ({ ...change, shape: OTHER_SHAPES }))];
  const agree = (isRestMinor ? parts : all).every(({ verdict }) => verdict === whole.verdict);
  return agree || (isSlower(whole) && !all.some(isSlower)) ? [whole] : all;
}

function callsDifference({ before, after }: TimeChange): Difference[] {
  if (!before || !after || before.calls === after.calls) return [];
  return [{ kind: "calls", name: "calls", before: before.calls, after: after.calls }];
}

export function judgeKernel(kernel: Kernel, isPerCall: boolean, conditions: Conditions): KernelChange[] {
  const { name, pairs, limits } = kernel;
  const differences = differencesOf(kernel, pairs, limits);
  const parts = partsOf(kernel, isPerCall, conditions).sort((a, b) => b.impact - a.impact);
  return parts.map((part, index) => {
    const own = [...callsDifference(part), ...(index === 0 ? differences : [])];
    const ok = limits.isIgnored || (!isSlower(part) && !own.some(({ fails }) => fails));
    const isExcused = limits.isIgnored && isSlower(part);
    return {
      name,
      ...part,
      ...(isExcused && { verdict: "unsure", reason: REASONS.ignored }),
      ok,
      differences: own,
    };
  });
}
