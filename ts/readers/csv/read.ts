import { availableParallelism } from "node:os";
import type { CsvKind } from "../../model/csv-kinds.js";
import { API_DOMAINS, type Domain } from "../../model/domains/index.js";
import { CONVERTED, ROCM_6_2 } from "../../model/format.js";
import { domainOfKind } from "../../model/kinds.js";
import { storedColumn, type TableData } from "../../model/table.js";
import { addColumn } from "../../model/table-builder.js";
import { isGzip, readAt } from "../../support/head.js";
import { MAX_THREADS } from "../../support/limits.js";
import { list } from "../../support/wording.js";
import { type ByteWindow, withWindow } from "../byte-window.js";
import { dropPlaceholders } from "../database-quirks.js";
import { baseNameOf, DamagedFile, type Reading } from "../reader.js";
import { textStart } from "../text-bytes.js";
import { allowNulls, convertedColumns, isConverted, splitConverted } from "./converted.js";
import { type Header, MAX_LINES_ABOVE } from "./header.js";
import { findKnownHeader, isReworded, type KnownHeader } from "./known-header.js";
import { parseCsvName } from "./names.js";
import { findOtherHeader } from "./other-kinds.js";
import { RowScanner } from "./rows.js";
import { type Columns, MixedCallSink, sinkOf, TableSink } from "./sinks.js";

/** With less, starting a thread and joining its tables take longer than it saves. */
const BYTES_PER_THREAD = 36e6;

function columnsOf({ names, kind, missing, line }: KnownHeader, reading: Reading): Columns {
  if (missing.length > 0) reading.problems.add("bad-row", `the header lacks ${list(missing)}`, { line });
  const own = reading.dialect === CONVERTED ? convertedColumns(names) : {};
  const known = new Map(Object.entries({ ...kind.optional, ...kind.required, ...own }));
  const taken = new Set<string>();
  return names.map((written) => {
    const column = known.get(written.trim().toLowerCase());
    if (column === undefined && written !== "") reading.noteUnchecked(`column ${written}`);
    if (!column) return undefined;
    if (!taken.has(column)) return taken.add(column) && column;
    reading.problems.add("bad-row", `the header names ${written} twice`, { line });
    return undefined;
  });
}

function sinkFor(kind: CsvKind, named: Domain | undefined, columns: Columns, reading: Reading): TableSink {
  if (kind.domain === "statistic" && named === "domain_statistic") return new TableSink(named, columns);
  if (kind.domain) return sinkOf(kind.domain, columns);
  return named && API_DOMAINS.includes(named)
    ? new TableSink(named, columns)
    : new MixedCallSink(columns, reading);
}

/** What the file leaves implied. */
function complete(table: TableData, named: Domain | undefined): void {
  const names = storedColumn(table, "name");
  if (table.domain === "statistic") addColumn(table, "domain", () => named);
  if (table.domain === "domain_statistic") {
    const domains = names?.map((name) => domainOfKind(name) ?? name.toLowerCase());
    addColumn(table, "domain", (row) => domains?.get(row));
  }
  // Only a marker's name can be other than its operation.
  if (API_DOMAINS.includes(table.domain) && table.domain !== "marker_api" && table.columns.name) {
    table.columns.operation = table.columns.name;
  }
  if (table.domain === "memory_allocation") {
    const labels = storedColumn(table, "agent_label");
    addColumn(table, "agent_label", (row) => labels?.get(row) || undefined);
  }
}

async function scanRows(
  window: ByteWindow,
  header: Header,
  sink: TableSink,
  reading: Reading,
): Promise<void> {
  const bytes = window.storedBytes;
  const threads = Math.min(availableParallelism(), MAX_THREADS, Math.floor(bytes / BYTES_PER_THREAD));
  if (threads > 1 && !isGzip(readAt(reading.input.path, 0, 2))) {
    // In a thread, the other cores are already at work.
    const { isMainThread } = await import("node:worker_threads");
    const { scanSideBySide } = await import("./side-by-side.js");
    if (isMainThread) return scanSideBySide(header, sink, reading, { bytes, threads, reported: window.end });
  }
  await new RowScanner(window, header, sink, reading).scanAll();
}

export function readCsv(reading: Reading): Promise<TableData[][]> {
  return withWindow(reading, async (window) => {
    const bytes = window.bytes.subarray(0, window.end);
    const known = findKnownHeader(bytes, textStart(window));
    const other = parseCsvName(baseNameOf(reading.input.name)) ? undefined : findOtherHeader(bytes);
    // Calls have their kind in each row, so theirs is the better reader whatever the first one is.
    const header = known && !known.kind.domain && known.missing.length === 0 ? known : (other ?? known);
    if (header ? header.end > window.end : !/[\r\n]/.test(bytes.toString("latin1"))) {
      const cause = window.finished
        ? "truncated: the file ends in its first line"
        : "refused: the header is too long";
      throw new DamagedFile(cause, { line: header?.line ?? 1 });
    }
    if (!header && isReworded(bytes)) {
      const message = `${reading.input.name} was not read: it has the name of a run's file, but not the header`;
      reading.problems.add("foreign", message, { line: 1 });
      return [];
    }
    if (!header) {
      const cause = `malformed: none of the first ${MAX_LINES_ABOVE + 1} lines is the header of a CSV file of rocprofv3`;
      throw new DamagedFile(cause, { line: 1 });
    }
    const named = parseCsvName(baseNameOf(reading.input.name))?.domain;
    const converted = isConverted(header, reading.input.path);
    if (converted) reading.dialect = CONVERTED;
    const columns = columnsOf(header, reading);
    if (
      header.kind.domain === "counter_collection" &&
      !columns.includes("start") &&
      !columns.includes("kernel_id")
    ) {
      reading.dialect = ROCM_6_2;
    }
    const sink = sinkFor(header.kind, named, columns, reading);
    if (header.missing.length > 0) sink.markIncomplete();
    if (converted) allowNulls(sink, columns, header);
    // The converter escapes quotes, as the profiler itself does not.
    await scanRows(window, { ...header, isQuoted: header.isQuoted && !converted }, sink, reading);
    const tables = sink.finish();
    for (const table of tables) complete(table, named);
    if (!converted) return [tables];
    const processes = splitConverted(tables);
    for (const table of processes.flat()) dropPlaceholders(table, reading);
    return processes;
  });
}
