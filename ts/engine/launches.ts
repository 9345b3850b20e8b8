import { distancesFrom } from "../model/column.js";
import type { Table } from "../model/table.js";
import { sizeColumns } from "../rules/shared/columns.js";
import { type Lanes, lanesOf } from "../rules/shared/lanes.js";
import { percentile } from "../support/statistics.js";

/** The launches of one kernel in one shape. */
export interface Launches {
  /** Work-items along each axis, or their product where the format has only that. Empty if it has neither. */
  grid: number[];
  workgroup: number[];
  calls: number;
  /** Nanoseconds, in the order of the table. Empty if it has no times. */
  durations: Float64Array;
}

export interface KernelLaunches {
  name: string;
  shapes: Launches[];
}

export type RowTest = (row: number) => boolean;

export const UNNAMED = "unnamed";
const OF_CODE = ["vgpr_count", "accum_vgpr_count", "sgpr_count", "lds_block_size"] as const;
const NONE = new Float64Array();

/** Gives each row the entry of its name, which is made when the name is first seen. */
export function entriesByName<T>(table: Table, entryOf: (name: string) => T): (row: number) => T {
  const slots = new Map<string, { name: string; entry?: T }>();
  const slotOf = (name: string) => slots.get(name) ?? slots.set(name, { name }).get(name)!;
  const column = table.column("name")?.map(slotOf);
  return (row) => {
    const slot = column?.get(row) ?? slotOf(UNNAMED);
    slot.entry ??= entryOf(slot.name);
    return slot.entry;
  };
}

/** Launches share a lane if they agree in name, shape and resources, which then need reading only once. */
function alikeLaunches(table: Table): Lanes {
  const sizes = [...sizeColumns(table, "grid"), ...sizeColumns(table, "workgroup")];
  // A kernel id stands for what its code needs; a launch may add memory.
  const ofCode = table.column("kernel_id") ? (["kernel_id"] as const) : OF_CODE;
  return lanesOf(table, "name", ...ofCode, ...sizes, "group_segment_size", "private_segment_size");
}

/** One row for each combination of name, shape and resources. */
export function differentLaunches(table: Table, isKept?: RowTest): number[] {
  const { count, laneOf } = alikeLaunches(table);
  const isSeen = new Uint8Array(count);
  const rows: number[] = [];
  for (let row = 0; row < table.length && rows.length < count; row++) {
    if (isSeen[laneOf[row]!] || (isKept && !isKept(row))) continue;
    isSeen[laneOf[row]!] = 1;
    rows.push(row);
  }
  return rows;
}

/** By row; NaN for a launch that does not count. */
function durationsOf(table: Table, isKept: RowTest | undefined): Float64Array {
  const durations = new Float64Array(table.length);
  const [starts, ends] = [table.column("start"), table.column("end")];
  if (hasTimes(table)) {
    const origin = starts?.get(table.length >>> 1) ?? 0;
    const from = starts && ends ? distancesFrom(starts, origin) : () => 0;
    const to = starts && ends ? distancesFrom(ends, origin) : distancesFrom(table.column("duration")!, 0);
    for (let row = 0; row < table.length; row++) durations[row] = to(row) - from(row);
  }
  if (isKept) for (let row = 0; row < table.length; row++) if (!isKept(row)) durations[row] = Number.NaN;
  return durations;
}

/** Sorts a table of dispatches by kernel and launch shape. If it has times, a launch without them is passed over. */
export function launchesOf(table: Table, isKept?: RowTest): KernelLaunches[] {
  const durations = durationsOf(table, isKept);
  const { count, laneOf } = alikeLaunches(table);
  const kernels = new Map<string, Map<string, Launches>>();
  const byLane = new Array<Launches>(count);
  const [gridColumns, workgroupColumns] = [sizeColumns(table, "grid"), sizeColumns(table, "workgroup")];
  for (const row of differentLaunches(table, (row) => durations[row]! >= 0)) {
    const name = table.cell("name", row) ?? UNNAMED;
    const sizes = [...gridColumns, ...workgroupColumns].map((column) => Number(table.cell(column, row)));
    if (sizes.includes(Number.NaN)) sizes.length = 0;
    const shapes = kernels.get(name) ?? kernels.set(name, new Map()).get(name)!;
    const [grid, workgroup] = [sizes.slice(0, gridColumns.length), sizes.slice(gridColumns.length)];
    const launches = shapes.get(sizes.join()) ?? { grid, workgroup, calls: 0, durations: NONE };
    shapes.set(sizes.join(), launches);
    byLane[laneOf[row]!] = launches;
  }
  for (let row = 0; row < table.length; row++) if (durations[row]! >= 0) byLane[laneOf[row]!]!.calls++;
  const found = Array.from(kernels, ([name, shapes]) => ({ name, shapes: [...shapes.values()] }));
  if (!hasTimes(table)) return found;
  for (const launches of found.flatMap(({ shapes }) => shapes)) {
    launches.durations = new Float64Array(launches.calls);
    launches.calls = 0;
  }
  for (let row = 0; row < table.length; row++) {
    const launches = byLane[laneOf[row]!]!;
    if (durations[row]! >= 0) launches.durations[launches.calls++] = durations[row]!;
  }
  return found;
}

/** Some writers fill the columns of times with 0 where they took none. */
export function hasTimes(table: Table): boolean {
  return Boolean(table.column("duration") && table.column("end")?.bounds()?.max !== 0);
}

/** Sorts in place, the costliest first. */
export function ranked<T extends { calls: number; total?: number }>(items: T[]): T[] {
  return items.sort((a, b) => (b.total ?? 0) - (a.total ?? 0) || b.calls - a.calls);
}

/** Of durations in rising order. The summary and the HTML report both take them from here. */
export function medianAndP90(sorted: Float64Array): { median: number; p90: number } {
  return { median: percentile(sorted, 50), p90: Math.round(percentile(sorted, 90)) };
}
