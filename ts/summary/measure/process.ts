import { hasCounters, keptLaunches, passIndexOf } from "../../engine/dispatches.js";
import { hasTimes, launchesOf } from "../../engine/launches.js";
import type { Statistic, UsableRecords } from "../../engine/usable-records.js";
import { traitsOf } from "../../model/format.js";
import type { Table } from "../../model/table.js";
import { standardDeviation, sumOf } from "../../support/statistics.js";
import type { Activity, GpuUse, Summary } from "../summary.js";
import { activitiesOf } from "./activities.js";
import { gpuUseOf } from "./gpu-use.js";
import { type Tally, tallyOf } from "./tally.js";

/** The launches of one kernel in one shape by one process. */
export interface LaunchSet {
  name: string;
  grid: number[];
  workgroup: number[];
  tally: Tally;
  /** The sum of the squared distances of the durations from their mean. */
  squares: number | undefined;
  /** Kept for the median and the like, unless only the times are compared. */
  durations?: Float64Array;
  /** In place of the durations, if the run has only statistics. */
  statistic?: Statistic;
}

/** What is kept of one process once its run has left memory. */
export interface ProcessFigures {
  timesFrom: Summary["timesFrom"];
  /** Tells the passes of one file apart. */
  pass: number;
  /** From its first kernel to its last, by the clock of its host. */
  span: [start: number, end: number] | undefined;
  launchSets: LaunchSet[];
  /** Those that took no time at all, in a file whose times are not rounded. */
  instantLaunches: number;
  gpuUse: Omit<GpuUse, "process">[];
  activities: Activity[];
}

function figuresOf(table: Table, records: UsableRecords, isBrief: boolean): Omit<ProcessFigures, "pass"> {
  const isKept = keptLaunches(table, records);
  const isTimed = hasTimes(table);
  const [start, end] = [table.column("start")?.bounds()?.min, table.column("end")?.bounds()?.max];
  const kernels = launchesOf(table, isKept);
  const isRounded = (traitsOf(table.file).timeResolution ?? 1) > 1;
  const zerosIn = ({ durations }: { durations: Float64Array }) =>
    durations.reduce((zeros, duration) => zeros + Number(duration === 0), 0);
  return {
    timesFrom: !isTimed ? undefined : hasCounters(records) ? "counter-collection" : "trace",
    span: start && end ? [Number(start), Number(end)] : undefined,
    instantLaunches: isRounded ? 0 : sumOf(kernels, ({ shapes }) => sumOf(shapes, zerosIn)),
    launchSets: kernels.flatMap(({ name, shapes }) =>
      shapes.map(({ grid, workgroup, calls, durations }) => ({
        name,
        grid,
        workgroup,
        tally: tallyOf(calls, durations),
        squares: standardDeviation(durations) ** 2 * (calls - 1),
        ...(!isBrief && { durations }),
      })),
    ),
    gpuUse: isBrief || !isTimed ? [] : gpuUseOf(table, isKept),
    activities: [],
  };
}

function fromStatistics(statistics: readonly Statistic[]): ProcessFigures {
  const launchSets = statistics.map((statistic) => {
    const { name, calls, total, stddev } = statistic;
    const tally = { calls, total, clipped: total, variance: 0 };
    return { name, grid: [], workgroup: [], tally, squares: stddev && stddev ** 2 * (calls - 1), statistic };
  });
  const timesFrom = launchSets.length > 0 ? "statistics" : undefined;
  return { timesFrom, pass: 0, span: undefined, launchSets, instantLaunches: 0, gpuUse: [], activities: [] };
}

/** One for each process of a run; only a merged file has several. `isBrief` leaves out what is not compared. */
export function measureRun(
  records: UsableRecords,
  tables: readonly Table[],
  isBrief: boolean,
): ProcessFigures[] {
  const statistics = tables.some(hasTimes) ? [] : records.statistics("kernel_dispatch");
  const processes =
    statistics.length > 0 || tables.length === 0
      ? [fromStatistics(statistics)]
      : tables.map((table, index) => ({
          ...figuresOf(table, records, isBrief),
          pass: passIndexOf(table, index),
        }));
  if (!isBrief) processes[0]!.activities = activitiesOf(records);
  return processes;
}
