import type { ColumnWriter } from "../../model/column-writer.js";
import type { ColumnName } from "../../model/domains/index.js";
import { type Int, toInt } from "../../model/int.js";
import type { TableData } from "../../model/table.js";
import type { TableBuilder } from "../../model/table-builder.js";
import { showCell } from "../../support/wording.js";
import type { JsonObject } from "../json/scanner.js";
import { asInt, asObject, asText, parseJson } from "../json/values.js";
import type { SqlValue } from "./pages/declaration.js";
import type { TableName } from "./schema.js";
import type { SqlRow, Store } from "./store.js";

/** The model's column for each column of a query. */
export type Mapping = Readonly<Record<string, ColumnName>>;

/** SQLite's integers have a sign, so a value from 2^63 up comes back negative. */
export function asUnsigned(value: SqlValue | undefined): Int | undefined {
  const integer = asInt(value);
  return integer !== undefined && integer < 0 ? toInt(BigInt.asUintN(64, BigInt(integer))) : integer;
}

const UNSIGNED: readonly ColumnName[] = ["external_id", "counter_id"];

/** Copies the mapped cells of a query's rows into the open row of a table. NULL leaves a cell missing. */
export class RowCopier {
  private readonly slots: { key: string; writer: ColumnWriter; isUnsigned: boolean }[];

  constructor(
    private readonly store: Store,
    private readonly table: TableName,
    readonly builder: TableBuilder,
    mapping: Mapping,
  ) {
    this.slots = Object.entries(mapping).map(([key, name]) => ({
      key,
      writer: builder.writer(name),
      isUnsigned: UNSIGNED.includes(name),
    }));
  }

  copy(row: SqlRow): void {
    const { slots } = this;
    for (let index = 0; index < slots.length; index++) {
      const { key, writer, isUnsigned } = slots[index]!;
      const value = row[key];
      if (value == null) continue;
      if (typeof value === "number" && value >= 0 && Number.isSafeInteger(value) && writer.type === "int") {
        writer.setSmall(value);
        continue;
      }
      const cell = writer.type === "text" ? asText(value) : isUnsigned ? asUnsigned(value) : asInt(value);
      if (cell !== undefined) writer.set(cell);
      // Written as a literal, a value from 2^63 up is rounded to a real number.
      else if (!isUnsigned || !(Number(value) >= 2 ** 63)) this.noteWrongType(row, key, writer);
    }
  }

  finish(): TableData {
    const table = this.builder.finish();
    table.complete &&= !this.store.broken.has(this.table);
    return table;
  }

  private noteWrongType(row: SqlRow, key: string, { type }: ColumnWriter): void {
    const value = row[key] instanceof Uint8Array ? "a blob" : showCell(row[key]);
    const message = `${key.replace(/^event_/, "its event's ")} is ${value}, not ${type === "text" ? "text" : "an integer"}`;
    this.store.reading.problems.add("missing-field", message, this.store.place(this.table, row));
    this.builder.complete = false;
  }
}

/** The JSON object in a row's `extdata`. The message never quotes it. */
export function extdataOf(store: Store, table: TableName, row: SqlRow, key = "extdata"): JsonObject {
  const text = asText(row[key]);
  const value = text ? parseJson(text) : {};
  if (value === undefined) {
    const message = `${key.replace(/^event_/, "its event's ")} is not JSON`;
    store.reading.problems.add("missing-field", message, store.place(table, row));
    store.broken.add(table);
  }
  return asObject(value);
}
