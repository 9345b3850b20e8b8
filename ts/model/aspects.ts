import { groupBy } from "../support/group-by.js";
import { count, list, listFew, shorten } from "../support/wording.js";
import type { Aspect, AspectVerdict, Report } from "./report.js";
import type { Table } from "./table.js";

export const ASPECT_LABELS: Record<Aspect, string> = {
  "kernel-counts": "kernel counts",
  durations: "durations",
  order: "the order of events",
  counters: "counters",
};

export const ASPECTS = Object.keys(ASPECT_LABELS) as Aspect[];

/** The aspects that rest on a table's records. */
export function aspectsHeldBy(table: Table): readonly Aspect[] {
  if (table.column("counter")) return ["counters"];
  if (table.domain === "kernel_dispatch" || (table.column("dispatch_id") && table.column("grid_size")))
    return ASPECTS;
  return table.column("start") ? ["durations", "order"] : [];
}

/** The worst first. */
export const STATES = ["dead", "wrong", "doubtful", "consistent", "not-checked"] as const;

export const stateOf = ({ dead, verdict }: AspectVerdict) => (dead ? "dead" : verdict);
const rankOf = (verdict: AspectVerdict) => STATES.indexOf(stateOf(verdict));

/** Keeps the worst verdict on each aspect and on each counter. Counters with the same verdict share an entry. */
export function worstVerdicts(verdicts: readonly AspectVerdict[]): AspectVerdict[] {
  const worstFirst = [...verdicts].sort((a, b) => rankOf(a) - rankOf(b));
  return ASPECTS.flatMap((aspect) => {
    const unjudged = new Set(aspect === "counters" ? verdicts.flatMap(({ counters }) => counters ?? []) : []);
    const own = worstFirst.filter((verdict) => verdict.aspect === aspect);
    if (unjudged.size === 0) return own.slice(0, 1);
    const judged = own.flatMap((verdict) => {
      const counters = (verdict.counters ?? [...unjudged]).filter((name) => unjudged.delete(name));
      return counters.length > 0 ? { ...verdict, counters } : [];
    });
    return groupBy(judged, (verdict) => `${stateOf(verdict)} ${verdict.reason}`).map((alike) => ({
      ...alike[0]!,
      counters: alike.flatMap(({ counters }) => counters),
    }));
  });
}

export const isInDoubt = ({ verdict }: AspectVerdict) => verdict === "wrong" || verdict === "doubtful";

/** What can be used of all the runs, given also what was found across them. */
export function verdictsOfJob({ runs, results }: Report): AspectVerdict[] {
  return worstVerdicts([
    ...runs.flatMap(({ aspects = [] }) => aspects),
    ...results.flatMap(({ undermines = [] }) => undermines),
  ]);
}

const MAX_NAMED_AT_FAULT = 12;
const MAX_NAMED_CONSISTENT = 3;
const MAX_NAME_LENGTH = 40;

/** "FETCH_SIZE is dead; kernel counts, durations and SQ_WAVES are consistent" */
export function describeAspects(verdicts: readonly AspectVerdict[]): string {
  const clauses = STATES.flatMap((state) => {
    const inState = verdicts.filter((verdict) => stateOf(verdict) === state);
    const counters = inState
      .flatMap(({ counters }) => counters ?? [])
      .map((name) => shorten(name, MAX_NAME_LENGTH));
    const aspects = inState.filter(({ counters }) => !counters).map(({ aspect }) => aspect);
    if (inState.length === 0) return [];
    const isLong = state === "consistent" && counters.length > MAX_NAMED_CONSISTENT;
    const named = isLong ? [count(counters.length, "counter")] : counters;
    const subjects = [...aspects.map((aspect) => ASPECT_LABELS[aspect]), ...named];
    const isSingular = aspects.length + counters.length === 1 && (aspects[0] ?? "order") === "order";
    const subject = state === "consistent" ? list(subjects) : listFew(subjects, MAX_NAMED_AT_FAULT);
    return `${subject} ${isSingular ? "is" : "are"} ${state.replace("-", " ")}`;
  });
  return clauses.join("; ");
}
