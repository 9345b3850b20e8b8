import { type Column, computedColumn } from "../column.js";
import type { CellOf, ColumnName } from "../domains/index.js";
import { idOrder, isIncreasing } from "../id-order.js";
import { NO_ROW } from "../row-index.js";
import type { Row, Table } from "../table.js";

export interface PassOrigin {
  /** What the user knows the pass as: its folder, its file or its run. */
  readonly name: string;
  /** What is left of the run's name without the pass. It tells the processes of a pass apart. */
  readonly process: string;
  /** Its rows are in the order of the dispatches, whatever their numbers are. */
  readonly isInOrder: boolean;
}

/** One counter, by the position of the dispatch. */
export interface CounterColumn {
  readonly values: Column<number>;
  /** The row that holds the value. */
  subject(dispatch: number): Row;
}

/** The dispatches of one process in one pass, each once and in the order of their launch, with their counters. */
export class Pass {
  readonly name: string;
  readonly process: string;
  readonly length: number;
  /** In the order of the file. */
  readonly counters: ReadonlySet<string>;
  /** The table's rows by dispatch id, and where each dispatch starts among them. Unset if a row is a dispatch. */
  private readonly sorted: { rows: Int32Array; starts: Int32Array } | undefined;
  private firstValues: Uint32Array | undefined;
  private usualOffsets: Map<string | undefined, number> | undefined;

  constructor(
    { name, process, isInOrder }: PassOrigin,
    readonly table: Table,
    readonly values: Table | undefined,
    /** The lists of agents and of counters that go with it. */
    readonly definitions: readonly Table[],
  ) {
    this.name = name;
    this.process = process;
    this.counters = values?.column("counter")?.distinct() ?? new Set();
    const ids = table.column("dispatch_id");
    if (ids && !isInOrder && !isIncreasing(ids)) {
      const { rowAt } = idOrder(ids);
      const rows = Int32Array.from({ length: table.length }, (_, position) => rowAt(position));
      const starts = [...rows.keys()].filter(
        (at) => at === 0 || ids.get(rows[at]!) !== ids.get(rows[at - 1]!),
      );
      this.sorted = { rows, starts: Int32Array.from([...starts, rows.length]) };
    }
    this.length = this.sorted ? this.sorted.starts.length - 1 : table.length;
  }

  column<C extends ColumnName>(name: C): Column<CellOf<C>> | undefined {
    const column = this.table.column(name);
    return column && this.sorted ? computedColumn(this.length, (at) => column.get(this.rowOf(at))) : column;
  }

  cell<C extends ColumnName>(name: C, dispatch: number): CellOf<C> | undefined {
    return this.table.cell(name, this.rowOf(dispatch));
  }

  subject(dispatch: number): Row {
    return { table: this.table, row: this.rowOf(dispatch) };
  }

  /** Where a file has a value for each XCC, they are summed. Of a kernel that was replayed, the first counts. */
  counter(name: string): CounterColumn {
    const table = this.values!;
    const [names, amounts] = [table.column("counter")!, table.column("value")];
    const isByXcc = table.stores("xcc");
    const first = this.valueRanges();
    const offset = this.usualOffsets!.get(name) ?? 0;
    const inRecord = (record: number): number => {
      const [from, to] = [first[record]!, first[record + 1]!];
      if (from + offset < to && names.get(from + offset) === name) return from + offset;
      for (let row = from; row < to; row++) if (names.get(row) === name) return row;
      return NO_ROW;
    };
    const rowOf = (dispatch: number): number => {
      if (!this.sorted) return inRecord(dispatch);
      const { rows, starts } = this.sorted;
      let row = NO_ROW;
      for (let at = starts[dispatch]!; at < starts[dispatch + 1]! && row === NO_ROW; at++)
        row = inRecord(rows[at]!);
      return row;
    };
    const valueAt = (dispatch: number): number | undefined => {
      const row = rowOf(dispatch);
      if (row === NO_ROW) return undefined;
      if (!isByXcc) return amounts?.get(row);
      const record = this.rowOf(dispatch);
      let sum = 0;
      for (let at = first[record]!; at < first[record + 1]!; at++)
        if (names.get(at) === name) sum += amounts!.get(at)!;
      return sum;
    };
    return {
      values: computedColumn(this.length, valueAt),
      subject: (dispatch) =>
        rowOf(dispatch) === NO_ROW ? this.subject(dispatch) : { table, row: rowOf(dispatch) },
    };
  }

  private rowOf(dispatch: number): number {
    return this.sorted ? this.sorted.rows[this.sorted.starts[dispatch]!]! : dispatch;
  }

  /** The values of the table's row `n` are those from `first[n]` up to `first[n + 1]`. */
  private valueRanges(): Uint32Array {
    if (!this.firstValues) {
      const first = this.values!.firstRowsBy(this.table);
      const names = this.values!.column("counter")!;
      // Nearly every dispatch lists its counters as the first does, which saves a search.
      this.usualOffsets = new Map();
      for (let row = first[1]! - 1; row >= 0; row--) this.usualOffsets.set(names.get(row), row);
      this.firstValues = first;
    }
    return this.firstValues;
  }
}
