import { distancesFrom, type MinAndMax } from "../../model/column.js";
import type { Int } from "../../model/int.js";
import type { Table } from "../../model/table.js";

/** A table's times in nanoseconds from `origin`. A time that is missing or was never taken is NaN, which fails every comparison. */
export interface Times {
  origin: Int;
  start(row: number): number;
  end(row: number): number;
}

/** The default origin lies within the run, so the times are exact however long the machine has been up. */
export function timesOf(table: Table, origin: Int = table.cell("start", table.length >>> 1) ?? 0): Times {
  const zero = -Number(origin);
  const reader = (name: "start" | "end") => {
    const column = table.column(name);
    if (!column) return () => Number.NaN;
    const time = distancesFrom(column, origin);
    if (column.bounds()!.min > 0) return time;
    return (row: number) => (time(row) > zero ? time(row) : Number.NaN);
  };
  return { origin, start: reader("start"), end: reader("end") };
}

function measureDurations({ start, end }: Times, rows: number): MinAndMax<number> {
  const bounds = { min: Number.POSITIVE_INFINITY, max: Number.NEGATIVE_INFINITY };
  for (let row = 0; row < rows; row++) {
    const duration = end(row) - start(row);
    if (duration < bounds.min) bounds.min = duration;
    if (duration > bounds.max) bounds.max = duration;
  }
  return bounds;
}

const durations = new WeakMap<Table, MinAndMax<number>>();

/** Of the records that have both times. Worked out once, it spares each rule on durations a pass over a sound table. */
export function durationBounds(table: Table): MinAndMax<number> {
  if (!durations.has(table)) durations.set(table, measureDurations(timesOf(table), table.length));
  return durations.get(table)!;
}

/** The errors that leave times in no state for a rule that asks whether they are plausible. */
export const TIME_ERRORS = [
  "cross/same-run",
  "cross/records",
  "time/ordered",
  "time/within-process",
  "time/after-launch",
  "legacy/duration-fits",
] as const;

/** The errors that make one record look like two. */
export const DOUBLING_ERRORS = [
  "structure/unique-records",
  "kernel/dispatch-unique",
  "corr/api-unique",
] as const;
