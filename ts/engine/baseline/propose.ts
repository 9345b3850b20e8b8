import { canonical } from "../../formula/value.js";
import type { Cell } from "../../model/column.js";
import type { Int } from "../../model/int.js";
import { ascending } from "../../support/ascending.js";
import type { Assertions, Condition, Expectation } from "../expect/language.js";
import { type Extent, type GroupFacts, MAX_SET, type Survey } from "./survey.js";
import { STABLE_NAME } from "./topics.js";

const SIGNIFICANT_DIGITS = 4;

export function rangeOf({ min, max }: Pick<Extent, "min" | "max">): Condition {
  return min === max ? (canonical(min) as Int) : { min: canonical(min) as Int, max: canonical(max) as Int };
}

/** Moves a bound outwards by the tolerance, and on to a number that is short to read. */
function widen(bound: number, fraction: number): number {
  const moved = bound + Math.abs(bound) * fraction;
  if (moved === bound) return bound;
  const short = Number(moved.toPrecision(SIGNIFICANT_DIGITS));
  const step = 10 ** (Math.floor(Math.log10(Math.abs(short))) + 1 - SIGNIFICANT_DIGITS);
  const isInside = (short - moved) * Math.sign(fraction) < -step / 1e6;
  return isInside ? Number((short + Math.sign(fraction) * step).toPrecision(SIGNIFICANT_DIGITS)) : short;
}

/** Where no marker holds an id or a time, its name says the same more plainly. */
function columnOf(per: string | undefined, { groups }: GroupFacts): string | undefined {
  return per === STABLE_NAME && ![...groups.keys()].some((key) => key.includes("*")) ? "name" : per;
}

function groupsOf(group: GroupFacts, assertionsOf: (inner: GroupFacts) => Assertions): Assertions["groups"] {
  const keys = [...group.groups.keys()].sort();
  return Object.fromEntries(
    keys.map((key) => {
      const assertions = assertionsOf(group.groups.get(key)!);
      const isPlainCount = Object.keys(assertions).length === 1 && typeof assertions.count === "number";
      return [key, isPlainCount ? (assertions.count as number) : assertions];
    }),
  );
}

/** A set that was the same in every run must stay so; of any other, nothing new may appear. */
function setsOf({ topic, lacking }: Survey, group: GroupFacts, runs: number): Assertions {
  const [set, each]: Record<string, Cell[]>[] = [{}, {}];
  for (const names of topic.sets ?? []) {
    const name = names.find((entry) => !lacking.has(entry));
    const values = name === undefined ? undefined : group.sets.get(name);
    if (!values || values.size > MAX_SET) continue;
    const isSteady = [...values.values()].every((seen) => seen.among(runs).min > 0);
    (isSteady ? set : each)![name!] = [...values.keys()].sort(ascending);
  }
  return Object.fromEntries(
    Object.entries({ set, each }).filter(([, columns]) => Object.keys(columns!).length > 0),
  );
}

export function conditionsOf({ topic: { except }, ignored }: Survey): Record<string, Condition> {
  return {
    ...(except && { name: { not: { matches: except } } }),
    ...(ignored.length > 0 && { counter: { not: [...ignored] } }),
  };
}

function selectorOf(survey: Survey): Expectation {
  const where = conditionsOf(survey);
  return { select: survey.topic.domain, ...(Object.keys(where).length > 0 && { where }) };
}

/** What held in each of the runs. `tolerance` is a fraction. */
export function ofEachRun(survey: Survey, runs: number, tolerance: number): Expectation {
  const { per, measured } = survey.topic;
  function assertionsOf(group: GroupFacts, depth: number): Assertions {
    const counts = group.inRuns.among(runs);
    const optional = counts.min === 0 && { optional: true };
    if (depth < per.length) {
      return {
        ...optional,
        per: columnOf(per[depth], group),
        groups: groupsOf(group, (inner) => assertionsOf(inner, depth + 1)),
      };
    }
    if (!measured) return { count: rangeOf(counts), ...setsOf(survey, group, runs) };
    const [min, max] = [
      widen(Number(group.measured.min), -tolerance),
      widen(Number(group.measured.max), tolerance),
    ];
    return {
      ...optional,
      ...(Number.isFinite(max - min) && { each: { [measured]: rangeOf({ min, max }) } }),
    };
  }
  // One of several runs may have had none but dead counters.
  const optional = runs > 1 && survey.ignored.length > 0 && { optional: true };
  return { ...selectorOf(survey), ...optional, ...assertionsOf(survey.root, 0) };
}

/** Undefined if there are no values to list. */
export function ofExtra(survey: Survey, runs: number): Expectation | undefined {
  const sets = setsOf(survey, survey.root, runs);
  return Object.keys(sets).length > 0 ? { ...selectorOf(survey), optional: true, ...sets } : undefined;
}

/** True if a record could go missing from one run without leaving the ranges of `ofEachRun`. */
export function isLoose({ root }: Survey, runs: number): boolean {
  return [root, ...root.groups.values()].some(
    ({ inRuns }) => inRuns.among(runs).min !== inRuns.among(runs).max,
  );
}

/** The counts of a whole job, by the topic's outermost column. */
export function ofWholeJob(survey: Survey, jobs: number): Expectation {
  const { root, topic } = survey;
  const countOf = ({ inJobs }: GroupFacts) => ({ count: rangeOf(inJobs.among(jobs)) });
  const optional = root.inJobs.among(jobs).min === 0 && { optional: true };
  const counts =
    topic.per.length > 0
      ? { ...optional, per: columnOf(topic.per[0], root), groups: groupsOf(root, countOf) }
      : countOf(root);
  return { ...selectorOf(survey), scope: "job", ...counts };
}
