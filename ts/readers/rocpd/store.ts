import type { SQLiteValue } from "node-sqlite3-wasm";
import type { Domain } from "../../model/domains/index.js";
import type { Place } from "../../model/location.js";
import type { Addressing } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";
import type { Reading } from "../reader.js";
import { type Database, quoteName, rowsOf, type SqlRow } from "./database.js";
import type { TableName } from "./schema.js";

/** The tables of one process. Each name ends in its uuid, and a merged database has several such sets. */
export interface TableSet {
  suffix: string;
  /** By table, the columns that it has. */
  columns: Map<TableName, string[]>;
  /** Set where several processes share the tables. */
  guid: string | undefined;
  /** The database holds other sets too, so that the views' plain names do not locate a row. */
  isMerged: boolean;
}

export function quoteText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** Queries on one process's tables. A table or column that the database lacks reads as empty. */
export class Store {
  /** The tables in which a row was lost or refers to nothing. */
  readonly broken = new Set<TableName>();
  private readonly strings = new Map<SQLiteValue | undefined, string | undefined>();

  constructor(
    readonly database: Database,
    readonly set: TableSet,
    readonly reading: Reading,
  ) {}

  has(table: TableName, column = "id"): boolean {
    return this.set.columns.get(table)?.includes(column) ?? false;
  }

  /** For a FROM clause. */
  source(table: TableName): string {
    const name = quoteName(`rocpd_${table}${this.set.suffix}`);
    return this.set.guid === undefined || !this.has(table, "guid")
      ? name
      : `(SELECT * FROM ${name} WHERE guid = ${quoteText(this.set.guid)})`;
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

  /** Rows with their `id` and these columns. Those of a row's event come with the prefix `event_`. */
  rows(table: TableName, columns: readonly string[], eventColumns: readonly string[] = []): Iterable<SqlRow> {
    if (!this.has(table)) return [];
    const own = ["id", ...columns]
      .filter((name) => this.has(table, name))
      .map((name) => `r.${quoteName(name)}`);
    const joined = this.has(table, "event_id") && this.has("event") ? eventColumns : [];
    const ofEvent = joined
      .filter((name) => this.has("event", name))
      .map((name) => `${name === "extdata" ? "NULLIF(e.extdata, '{}')" : `e.${name}`} AS event_${name}`);
    const join = ofEvent.length > 0 ? ` LEFT JOIN ${this.source("event")} e ON e.id = r.event_id` : "";
    return rowsOf(this.database, `SELECT ${[...own, ...ofEvent]} FROM ${this.source(table)} r${join}`);
  }

  /** A small table's rows by their id. */
  byId(table: TableName, columns: readonly string[]): Map<SQLiteValue | undefined, SqlRow> {
    return new Map(Array.from(this.rows(table, columns), (row) => [row.id, row]));
  }

  /** Looked up when first needed: the table also holds every marker's message and every symbol. */
  string(id: SQLiteValue | undefined): string | undefined {
    const known = this.strings.get(id);
    if (known !== undefined || this.strings.has(id) || id == null) return known;
    if (!this.has("string") || !this.has("string", "string")) return undefined;
    const text = this.database.get(`SELECT string FROM ${this.source("string")} WHERE id = ?`, [id])?.string;
    this.strings.set(id, text == null ? undefined : String(text));
    return this.strings.get(id);
  }
}
