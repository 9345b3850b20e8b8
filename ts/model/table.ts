import {
  type Cell,
  type Column,
  type ColumnData,
  computedColumn,
  inheritedColumn,
  openColumn,
} from "./column.js";
import {
  type CellOf,
  type ColumnName,
  columnsOf,
  columnType,
  type Domain,
  type Fields,
} from "./domains/index.js";
import type { ProfileFile } from "./file.js";
import { type Int, multiply, subtract } from "./int.js";
import type { Location } from "./location.js";

/** What a row's position means in its file. */
export type Addressing =
  | { by: "line" | "offset" | "file" }
  /** An index in the array at `pointer`; in a table with a parent, `pointer` starts at the parent's row. */
  | { by: "index"; pointer: string }
  /** The one value at `pointer`. */
  | { by: "pointer"; pointer: string }
  /** A row's pointer is that of the row `above` it, if that is not -1, followed by its step. */
  | { by: "path"; steps: string[]; above: number[] }
  /** A row id. The rows from `tail.from` on are those of another table. */
  | { by: "row"; table: string; tail?: { from: number; table: string } }
  | { by: "parent" };

/** The stored form of a table: plain data, so that it can cross between threads. */
export interface TableData {
  domain: Domain;
  length: number;
  addressing: Addressing;
  complete: boolean;
  columns: { [C in ColumnName]?: ColumnData };
  positions: ColumnData | undefined;
  parent: { domain: Domain; rows: ColumnData | undefined } | undefined;
}

/** A column of a table that a reader has only just finished. */
export function storedColumn<C extends ColumnName>(table: TableData, name: C): Column<CellOf<C>> | undefined {
  const data = table.columns[name];
  return data && (openColumn(data, table.length) as Column<CellOf<C>>);
}

/** One row of a table, as a finding points at it. */
export interface Row {
  readonly table: Table;
  readonly row: number;
}

export type ProfileRecord<D extends Domain = Domain> = Fields<D> & Row & CountersOf<D>;

/** A merged dispatch also has each counter under its name. */
export type CountersOf<D extends Domain> = [D] extends ["merged_dispatch"]
  ? { readonly [counter: Capitalize<string>]: number | undefined }
  : unknown;

/** From 0, for a table that is small enough to be handled as a list. */
export function rowNumbers(table: { length: number } | undefined): number[] {
  return Array.from({ length: table?.length ?? 0 }, (_, row) => row);
}

const FACTORS = {
  grid_size: ["grid_x", "grid_y", "grid_z"],
  workgroup_size: ["workgroup_x", "workgroup_y", "workgroup_z"],
} as const;

/** The records of one domain in one file. A column that the format lacks is absent, not zero. */
export class Table {
  readonly domain: Domain;
  readonly length: number;
  /** False if a record of the file could not be read, so that its absence here proves nothing. */
  readonly complete: boolean;
  /** In `merged_dispatch`, each counter as a column. @internal */
  counters: ReadonlyMap<string, Column<number>> | undefined;
  private readonly columns = new Map<ColumnName, Column<Cell> | undefined>();
  private readonly positions: Column<Cell> | undefined;
  /** @internal */
  readonly parentRows: Column<Cell> | undefined;
  private present: ColumnName[] | undefined;

  /** @internal */
  constructor(
    private readonly data: TableData,
    readonly file: ProfileFile,
    /** The table whose rows own these, and whose columns they inherit. */
    readonly parent: Table | undefined,
  ) {
    this.domain = data.domain;
    this.length = data.length;
    this.complete = data.complete;
    this.positions = data.positions && openColumn(data.positions, data.length);
    this.parentRows = data.parent?.rows && openColumn(data.parent.rows, data.length);
  }

  column<C extends ColumnName>(name: C): Column<CellOf<C>> | undefined {
    if (!this.columns.has(name)) {
      this.columns.set(name, storedColumn(this.data, name) ?? this.inherit(name) ?? this.derive(name));
    }
    return this.columns.get(name) as Column<CellOf<C>> | undefined;
  }

  cell<C extends ColumnName>(name: C, row: number): CellOf<C> | undefined {
    return this.column(name)?.get(row);
  }

  /** True if the file itself holds the column in this table, rather than what it follows from. @internal */
  stores(name: ColumnName): boolean {
    return name in this.data.columns;
  }

  /** The columns that this table has. */
  columnNames(): readonly ColumnName[] {
    this.present ??= columnsOf(this.domain).filter((name) => this.column(name));
    return this.present;
  }

  /** @internal */
  parentRow(row: number): number {
    return this.parentRows!.get(row) as number;
  }

  /** Leads from a row to the row of `owner` that it belongs to, if `owner` is this table or one above it. @internal */
  rowsIn(owner: Table): ((row: number) => number) | undefined {
    if (owner === this) return (row) => row;
    const above = this.parent?.rowsIn(owner);
    return above && ((row) => above(this.parentRow(row)));
  }

  /** The rows that belong to row `n` of `owner` are those from `first[n]` up to `first[n + 1]`. @internal */
  firstRowsBy(owner: Table): Uint32Array {
    const ownerOf = this.rowsIn(owner)!;
    const first = new Uint32Array(owner.length + 1);
    for (let row = 0; row < this.length; row++) first[ownerOf(row) + 1]!++;
    for (let record = 1; record < first.length; record++) first[record]! += first[record - 1]!;
    return first;
  }

  locate(row: number): Location {
    const { addressing } = this.data;
    const file = this.file.name;
    const position = this.positions!.get(row) as number;
    switch (addressing.by) {
      case "file":
        return { file };
      case "line":
        return { file, line: position };
      case "offset":
        return { file, offset: position };
      case "row": {
        const { tail } = addressing;
        return { file, table: tail && row >= tail.from ? tail.table : addressing.table, row: position };
      }
      case "pointer":
        return { file, pointer: addressing.pointer };
      case "path": {
        let pointer = "";
        for (let at = row; at >= 0; at = addressing.above[at]!) pointer = addressing.steps[at] + pointer;
        return { file, pointer };
      }
      case "parent":
        return this.parent!.locate(this.parentRow(row));
      case "index": {
        const owner = this.parent?.locate(this.parentRow(row)).pointer ?? "";
        return { file, pointer: `${owner}${addressing.pointer}/${position}` };
      }
    }
  }

  record<D extends Domain = Domain>(row: number): ProfileRecord<D> {
    const record: Record<string, unknown> = {};
    for (const name of this.columnNames()) {
      const cell = this.cell(name, row);
      if (cell !== undefined) record[name] = columnType(name) === "int" ? BigInt(cell) : cell;
    }
    for (const [name, column] of this.counters ?? []) record[name] = column.get(row);
    // Not enumerable, so that a record prints and compares as its fields alone.
    return Object.defineProperties(record, {
      table: { value: this },
      row: { value: row },
    }) as ProfileRecord<D>;
  }

  /** @internal */
  records<D extends Domain = Domain>(): ProfileRecord<D>[] {
    return Array.from({ length: this.length }, (_, row) => this.record<D>(row));
  }

  /** Adds a column that follows from the run's other files. @internal */
  attach(name: ColumnName, column: Column<Cell>): void {
    this.columns.set(name, column);
    this.present = undefined;
  }

  private inherit(name: ColumnName): Column<Cell> | undefined {
    const inherited = this.parent?.column(name);
    return inherited && this.parentRows && inheritedColumn(this.parentRows, inherited);
  }

  private derive(name: ColumnName): Column<Cell> | undefined {
    if (name === "name") return this.column("operation");
    if (name === "duration") return this.combine(["end", "start"], subtract);
    if (name === "grid_size" || name === "workgroup_size") return this.combine(FACTORS[name], multiply);
    return undefined;
  }

  private combine(names: readonly ColumnName[], apply: (a: Int, b: Int) => Int): Column<Int> | undefined {
    const [first, ...rest] = names.map((name) => this.column(name) as Column<Int> | undefined);
    if (!first || rest.includes(undefined)) return undefined;
    return computedColumn(this.length, (row) => {
      let result = first.get(row);
      for (const column of rest) {
        const cell = column!.get(row);
        if (result === undefined || cell === undefined) return undefined;
        result = apply(result, cell);
      }
      return result;
    });
  }
}
