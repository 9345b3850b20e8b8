import { wholeName } from "../../model/describe.js";
import type { Overview } from "../../model/report.js";
import { groupBy } from "../../support/group-by.js";
import { sortedTogether, sum, sumOf } from "../../support/statistics.js";
import { dispatchTables, keptLaunches, passIndexOf } from "../dispatches.js";
import { hasTimes, launchesOf, medianAndP90, ranked } from "../launches.js";
import type { UsableRecords } from "../usable-records.js";

const MAX_KERNELS = 12;

interface Sums {
  name: string;
  calls: number;
  total: number;
  /** Of each shape. Statistics have none. */
  durations?: Float64Array[];
}

/** A kernel that was run in several passes has the mean of them. */
function sumsOf(records: UsableRecords): Sums[] {
  const tables = dispatchTables(records).filter(hasTimes);
  if (tables.length === 0) return records.statistics("kernel_dispatch");
  const launches = tables.flatMap((table, index) =>
    launchesOf(table, keptLaunches(table, records)).map((kernel) => ({
      ...kernel,
      pass: passIndexOf(table, index),
    })),
  );
  return groupBy(launches, ({ name }) => name).map((alike) => {
    const durations = alike.flatMap(({ shapes }) => shapes.map((shape) => shape.durations));
    const passes = new Set(alike.map(({ pass }) => pass)).size;
    const calls = Math.round(sumOf(durations, ({ length }) => length) / passes);
    return { name: alike[0]!.name, calls, total: sumOf(durations, sum) / passes, durations };
  });
}

const asText = (nanoseconds: number) => String(BigInt(Math.round(nanoseconds)));

/** The figures that a summary of the run gives, for the kernels that took longest. */
export function kernelTimes(records: UsableRecords): Pick<Overview, "kernels" | "otherKernels" | "leftOut"> {
  const longest = ranked(sumsOf(records));
  const rest = longest.splice(MAX_KERNELS);
  const kernels = longest.map(({ name, calls, total, durations }) => ({
    name: wholeName(name),
    calls,
    total: asText(total),
    ...(durations && medianAndP90(sortedTogether(durations))),
  }));
  const [calls, total] = [sumOf(rest, ({ calls }) => calls), asText(sumOf(rest, ({ total }) => total))];
  const { leftOut } = records;
  return {
    kernels,
    ...(rest.length > 0 && { otherKernels: { names: rest.length, calls, total } }),
    ...(leftOut > 0 && { leftOut }),
  };
}
