import type { GatedResource } from "../../engine/config/gate.js";
import { sumOf } from "../../support/statistics.js";
import type { Difference } from "../comparison.js";
import { describeShape, type KernelSummary, RESOURCE_LABELS, RESOURCES, type Resources } from "../summary.js";
import type { Limits } from "./gates.js";
import type { Match } from "./names.js";
import type { Pair } from "./shapes.js";

export const GATED: Record<GatedResource, readonly (keyof Resources)[]> = {
  scratch: ["scratch"],
  registers: ["vgprs", "accumVgprs", "sgprs"],
};

/** Counts of cycles differ by less from one execution to the next. */
const NOTABLE_COUNTER_CHANGE = 0.05;
/** The CSV files round LDS up to this. */
const LDS_BLOCK = 512;

export function mostOf(kernels: readonly KernelSummary[], resource: keyof Resources): number | undefined {
  const amounts = kernels.flatMap((kernel) => kernel[resource] ?? []);
  return amounts.length > 0 ? Math.max(...amounts) : undefined;
}

export function meanOf(kernels: readonly KernelSummary[], counter: string): number | undefined {
  const having = kernels.filter(({ counters = {} }) => Object.hasOwn(counters, counter));
  if (having.length < 2) return having[0]?.counters?.[counter];
  return (
    sumOf(having, ({ counters, calls }) => counters![counter]! * calls) / sumOf(having, ({ calls }) => calls)
  );
}

function resourceDifferences(match: Match<KernelSummary>, { failOn }: Limits): Difference[] {
  return RESOURCES.flatMap((resource) => {
    // All the scratch of a new kernel is new.
    const before = match.before.length === 0 && resource === "scratch" ? 0 : mostOf(match.before, resource);
    const after = mostOf(match.after, resource);
    const unit = resource === "lds" ? LDS_BLOCK : 1;
    if (before === undefined || after === undefined || Math.ceil(before / unit) === Math.ceil(after / unit))
      return [];
    const fails = after > before && failOn.some((gated) => GATED[gated].includes(resource));
    return { kind: "resource", name: RESOURCE_LABELS[resource], before, after, ...(fails && { fails }) };
  });
}

/** Those that fail first, and then the largest. */
function counterDifferences(match: Match<KernelSummary>, limits: Limits): Difference[] {
  const names = new Set(match.before.flatMap(({ counters = {} }) => Object.keys(counters)));
  const changed = [...names].flatMap((name) => {
    const [before, after] = [meanOf(match.before, name)!, meanOf(match.after, name)];
    if (after === undefined || after === before) return [];
    const change = (after - before) / Math.abs(before);
    const limit = limits.counters.get(name);
    const fails = limit !== undefined && (limit < 0 ? change < limit : change > limit);
    const size = Math.abs(after - before) / Math.max(Math.abs(before), Math.abs(after));
    return fails || Math.abs(change) > NOTABLE_COUNTER_CHANGE ? { name, before, after, fails, size } : [];
  });
  changed.sort((a, b) => Number(b.fails) - Number(a.fails) || b.size - a.size);
  return changed.map(({ name, before, after, fails }) => ({
    kind: "counter",
    name,
    before,
    after,
    ...(fails && { fails }),
  }));
}

/** Only if no shape is left as it was, as when a kernel was tuned anew. */
function shapeDifference(match: Match<KernelSummary>, pairs: readonly Pair[]): Difference[] {
  const [before, after] = [match.before, match.after].map(([kernel]) =>
    describeShape(kernel?.shapes[0] ?? {}),
  );
  return before && after && !pairs.some(({ shape }) => shape)
    ? [{ kind: "shape", name: "shape", before, after }]
    : [];
}

/** What may explain a kernel's change of time, or is a regression by itself. */
export function differencesOf(
  match: Match<KernelSummary>,
  pairs: readonly Pair[],
  limits: Limits,
): Difference[] {
  return [
    ...shapeDifference(match, pairs),
    ...resourceDifferences(match, limits),
    ...counterDifferences(match, limits),
  ];
}
