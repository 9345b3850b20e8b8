import { storedColumn, type TableData } from "../../model/table.js";
import { addColumn, TableBuilder } from "../../model/table-builder.js";
import type { Reading } from "../reader.js";
import { TIMED } from "./layouts.js";
import { OPEN_ARRAY } from "./scanner.js";
import { type Layout, Shape } from "./shape.js";
import type { JsonStream } from "./stream.js";

/** What the SDK's records of every kind have in common. An event that takes no time has one `timestamp`. */
const COMMON: Layout = {
  ...TIMED,
  size: null,
  kind: "kind_id",
  operation: "operation_id",
  thread_id: "thread",
  timestamp: "timestamp",
};

/** A record of several possible types is wrapped, once or twice. */
const wrapped = (layout: Layout): Layout => ({ ...COMMON, record: layout, data: layout, value0: layout });
const LAYOUT = wrapped(wrapped(COMMON));

/** Consumes a value among the records that no layout describes. Of an array, it keeps the times and ids. */
export async function readOtherRecords(
  json: JsonStream,
  path: string,
  pointer: string,
  reading: Reading,
): Promise<TableData[]> {
  const note = () => reading.noteUnchecked(path.replaceAll("/", "."));
  if ((await json.peek()) !== OPEN_ARRAY || json.scanner.bytes[json.scanner.pos + 1] === OPEN_ARRAY + 2) {
    if (await json.skip()) note();
    return [];
  }
  const builder = new TableBuilder("other_record", { by: "index", pointer });
  const shape = new Shape(LAYOUT, builder, () => {});
  await json.records(
    (scanner) => shape.scan(scanner),
    (index) => builder.endRow(index),
  );
  const table = builder.finish();
  if (table.length > 0) note();
  // Without a kind it may be a sample, with the time of a GPU's own clock.
  const instants = table.columns.kind_id && storedColumn(table, "timestamp");
  for (const name of instants ? (["start", "end"] as const) : []) {
    const times = storedColumn(table, name);
    addColumn(table, name, (row) => times?.get(row) ?? instants!.get(row));
  }
  delete table.columns.timestamp;
  return table.columns.start || table.columns.correlation_id ? [table] : [];
}
