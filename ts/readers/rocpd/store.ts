import { compileFunction } from "node:vm";
import type { Domain } from "../../model/domains/index.js";
import type { Place } from "../../model/location.js";
import type { Addressing } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";
import type { Reading } from "../reader.js";
import { KnownText } from "./pages/cell.js";
import type { SqlValue } from "./pages/declaration.js";
import type { SqlTable } from "./pages/tables.js";
import type { TableName } from "./schema.js";
import { StoredTable } from "./stored-table.js";

export type SqlRow = Record<string, SqlValue>;

/** The tables of one process. Each name ends in its uuid, and a merged database has several such sets. */
export interface TableSet {
  suffix: string;
  tables: Map<TableName, SqlTable>;
  /** Set where several processes share the tables. */
  guid: string | undefined;
  /** The database holds other sets too, so that the views' plain names do not locate a row. */
  isMerged: boolean;
}

const EMPTY_OBJECT = new KnownText("{}");

/** V8 makes an object literal five times as fast as it adds keys one by one. The keys are this reader's own words. */
function rowMaker(keys: readonly string[]): (values: readonly SqlValue[]) => SqlRow {
  const members = keys.map((key, index) => `${JSON.stringify(key)}: values[${index}]`);
  return compileFunction(`return { ${members} };`, ["values"]) as ReturnType<typeof rowMaker>;
}

/** The rows of one process's tables. A table or column that the database lacks reads as empty. */
export class Store {
  /** The tables in which a row was lost or refers to nothing. */
  readonly broken = new Set<TableName>();
  private readonly tables = new Map<TableName, StoredTable>();
  private readonly strings = new Map<SqlValue | undefined, string | undefined>();

  constructor(
    readonly set: TableSet,
    readonly reading: Reading,
  ) {
    for (const [name, table] of set.tables) this.tables.set(name, new StoredTable(table, set.guid));
  }

  has(table: TableName, column = "id"): boolean {
    return this.tables.get(table)?.column(column) !== undefined;
  }

  /** Undefined also if its rows have no ids. */
  table(name: TableName): StoredTable | undefined {
    return this.has(name) ? this.tables.get(name) : undefined;
  }

  label(table: TableName): string {
    return `rocpd_${table}${this.set.isMerged ? this.set.suffix : ""}`;
  }

  place(table: TableName, row?: SqlRow): Place {
    return { table: this.label(table), ...(row && { row: Number(row.id) }) };
  }

  addressing(table: TableName): Addressing & { by: "row" } {
    return { by: "row", table: this.label(table) };
  }

  builder(domain: Domain, table: TableName, parent?: Domain): TableBuilder {
    return new TableBuilder(domain, this.addressing(table), parent);
  }

  /** Rows with their `id` and these columns. Those of a row's event come with the prefix `event_`. An empty `extdata` is null. */
  *rows(name: TableName, columns: readonly string[], eventColumns: readonly string[] = []): Iterable<SqlRow> {
    const table = this.table(name);
    if (!table) return;
    const own = ["id", ...columns].flatMap((column) => table.column(column) ?? []);
    const eventId = table.column("event_id");
    const events = eventId && this.table("event");
    const joined = eventColumns.flatMap((column) => events?.column(column) ?? []);
    const [ownExtdata, extdata] = [own, joined].map((all) => all.find(({ name }) => name === "extdata"));
    const makeRow = rowMaker([...own.map(({ name }) => name), ...joined.map(({ name }) => `event_${name}`)]);
    const values: SqlValue[] = [...own, ...joined].map(() => null);
    for (const cursor = table.cursor(); table.advance(cursor); ) {
      const { cell } = cursor;
      for (let index = 0; index < own.length; index++) {
        const column = own[index]!;
        values[index] = column === ownExtdata && cell.holds(column, EMPTY_OBJECT) ? null : cell.value(column);
      }
      const event = joined.length > 0 ? events!.find(cell.value(eventId!)) : undefined;
      for (let index = 0; index < joined.length; index++) {
        const column = joined[index]!;
        const isEmpty = !event || (column === extdata && event.holds(column, EMPTY_OBJECT));
        values[own.length + index] = isEmpty ? null : event.value(column);
      }
      yield makeRow(values);
    }
  }

  /** A small table's rows by their id. */
  byId(table: TableName, columns: readonly string[]): Map<SqlValue | undefined, SqlRow> {
    return new Map(Array.from(this.rows(table, columns), (row) => [row.id, row]));
  }

  /** Looked up when first needed: the table also holds every marker's message and every symbol. */
  string(id: SqlValue | undefined): string | undefined {
    const known = this.strings.get(id);
    if (known !== undefined || this.strings.has(id) || id == null) return known;
    const column = this.table("string")?.column("string");
    const text = column && this.table("string")!.find(id)?.value(column);
    this.strings.set(id, text == null ? undefined : String(text));
    return this.strings.get(id);
  }
}
