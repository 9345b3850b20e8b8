import { CHUNK_ROWS } from "../../../model/chunk.js";
import { type Column, computedColumn, floatCell } from "../../../model/column.js";
import { isIncreasing } from "../../../model/id-order.js";
import { NO_ROW, RowIndex } from "../../../model/row-index.js";
import type { Table } from "../../../model/table.js";

/** Together they tell one execution of a kernel from another, in a replay or a merged file too. */
const IDENTITY = ["dispatch_id", "pid", "replay_pass", "start"] as const;

/** Some counters of one dispatch at a time, in arrays that are reused. A counter's slot is its index in `names`. */
export class DispatchValues {
  /** The first row of each counter, or NO_ROW if the dispatch lacks it. */
  readonly rows: Int32Array;
  /** Filled only from a table of instances. */
  readonly instances: number[][];
  private readonly slots: Column<number>;
  private readonly values: Column<number>;
  private firstRow = NO_ROW;

  constructor(
    readonly table: Table,
    readonly names: readonly string[],
    /** NaN for a counter that the dispatch lacks. */
    readonly sums: Float64Array = new Float64Array(names.length),
  ) {
    const slotOf = new Map(names.map((name, slot) => [name, slot]));
    this.slots = table.column("counter")!.map((name) => slotOf.get(name));
    this.values = table.column("value")!;
    this.rows = new Int32Array(names.length).fill(NO_ROW);
    sums.fill(Number.NaN);
    this.instances = table.domain === "counter_instance" ? names.map(() => []) : [];
  }

  /** Calls `visit` with a row of each dispatch that has any of the counters. */
  forEach(visit: (row: number) => void): void {
    const { table } = this;
    const ids = (table.parent ?? table).column("dispatch_id");
    if (ids && !(table.parent && isIncreasing(ids))) this.gather(visit);
    else this.walk(visit);
  }

  private walk(visit: (row: number) => void): void {
    const { length } = this.table;
    const parentRows = this.table.parentRows ?? computedColumn(length, (row) => this.ownerOf(row));
    const room = () => new Float64Array(Math.min(length, CHUNK_ROWS));
    const [slots, values, owners] = [room(), room(), room()];
    let owner = NO_ROW;
    for (let from = 0; from < length; from += CHUNK_ROWS) {
      this.slots.unpack(from, slots);
      this.values.unpack(from, values);
      parentRows.unpack(from, owners);
      const rows = Math.min(CHUNK_ROWS, length - from);
      for (let at = 0; at < rows; at++) {
        if (owners[at] !== owner) this.flush(visit);
        owner = owners[at]!;
        if (slots[at]! >= 0 && !Number.isNaN(values[at]))
          this.add(from + at, slots[at]! | 0, floatCell(values[at]!)!);
      }
    }
    this.flush(visit);
  }

  /** In a file that was sorted by counter, a dispatch's rows lie in several stretches. */
  private gather(visit: (row: number) => void): void {
    const { table, slots, rows } = this;
    const starts = new Int32Array((table.parent ?? table).length);
    let stretches = 0;
    for (let row = 0; row < table.length; row++) {
      if (row === 0 || this.ownerOf(row) !== this.ownerOf(row - 1)) starts[stretches++] = row;
    }
    const key = IDENTITY.flatMap((name) => table.column(name) ?? []).map((column) =>
      computedColumn(stretches, (stretch) => column.get(starts[stretch]!)),
    );
    const index = new RowIndex(key);
    const taken = new Uint8Array(stretches);
    for (let first = 0; first < stretches; first++) {
      for (let stretch = first; stretch !== NO_ROW && !taken[stretch]; stretch = index.next(stretch)) {
        // A counter that comes again belongs to another pass over the same dispatch.
        const slot = slots.get(starts[stretch]!);
        if (slot !== undefined && rows[slot] !== NO_ROW) this.flush(visit);
        this.take(starts[stretch]!);
        taken[stretch] = 1;
      }
      this.flush(visit);
    }
  }

  private ownerOf(row: number): number {
    return this.table.parent ? this.table.parentRow(row) : row;
  }

  /** Adds the stretch of rows that begins at `start`. */
  private take(start: number): void {
    const { slots, values } = this;
    const owner = this.ownerOf(start);
    for (let row = start; row < slots.length && this.ownerOf(row) === owner; row++) {
      const slot = slots.get(row);
      const value = slot === undefined ? undefined : values.get(row);
      if (slot !== undefined && value !== undefined) this.add(row, slot, value);
    }
  }

  private add(row: number, slot: number, value: number): void {
    const { rows, sums, instances } = this;
    if (rows[slot] === NO_ROW) {
      rows[slot] = row;
      sums[slot] = 0;
      if (instances.length > 0) instances[slot]!.length = 0;
      if (this.firstRow === NO_ROW) this.firstRow = row;
    }
    sums[slot]! += value;
    if (instances.length > 0) instances[slot]!.push(value);
  }

  private flush(visit: (row: number) => void): void {
    if (this.firstRow === NO_ROW) return;
    visit(this.firstRow);
    this.firstRow = NO_ROW;
    for (let slot = 0; slot < this.rows.length; slot++) {
      this.rows[slot] = NO_ROW;
      this.sums[slot] = Number.NaN;
    }
  }
}
