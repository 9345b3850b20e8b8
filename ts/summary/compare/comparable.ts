import type { Gate } from "../../engine/config/gate.js";
import { describeAspects } from "../../model/aspects.js";
import { describeGpus } from "../../reporters/glance.js";
import { UsageError } from "../../support/errors.js";
import { didYouMean } from "../../support/suggest.js";
import { count, list, quote } from "../../support/wording.js";
import type { TimeChange } from "../comparison.js";
import { describeSelection, type Summary } from "../summary.js";
import { GATED, meanOf, mostOf } from "./differences.js";
import { REASONS } from "./judge.js";
import type { Kernel } from "./kernel.js";
import { fits } from "./names.js";

export interface NamedSummary extends Summary {
  name: string;
}

export type Sides = readonly [before: NamedSummary, after: NamedSummary];
type Gpu = Summary["gpus"][number];

function refuse(problem: string): never {
  throw new UsageError(`cannot compare: ${problem}`);
}

export const doubtOf = ({ doubts }: Summary, wanted: string) =>
  doubts.find(({ aspect }) => aspect === wanted);

/** Formats name a model at different lengths, and some give only its architecture. */
function mayBeSame(a: Gpu, b: Gpu): boolean {
  if (a.architecture && b.architecture && a.architecture !== b.architecture) return false;
  const [first, second] = [a, b].map(({ name, architecture }) =>
    name === architecture || /^(unnamed GPU|unknown)$/.test(name) ? [] : name.toLowerCase().split(/[\s_]+/),
  ) as [string[], string[]];
  return first.every((word) => second.includes(word)) || second.every((word) => first.includes(word));
}

function gpuNotes(sides: Sides, isAllowed: boolean | undefined): string[] {
  const [before, after] = sides;
  const unnamed = sides.filter(({ gpus }) => gpus.length === 0);
  if (unnamed.length > 0)
    return [`${list(unnamed.map(({ name }) => name))}: no GPU is named, so one model is assumed`];
  const isAmong = (own: Summary, other: Summary) =>
    own.gpus.every((a) => other.gpus.some((b) => mayBeSame(a, b)));
  // Files without launches list every GPU of the machine, used or not.
  if (isAmong(before, after) || isAmong(after, before)) return [];
  const problem = `${before.name} ran on ${describeGpus(before.gpus)}, and ${after.name} on ${describeGpus(after.gpus)}`;
  return isAllowed
    ? [problem]
    : refuse(`${problem}; --allow-other-gpu (allowOtherGpu) compares them even so`);
}

/** A limit that could not be applied to any kernel must not pass for one that was kept. */
function refuseIdleLimits(sides: Sides, kernels: readonly Kernel[]): void {
  const lacking = (has: (side: Summary) => boolean) => sides.find((side) => !has(side));
  for (const counter of new Set(kernels.flatMap(({ limits }) => [...limits.counters.keys()]))) {
    const side = lacking((one) => meanOf(one.kernels, counter) !== undefined);
    if (!side) continue;
    const fault = side.doubts.find(
      ({ verdict, counters }) => verdict === "wrong" && counters?.includes(counter),
    );
    if (fault) refuse(`${counter} is ${fault.dead ? "dead" : "wrong"} in ${side.name} (${fault.reason})`);
    const known = new Set(side.kernels.flatMap(({ counters = {} }) => Object.keys(counters)));
    refuse(`${side.name} has no counter ${counter}${didYouMean(counter, [...known])}`);
  }
  for (const gated of new Set(kernels.flatMap(({ limits }) => limits.failOn))) {
    const side = lacking((one) =>
      one.kernels.some((kernel) => mostOf([kernel], GATED[gated][0]!) !== undefined),
    );
    if (side) refuse(`the files of ${side.name} do not record ${gated}`);
  }
}

function doubtNotes({ name, doubts, leftOut, ignored = [] }: NamedSummary): string[] {
  const relevant = doubts.filter(({ aspect }) => aspect !== "order");
  return [
    ...(relevant.length > 0 ? [`${name}: ${describeAspects(relevant)} (${relevant[0]!.reason})`] : []),
    ...ignored,
    ...(leftOut > 0 ? [`${name}: left out ${count(leftOut, "wrong record")}`] : []),
  ];
}

function patternNotes({ kernels: patterns = {} }: Gate, kernels: readonly Kernel[]): string[] {
  const names = kernels.flatMap(({ before, after }) => [...before, ...after].map(({ name }) => name));
  return Object.keys(patterns)
    .filter((pattern) => !names.some((name) => fits(pattern, name)))
    .map((pattern) => `no kernel fits ${quote(pattern)}`);
}

/** Throws `UsageError` unless the side can be compared with something. */
export function refuseUnusable(side: NamedSummary): void {
  const doubt = doubtOf(side, "durations");
  if (doubt?.verdict === "wrong")
    refuse(
      `the durations of ${side.name} are wrong (${doubt.reason}); \`rocprof-check check\` has the details`,
    );
  if (side.kernels.length === 0) refuse(`${side.name} has no kernels`);
}

/** Slow launches are passed as stalls, but not if they double the whole and a rule doubts that they took so long. */
export function refuseDoubtfulStalls(after: NamedSummary, { reason, change }: TimeChange): void {
  const doubt = doubtOf(after, "durations");
  if (doubt && reason === REASONS.outliers && change! > 1)
    refuse(
      `a few launches make up most of the time of ${after.name}, whose durations are doubtful (${doubt.reason})`,
    );
}

/** Runs that overlap in time are added up, though repeats from different machines can overlap by chance. */
function processNotes([before, after]: Sides): string[] {
  if (before.processes === after.processes) return [];
  const counts = `${count(before.processes, "process", "processes")} before and ${after.processes} after`;
  return [`${counts} were added up; if they are repeats, say --runs-are repeats`];
}

/** Throws `UsageError` if the sides cannot be compared, and else gives what to know about them. */
export function notesOrRefusal(sides: Sides, kernels: readonly Kernel[], gate: Gate): string[] {
  const [before, after] = sides;
  const [first, second] = sides.map((side) => describeSelection(side) || "all kernels");
  if (first !== second) refuse(`${before.name} is of ${first}, and ${after.name} of ${second}`);
  const notes = gpuNotes(sides, gate.allowOtherGpu);
  if (!kernels.some((kernel) => kernel.before.length > 0 && kernel.after.length > 0))
    refuse(`${before.name} and ${after.name} have no kernel in common`);
  refuseIdleLimits(sides, kernels);
  const untimed = sides.find(({ timesFrom }) => !timesFrom);
  if (untimed && kernels.every(({ limits }) => limits.counters.size + limits.failOn.length === 0))
    refuse(`${untimed.name} has no durations; set a limit on a counter or a resource to compare those alone`);
  return [
    ...new Set([
      ...notes,
      ...processNotes(sides),
      ...sides.flatMap(doubtNotes),
      ...patternNotes(gate, kernels),
    ]),
  ];
}
