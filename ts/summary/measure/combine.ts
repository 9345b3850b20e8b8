import { medianAndP90, ranked } from "../../engine/launches.js";
import { groupBy } from "../../support/group-by.js";
import { percentile, sortedTogether, sumOf } from "../../support/statistics.js";
import {
  type Activity,
  describeShape,
  type GpuUse,
  type KernelSummary,
  type ShapeSummary,
  type Summary,
} from "../summary.js";
import type { Execution } from "./executions.js";
import type { LaunchSet } from "./process.js";
import { addTallies, meanCalls, rounded, timingOf } from "./tally.js";

/** A kernel whose grid follows its input can have thousands. The lesser ones share an entry. */
const MAX_SHAPES = 16;

interface SetInExecution extends LaunchSet {
  execution: number;
}

type Detail = Parameters<typeof timingOf>[1];

function timingOver(executions: readonly number[], launchSets: readonly SetInExecution[], detail: Detail) {
  const tallies = new Map(executions.map((execution) => [execution, addTallies([])]));
  for (const { execution, tally } of launchSets)
    tallies.set(execution, addTallies([tallies.get(execution)!, tally]));
  return timingOf([...tallies.values()], detail);
}

/** Empty unless every launch's is known. */
function sortedDurations(launchSets: readonly LaunchSet[]): Float64Array {
  return sortedTogether(
    launchSets.every(({ durations }) => durations?.length)
      ? launchSets.map(({ durations }) => durations!)
      : [],
  );
}

/** Statistics give the extremes and the deviation at most. */
function distributionOf(launchSets: readonly LaunchSet[]): Partial<KernelSummary> {
  const { calls, total } = addTallies(launchSets.map(({ tally }) => tally));
  const mean = total / calls;
  const sorted = sortedDurations(launchSets);
  const statistics = launchSets.flatMap(({ statistic }) => statistic ?? []);
  const all = (key: "min" | "max") =>
    statistics.length === launchSets.length && statistics.every((one) => Number.isFinite(one[key]));
  const squares = sumOf(launchSets, ({ tally, squares }) =>
    squares === undefined ? Number.NaN : squares + tally.calls * (tally.total / tally.calls - mean) ** 2,
  );
  return {
    ...(sorted.length > 0 && {
      ...medianAndP90(sorted),
      min: sorted[0]!,
      max: sorted.at(-1)!,
    }),
    ...(all("min") && { min: statistics.reduce((least, { min }) => Math.min(least, min!), Infinity) }),
    ...(all("max") && { max: statistics.reduce((most, { max }) => Math.max(most, max!), 0) }),
    ...(squares >= 0 && mean > 0 && { spread: rounded(Math.sqrt(squares / Math.max(1, calls - 1)) / mean) }),
  };
}

function shapesOf(
  launchSets: readonly SetInExecution[],
  executions: readonly number[],
  detail: Detail,
): ShapeSummary[] {
  const weighed = groupBy(launchSets, describeShape).map((alike) => ({
    alike,
    ...addTallies(alike.map(({ tally }) => tally)),
  }));
  const named = ranked(weighed.filter(({ alike }) => describeShape(alike[0]!))).slice(0, MAX_SHAPES);
  const others = weighed.filter((shape) => !named.includes(shape)).flatMap(({ alike }) => alike);
  const figures = (alike: readonly SetInExecution[]) => {
    const sorted = sortedDurations(alike);
    return {
      ...timingOver(executions, alike, detail),
      ...(sorted.length > 0 && { median: percentile(sorted, 50) }),
    };
  };
  return [
    ...named.map(({ alike }) => ({
      grid: alike[0]!.grid,
      workgroup: alike[0]!.workgroup,
      ...figures(alike),
    })),
    ...(others.length > 0 ? [figures(others)] : []),
  ];
}

function activitiesOver(executions: readonly Execution[]): Activity[] {
  const all = executions.flat().flatMap(({ activities }) => activities);
  const perExecution = (amount: number) => amount / executions.length;
  return ranked(
    groupBy(all, ({ domain, name }) => `${domain} ${name}`).map((alike) => ({
      ...alike[0]!,
      calls: meanCalls(perExecution(sumOf(alike, ({ calls }) => calls))),
      total: Math.round(perExecution(sumOf(alike, ({ total }) => total))),
      ...("bytes" in alike[0]! && { bytes: Math.round(perExecution(sumOf(alike, ({ bytes }) => bytes))) }),
    })),
  );
}

function gpuUseOver(executions: readonly Execution[]): GpuUse[] {
  const all = executions.flatMap((processes) =>
    processes.flatMap(({ gpuUse }, process) => gpuUse.map((use) => ({ process, ...use }))),
  );
  return groupBy(all, ({ process, agent }) => `${process} ${agent}`).map((alike) => ({
    ...alike[0]!,
    busy: Math.round(sumOf(alike, ({ busy }) => busy) / alike.length),
    idle: Math.round(sumOf(alike, ({ idle }) => idle) / alike.length),
  }));
}

type Figures = Omit<Summary, "format" | "schemaVersion" | "gpus" | "selection" | "leftOut" | "doubts">;

/** Adds up the processes of each execution, and takes the mean of the executions. */
export function combine(
  executions: readonly Execution[],
  propertiesOf: (kernel: string) => Partial<KernelSummary>,
): Figures {
  const sources = executions.flat().flatMap(({ timesFrom }) => timesFrom ?? []);
  const timesFrom = sources.includes("statistics") ? "statistics" : sources[0];
  const detail: Detail = !timesFrom ? "counts" : timesFrom === "statistics" ? "totals" : "launches";
  const launchSets = executions.flatMap((processes, execution) =>
    processes.flatMap((process) => process.launchSets.map((set) => ({ ...set, execution }))),
  );
  const kernels = groupBy(launchSets, ({ name }) => name).map((own) => {
    // A pass may be limited to some kernels, which says nothing about the others.
    const seenIn = [...new Set(own.map(({ execution }) => execution))];
    return { own, seenIn, ...timingOver(seenIn, own, detail) };
  });
  const whole = sumOf(kernels, ({ total }) => total);
  const activities = activitiesOver(executions);
  const isCopy = ({ domain }: Activity) => domain === "memory_copy";
  return {
    executions: executions.length,
    processes: executions[0]!.length,
    ...(timesFrom && { timesFrom }),
    allKernels: {
      ...timingOver([...executions.keys()], launchSets, detail),
      calls: meanCalls(sumOf(kernels, ({ calls }) => calls)),
      ...(timesFrom && { total: whole }),
    },
    kernels: ranked(kernels).map(({ own, seenIn, ...timing }) => ({
      name: own[0]!.name,
      ...timing,
      ...(whole > 0 && { share: rounded(timing.total! / whole) }),
      ...distributionOf(own),
      ...propertiesOf(own[0]!.name),
      shapes: shapesOf(own, seenIn, detail),
    })),
    gpuUse: gpuUseOver(executions),
    copies: activities.filter(isCopy),
    calls: activities.filter((activity) => !isCopy(activity)),
  };
}
