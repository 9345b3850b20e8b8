import { dirname, resolve, sep } from "node:path";
import { groupBy } from "../../support/group-by.js";
import { sumOf } from "../../support/statistics.js";
import { describeShape } from "../summary.js";
import type { LaunchSet, ProcessFigures } from "./process.js";

/** A process, and where it stands in its job. */
export interface PlacedProcess extends ProcessFigures {
  /** The name of its run or, for a pass, of all the passes. */
  group: string;
  /** Empty unless its run is a pass. */
  passName: string;
}

/** The processes that ran together. */
export type Execution = readonly PlacedProcess[];

const launchSetsOf = (processes: Execution) => processes.flatMap(({ launchSets }) => launchSets);
const workOf = (set: LaunchSet) => `${describeShape(set)} ${set.name}`;

/** Repeats spend at least this share of their time in kernels that all of them have. */
const SHARED_TIME = 0.9;

function haveSameKernels(candidates: readonly Execution[]): boolean {
  const names = candidates.map((processes) => new Set(launchSetsOf(processes).map(({ name }) => name)));
  const shared = new Set([...names[0]!].filter((name) => names.every((own) => own.has(name))));
  const timeOf = (launchSets: readonly LaunchSet[]) => sumOf(launchSets, ({ tally }) => tally.total);
  return candidates
    .map(launchSetsOf)
    .every(
      (launchSets) =>
        timeOf(launchSets.filter(({ name }) => shared.has(name))) >= SHARED_TIME * timeOf(launchSets),
    );
}

/** True if the costliest launches of each are found in all, which they are not in a sweep over sizes. */
function haveSameSizes(candidates: readonly Execution[]): boolean {
  const costliest = candidates.map((processes) =>
    workOf(launchSetsOf(processes).reduce((most, set) => (set.tally.total > most.tally.total ? set : most))),
  );
  const wanted = [...new Set(costliest)];
  return candidates.every((processes) => {
    const work = new Set(launchSetsOf(processes).map(workOf));
    return wanted.every((one) => work.has(one));
  });
}

/** Without times, only a folder of its own suggests that a run was on its own. */
function ranInTurn(candidates: readonly Execution[]): boolean {
  if (candidates.flat().some(({ span }) => !span))
    return new Set(candidates.map(([first]) => dirname(first!.group))).size === candidates.length;
  const spans = candidates.map((processes) => ({
    start: processes.reduce((least, { span }) => Math.min(least, span![0]), Infinity),
    end: processes.reduce((most, { span }) => Math.max(most, span![1]), 0),
  }));
  spans.sort((a, b) => a.start - b.start);
  return spans.every(({ start }, index) => index === 0 || start >= spans[index - 1]!.end);
}

const stepsOf = ({ group }: PlacedProcess) => resolve(group).split(sep);

/** How many steps of the paths come before one that tells ranks or hosts apart, whose clocks have nothing in common. */
function stepsAboveRanks(paths: readonly string[][]): number {
  const deepest = paths.reduce((most, { length }) => Math.max(most, length), 0);
  for (let depth = 0; depth < deepest; depth++) {
    if (new Set(paths.map((steps) => steps[depth])).size === 1) continue;
    // rocprofv3 names a run HOST/PID.
    const isHost = (steps: string[]) => steps.length === depth + 2 && /^\d+$/.test(steps.at(-1)!);
    if (paths.every((steps) => /rank/i.test(steps[depth] ?? "")) || paths.every(isHost)) return depth;
  }
  return deepest;
}

/** The finest split by folder into repeats: parts of one size that did the same work, one after the other. */
function findRepeats(processes: readonly PlacedProcess[]): Execution[] {
  for (let depth = stepsAboveRanks(processes.map(stepsOf)); depth > 0; depth--) {
    const parts = groupBy(processes, (process) => stepsOf(process).slice(0, depth).join(sep));
    if (parts.length === 1) break;
    const sizes = new Set(parts.map((part) => new Set(part.map(({ group }) => group)).size));
    if (sizes.size === 1 && ranInTurn(parts) && haveSameKernels(parts) && haveSameSizes(parts)) return parts;
  }
  return [processes];
}

/** From the times that are disturbed least. */
const PREFERRED = ["trace", "statistics", "counter-collection", undefined] as const;

/** Sorts a job's processes into the executions whose times count. Each pass is one, and so is each repeat. */
export function executionsOf(all: readonly PlacedProcess[], runsAre: string | undefined): Execution[] {
  const withKernels = all.filter(({ launchSets }) => launchSets.length > 0);
  if (withKernels.length === 0) return [all];
  const repeats =
    runsAre === "repeats"
      ? groupBy(withKernels, ({ group }) => group)
      : runsAre === "ranks"
        ? [withKernels]
        : findRepeats(withKernels);
  const executions = repeats.flatMap((repeat) =>
    groupBy(repeat, ({ passName, pass }) => `${passName} ${pass}`),
  );
  const rankOf = ([first]: Execution) => PREFERRED.indexOf(first!.timesFrom);
  const best = executions.reduce((least, execution) => Math.min(least, rankOf(execution)), Infinity);
  // A copy of the same times, as rocprofiler-compute makes, would pass for a repeat without any noise.
  const distinct = groupBy(
    executions.filter((execution) => rankOf(execution) === best),
    (execution) => {
      const launchSets = launchSetsOf(execution);
      return `${sumOf(launchSets, ({ tally }) => tally.calls)} ${sumOf(launchSets, ({ tally }) => tally.total)}`;
    },
  ).map(([first]) => first!);
  // A process without kernels still has its copies and calls.
  return distinct.length > 1
    ? distinct
    : [[...distinct[0]!, ...all.filter(({ launchSets }) => launchSets.length === 0)]];
}
