import { count, listFew } from "../../../support/wording.js";
import type { Breach, Check } from "./check.js";
import { parseTruth, sidesOf } from "./law.js";
import { blockOf, type CounterName } from "./names.js";
import { BUILT_IN_LAWS } from "./options.js";

/** Stands among the slots for the dispatch's duration, which a broken rate may be the fault of. */
const DURATION = -1;
const MAX_TERMS = 4;

/** Breaches of one dispatch that one wrong value explains. */
export interface Cause {
  breaches: Breach[];
  /** The counters that could each be that value. */
  suspects: number[];
  suspectsDuration: boolean;
}

function suspectsOf({ check: { binding }, leftSlots, left, right }: Breach, values: Float64Array): number[] {
  // A term that is 0 cannot make a sum too large.
  const terms = binding.parts && left > right ? leftSlots.filter((slot) => values[slot] !== 0) : leftSlots;
  return [...terms, ...binding.right.slots, ...(binding.usesDuration ? [DURATION] : [])];
}

/** One count of events that is too high beside sound ones is more likely wrong than the duration. Cycles measure the duration itself. */
function mayBeDuration(
  suspects: readonly number[],
  names: readonly CounterName[],
  values: Float64Array,
): boolean {
  const [only] = suspects;
  if (only === undefined || suspects.length > 1) return true;
  const isClock = (slot: number) => blockOf(names[slot]!) === "GRBM";
  return !names.some((_, slot) => slot !== only && values[slot]! > 0 && (isClock(slot) || !isClock(only)));
}

/** Explains all breaches by as few wrong values as it can, and clears the counters of equations that hold. */
export function causesOf(
  breaches: readonly Breach[],
  checks: readonly Check[],
  names: readonly CounterName[],
  values: Float64Array,
): Cause[] {
  const cleared = new Set(
    checks.flatMap(({ vouches, binding: { left, parts, right } }) =>
      vouches ? [...(left ?? parts!).slots, ...right.slots] : [],
    ),
  );
  let open = breaches.map((breach) => ({ breach, suspects: suspectsOf(breach, values) }));
  const causes: Cause[] = [];
  while (open.length > 0) {
    const votes = new Map<number, number>();
    for (const { suspects } of open) for (const slot of suspects) votes.set(slot, (votes.get(slot) ?? 0) + 1);
    const [leader] = [...votes].reduce((best, entry) => (entry[1] > best[1] ? entry : best), [DURATION, 0]);
    const isExplained = ({ suspects }: (typeof open)[number]) =>
      suspects.includes(leader) || votes.size === 0;
    const explained = open.filter(isExplained);
    open = open.filter((entry) => !isExplained(entry));
    const common = explained[0]!.suspects.filter((slot) =>
      explained.every(({ suspects }) => suspects.includes(slot)),
    );
    const pool = leader === DURATION ? explained.flatMap(({ suspects }) => suspects) : common;
    const counters = [...new Set(pool)].filter((slot) => slot !== DURATION);
    const uncleared = counters.filter((slot) => !cleared.has(slot));
    causes.push({
      breaches: explained.map(({ breach }) => breach),
      suspects: uncleared.length > 0 ? uncleared : counters,
      suspectsDuration: common.includes(DURATION) && mayBeDuration(counters, names, values),
    });
  }
  return causes;
}

export const OTHER_WORK = "Other work on the GPU is counted too, so collect again on an idle one.";

/** The hint that fits the kind of law. */
export function whyBroken({ breaches: [first], suspectsDuration }: Cause): string {
  const { name, law, right, isAcrossPasses, usesDuration } = first!.check.binding;
  if (name && !Object.hasOwn(BUILT_IN_LAWS, name)) return `The law ${name} is the config's own.`;
  if (isAcrossPasses)
    return "The passes that this file joins may have done different work: collect these counters in one.";
  if (suspectsDuration)
    return "The counts may be of a longer time than the kernel's own: time it in a run without counters.";
  if (usesDuration || law.when) return OTHER_WORK;
  return right.slots.length === 0
    ? "The formula of a derived counter may not fit this GPU. Collect its inputs instead."
    : "Counters of one pass see the same work, so one of these miscounts. Collect each alone, to see which.";
}

function show(value: number): string {
  return String(
    Number.isInteger(value) || Math.abs(value) > 1e6 ? Math.round(value) : Number(value.toPrecision(7)),
  );
}

const DEMANDS: Record<string, string> = {
  "==": "should be",
  "<=": "can be at most",
  "<": "must be below",
  ">=": "must be at least",
  ">": "must be above",
};

/** `duration` is the dispatch's, in nanoseconds. */
export function describeCause(
  { breaches: [first, ...others] }: Cause,
  names: readonly CounterName[],
  values: Float64Array,
  duration: number,
): string {
  const { check, leftSlots, left, right } = first!;
  const { binding } = check;
  const terms = leftSlots.map((slot) => names[slot]!.text);
  const sum = terms.length > MAX_TERMS ? `the sum of ${listFew(terms, MAX_TERMS - 1)}` : terms.join(" + ");
  const bound =
    binding.right.slots.length > 0 ? `${binding.right.text()}, which is ${show(right)}` : show(right);
  const isComparison = !binding.left || sidesOf(parseTruth(binding.law.holds));
  const fault = isComparison
    ? `${binding.left?.text() ?? sum} is ${show(left)}, but ${DEMANDS[binding.operator]} ${bound}`
    : `${binding.left!.text()} is false, as ${listFew(
        leftSlots.map((slot) => `${names[slot]!.text} is ${show(values[slot]!)}`),
        MAX_TERMS,
      )}`;
  const notes = [
    binding.name && `law ${binding.name}`,
    binding.isAcrossPasses && "allowing for separate passes",
    others.length > 0 && `${count(others.length, "more breach", "more breaches")} of the same cause`,
  ].filter(Boolean);
  const time = binding.usesDuration ? ` in ${duration} ns` : "";
  return `${fault}${time}: ${binding.law.reason}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`;
}
