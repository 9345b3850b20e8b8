import { readText } from "../../counters/catalogue/file.js";
import type { TableData } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";
import { readRequestTable } from "../counters/tables.js";
import type { Reading } from "../reader.js";

/** The counters that a file in `perfmon` asks for and, as settings, its filters that are not empty. */
export async function readPassRequest(reading: Reading): Promise<TableData[][]> {
  const requests = (await readRequestTable(reading)).flat();
  const filters = new TableBuilder("setting", { by: "line" });
  for (const [index, line] of readText(reading.input).split("\n").entries()) {
    const [, name, text] = /^(gpu|range|kernel)\s*:\s*(\S.*)/.exec(line) ?? [];
    if (text) filters.addRow({ name, text: text.trim() }, index + 1);
  }
  return [[...requests, filters.finish()]];
}
