import type { TableData } from "../../model/table.js";
import { withWindow } from "../byte-window.js";
import { findHeader } from "../csv/header.js";
import { RowScanner } from "../csv/rows.js";
import { TableSink } from "../csv/sinks.js";
import { columnOf } from "../legacy/fields.js";
import { DamagedFile, type Reading } from "../reader.js";
import { textStart } from "../text-bytes.js";

const LISTED = ["dispatch_id", "name", "agent"] as const;

/** The number, kernel and GPU of each dispatch that the last analysis chose. */
export function readDispatchList(reading: Reading): Promise<TableData[][]> {
  return withWindow(reading, async (window) => {
    const header = findHeader(window.bytes.subarray(0, window.end), textStart(window), (names) =>
      Number(LISTED.every((column) => names.some((name) => columnOf(name) === column))),
    );
    if (!header)
      throw new DamagedFile("malformed: no header names each dispatch's number, kernel and GPU", { line: 1 });
    const columns = header.names.map((name) => LISTED.find((column) => column === columnOf(name)));
    const sink = new TableSink("kernel_dispatch", columns);
    await new RowScanner(window, header, sink, reading).scanAll();
    return [sink.finish()];
  });
}
