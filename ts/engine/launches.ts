import type { Column } from "../model/column.js";
import type { Int } from "../model/int.js";
import type { Table } from "../model/table.js";

/** The launches of one kernel in one shape. */
export interface Launches {
  /** Work-items along each axis, or their product where the format has only that. Empty if it has neither. */
  grid: number[];
  workgroup: number[];
  calls: number;
  /** Nanoseconds, in the order of the table. Empty if it has no times. */
  durations: number[];
}

export interface KernelLaunches {
  name: string;
  shapes: Launches[];
}

export type RowTest = (row: number) => boolean;

export const UNNAMED = "unnamed";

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

function sizeColumns(table: Table, of: "grid" | "workgroup"): Column<Int>[] {
  const axes = (["x", "y", "z"] as const).flatMap((axis) => table.column(`${of}_${axis}`) ?? []);
  return axes.length === 3 ? axes : [table.column(`${of}_size`) ?? []].flat();
}

class Shapes {
  readonly byKey = new Map<string, Launches>();
  private lastSizes: (Int | undefined)[] = [];
  private last: Launches | undefined;

  constructor(
    private readonly columns: readonly Column<Int>[],
    private readonly gridAxes: number,
  ) {}

  /** Most launches have the shape of the one before, which spares making a key. */
  at(row: number): Launches {
    const { columns, lastSizes } = this;
    for (let axis = 0; axis < columns.length; axis++) {
      const size = columns[axis]!.get(row);
      if (size !== lastSizes[axis]) this.last = undefined;
      lastSizes[axis] = size;
    }
    this.last ??= this.find(lastSizes.includes(undefined) ? [] : lastSizes.map(Number));
    return this.last;
  }

  private find(sizes: number[]): Launches {
    const key = sizes.join();
    if (!this.byKey.has(key)) {
      const [grid, workgroup] = [sizes.slice(0, this.gridAxes), sizes.slice(this.gridAxes)];
      this.byKey.set(key, { grid, workgroup, calls: 0, durations: [] });
    }
    return this.byKey.get(key)!;
  }
}

/** Sorts a table of dispatches by kernel and launch shape. If it has times, a launch without them is passed over. */
export function launchesOf(table: Table, isKept?: RowTest): KernelLaunches[] {
  const grid = sizeColumns(table, "grid");
  const sizes = [...grid, ...sizeColumns(table, "workgroup")];
  const kernels = new Map<string, Shapes>();
  const shapesAt = entriesByName(
    table,
    (name) => kernels.set(name, new Shapes(sizes, grid.length)).get(name)!,
  );
  const durations = hasTimes(table) ? table.column("duration") : undefined;
  for (let row = 0; row < table.length; row++) {
    if (isKept && !isKept(row)) continue;
    const duration = durations ? durations.get(row) : 0;
    if (duration === undefined || duration < 0) continue;
    const launches = shapesAt(row).at(row);
    launches.calls++;
    if (durations) launches.durations.push(Number(duration));
  }
  return Array.from(kernels, ([name, { byKey }]) => ({ name, shapes: [...byKey.values()] }));
}

/** Some writers fill the columns of times with 0 where they took none. */
export function hasTimes(table: Table): boolean {
  return Boolean(table.column("duration") && table.column("end")?.bounds()?.max !== 0);
}
