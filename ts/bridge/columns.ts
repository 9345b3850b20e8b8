import { appendFileSync } from "node:fs";
import { collectedCounters } from "../formula/fields/counter-fields.js";
import { fieldsOf, isCounter } from "../formula/fields/fields.js";
import { Frame } from "../formula/fields/frame.js";
import type { Cell } from "../model/column.js";
import { type ColumnType, columnsOf, columnType, type Domain, isColumn } from "../model/domains/index.js";
import type { Profile } from "../model/profile.js";
import type { Table } from "../model/table.js";
import { encode } from "./rpc.js";

const BATCH_ROWS = 65_536;

export interface Rows {
  length: number;
  column(name: string): { get(row: number): Cell | undefined } | undefined;
}

export type ColumnTypes = Record<string, ColumnType>;

/** Hands a table to Python in a file: a line for each batch of rows, with a list of cells for each column. */
export function writeColumns(file: string, types: ColumnTypes, parts: readonly Rows[]): ColumnTypes {
  for (const part of parts) {
    for (let first = 0; first < part.length; first += BATCH_ROWS) {
      const length = Math.min(BATCH_ROWS, part.length - first);
      const lists = Object.entries(types).map(([name, type]) => {
        const column = part.column(name);
        const cells = Array.from({ length }, (_, row) => column?.get(first + row) ?? null);
        // Python reads digits of any length exactly.
        return type === "int" ? `[${cells.map(String).join(",")}]` : encode(cells);
      });
      appendFileSync(file, `[${lists.join(",")}]\n`);
    }
  }
  return types;
}

/** The tables with the worked-out columns and the counters that expectations have. A stored column stays as stored. */
export function withFields(
  profile: Profile,
  domain: Domain,
  tables: readonly Table[],
): [ColumnTypes, Rows[]] {
  const types = storedTypes(domain, tables);
  const frames = tables.map((table) => new Frame(profile, domain, table));
  for (const [name, { type }] of fieldsOf(domain)) {
    if (frames.some((frame) => frame.column(name))) types[name] ??= type === "text" ? "text" : "int";
  }
  for (const name of frames.flatMap(collectedCounters)) if (isCounter(domain, name)) types[name] = "float";
  const parts = frames.map((frame) => ({
    length: frame.length,
    column: (name: string) => (isColumn(name) && frame.table!.column(name)) || frame.column(name),
  }));
  return [types, parts];
}

/** The columns that any of the tables has or, if there is none, all those of the domain. */
function storedTypes(domain: Domain, tables: readonly Table[]): ColumnTypes {
  const present = columnsOf(domain).filter(
    (name) => tables.length === 0 || tables.some((table) => table.column(name)),
  );
  return Object.fromEntries(present.map((name) => [name, columnType(name)]));
}
