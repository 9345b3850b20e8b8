import { openColumn } from "../../model/column.js";
import type { ColumnName } from "../../model/domains/index.js";
import { JOINED, LONG, RETIMED } from "../../model/format.js";
import { JOINED_PASSES, workloadPassOf } from "../../model/passes/names.js";
import { REPEATED_COLUMNS } from "../../model/passes/rarest.js";
import { storedColumn, type TableData } from "../../model/table.js";
import { addColumn } from "../../model/table-builder.js";
import { type ByteWindow, withWindow } from "../byte-window.js";
import { parseDecimal } from "../csv/cells.js";
import { RowScanner } from "../csv/rows.js";
import { type Columns, TableSink } from "../csv/sinks.js";
import { splitRow } from "../csv/split.js";
import { DamagedFile, type Reading } from "../reader.js";
import { textStart } from "../text-bytes.js";
import { isRetimed } from "../workload/layout.js";
import { findLegacyHeader, type LegacyHeader, STATISTICS_COLUMNS } from "./csv-header.js";
import { BLANKS, DispatchSink, type LegacySink, TraceSink } from "./csv-sinks.js";
import { columnOf, keyOf, parseField } from "./fields.js";
import { LongSink } from "./long-sink.js";
import { summedDomain } from "./names.js";

const COUNTER_NAME = /^[a-z]\w*(\[\d+\])*([._]\d+)?$/i;

/** A column of the user's own, such as `Notes`, unless it holds numbers, as `Wavefronts` does. */
function isRemark(name: string, firstCell: string): boolean {
  return /^[a-z]+$/.test(name.slice(1)) && firstCell !== "None" && parseDecimal(firstCell, ";") === undefined;
}

/** A data frame numbers a column that comes again, as each does when passes are joined. */
const REPEAT_SUFFIX = /[._]\d+$/;

const LONG_FORM_COLUMNS = new Map<string, ColumnName | null>([
  ["countername", "counter"],
  ["countervalue", "value"],
  ["guid", null],
]);

function columnIn(content: LegacyHeader["content"], name: string): ColumnName | null | undefined {
  return content === "values" && LONG_FORM_COLUMNS.has(keyOf(name))
    ? LONG_FORM_COLUMNS.get(keyOf(name))
    : columnOf(name);
}

/** In a joined file, the passes that ran XCC by XCC leave their index behind, and the other values are whole. */
function hasStrayXccIndex(names: readonly string[]): boolean {
  const times = (column: ColumnName) =>
    names.filter((name) => columnOf(name.replace(REPEAT_SUFFIX, "")) === column).length;
  return times("xcc") < times("wave_size");
}

function repeatedColumn(name: string): ColumnName | undefined {
  const column = REPEAT_SUFFIX.test(name) && columnOf(name.replace(REPEAT_SUFFIX, ""));
  return REPEATED_COLUMNS.find((repeated) => repeated === column);
}

/** The table column of each of the file's columns or, where it holds a counter, that counter. */
function sortColumns(
  { names, content, line }: LegacyHeader,
  firstCells: readonly string[],
  reading: Reading,
) {
  const columns: (ColumnName | undefined)[] = [];
  const counters: (string | undefined)[] = [];
  const taken = new Set<string>();
  // Every counter has a capital in its name, which a column that the user added may not.
  const keptCase = names.some((name) => /[A-Z]/.test(name));
  for (const [index, name] of names.entries()) {
    const column = content === "statistics" ? STATISTICS_COLUMNS.get(keyOf(name)) : columnIn(content, name);
    const isKnown = columnOf(name.replace(REPEAT_SUFFIX, "")) !== undefined;
    const isCounter =
      content === "dispatches" && COUNTER_NAME.test(name) && (/[A-Z]/.test(name) || !keptCase);
    const isRepeat = taken.has(column ?? name);
    taken.add(column ?? name);
    columns[index] = column && !isRepeat ? column : undefined;
    if (column && isRepeat) reading.problems.add("bad-row", `the header names ${name} twice`, { line });
    if (column !== undefined || isKnown || name === "") continue;
    if (isCounter && !isRepeat && !isRemark(name, firstCells[index] ?? "0")) counters[index] = name;
    else reading.noteUnchecked(`column ${name}${isRepeat ? ", where it comes again" : ""}`);
  }
  if (columns.includes("xcc") && hasStrayXccIndex(names)) columns[columns.indexOf("xcc")] = undefined;
  return { columns, counters };
}

function dialectOf({ names, content }: LegacyHeader, columns: Columns, { input }: Reading): string {
  if (content === "values") return LONG;
  if (content !== "dispatches") return content === "statistics" ? "v1" : "v2";
  if (columns.includes("agent") && !columns.includes("queue")) return JOINED;
  if (isRetimed(input)) return workloadPassOf(input.path) === JOINED_PASSES ? JOINED : RETIMED;
  return names.some((name) => /^(queue-id|kernelname)$/i.test(name)) ? "v1" : "v2";
}

function whatIsLacking({ content }: LegacyHeader, columns: Columns): string | undefined {
  if (content === "samples" || content === "statistics") return undefined;
  if (columns.includes("start") !== columns.includes("end"))
    return columns.includes("start") ? "the end time" : "the start time";
  if (content === "trace") return undefined;
  if (!columns.includes("dispatch_id")) return "the dispatch's number";
  return columns.includes("name") ? undefined : "the kernel's name";
}

function sinkFor(
  header: LegacyHeader,
  firstCells: readonly string[],
  reading: Reading,
): LegacySink | LongSink {
  const { columns, counters } = sortColumns(header, firstCells, reading);
  reading.dialect = dialectOf(header, columns, reading);
  const lacking = whatIsLacking(header, columns);
  if (lacking) reading.problems.add("bad-row", `the header lacks ${lacking}`, { line: header.line });
  if (header.content === "dispatches")
    return new DispatchSink(columns, counters, header.names.map(repeatedColumn), reading, header.line);
  if (header.content === "values") return new LongSink(columns, header.names, reading);
  if (header.content === "trace") return new TraceSink(columns, reading);
  const sink = new TableSink(header.content === "samples" ? "pc_sample" : "statistic", columns);
  sink.slots.forEach((slot, index) => {
    if (header.content === "samples" && slot.writer?.type === "int") slot.parse = parseField;
    // Of a total of 0 there are no percentages.
    if (columns[index] === "percentage") slot.blanks = BLANKS;
  });
  return sink;
}

function completeStatistics(table: TableData, { input }: Reading): void {
  const domain = summedDomain(input.name);
  const means = storedColumn(table, "mean");
  addColumn(table, "domain", () => domain);
  // v1 divides integers, which cuts the mean off and does not round it.
  addColumn(table, "mean_precision", (row) => (means?.get(row) === undefined ? undefined : 1));
}

/** The first row that is not empty, if the window holds it whole. */
function firstRow({ bytes, end }: ByteWindow, header: LegacyHeader) {
  const [, gap, text] = /^(\s*)(\S.*)[\r\n]/.exec(bytes.toString("latin1", header.end, end)) ?? [];
  const cells = text === undefined ? undefined : splitRow(text, header.separator);
  return cells && { cells, line: header.line + gap!.split(String.fromCharCode(header.newline)).length };
}

/** Until July 2024, rocprofv2's imitation of v1 named two columns that it never wrote. */
function whyShifted({ names }: LegacyHeader, cells: readonly string[]): string | undefined {
  const signal = names.indexOf("sig");
  if (signal < 0 || cells.length !== names.length - 2 || /^0x/.test(cells[signal] ?? "0x")) return undefined;
  const widths = `the row has ${cells.length} cells, where the header has ${names.length} names`;
  return `${widths}: \`rocprofv2 --plugin-version 1\` wrote no sig and obj, so delete those two names`;
}

/** The profilers end every line. An editor may not, so only a number that lost its decimals shows a cut. */
function lostDecimals({ bytes, end }: ByteWindow, lastCellOfFirstRow: string): boolean {
  const tail = bytes.toString("latin1", Math.max(0, end - 64), end);
  const decimals = /\.(\d{6}|\d{10})$/.exec(lastCellOfFirstRow)?.[1];
  const last = /,-?\d+(?:\.(\d*))?$/.exec(tail);
  return Boolean(decimals?.endsWith("00") && last && (last[1] ?? "").length < decimals.length);
}

function checkHeaderEnds(window: ByteWindow, header: LegacyHeader | undefined): asserts header {
  const endsInFirstLine = window.finished && !/[\r\n]/.test(window.bytes.toString("latin1", 0, window.end));
  if (!header && !endsInFirstLine)
    throw new DamagedFile("malformed: the header is that of no CSV file of rocprof v1 or v2", { line: 1 });
  // If a filter leaves no dispatch, rocprofv2 stops after its fixed names.
  if (header && (header.end <= window.end || columnOf(header.names.at(-1)!) === "correlation_id")) return;
  const cause = window.finished
    ? "truncated: the file ends in its header"
    : "refused: the header is too long";
  throw new DamagedFile(cause, { line: header?.line ?? 1 });
}

export function readLegacyCsv(reading: Reading): Promise<TableData[][]> {
  return withWindow(reading, async (window) => {
    const header = findLegacyHeader(window.bytes.subarray(0, window.end), textStart(window));
    checkHeaderEnds(window, header);
    const first = firstRow(window, header);
    const shift = first && whyShifted(header, first.cells);
    if (shift) throw new DamagedFile(`malformed: ${shift}`, { line: first.line });
    const sink = sinkFor(header, first?.cells ?? [], reading);
    await new RowScanner(window, header, sink, reading).scanAll();
    if (sink instanceof LongSink) return sink.finish();
    const tables = sink.finish();
    if (header.content === "statistics") completeStatistics(tables[0]!, reading);
    if (header.content === "dispatches" && lostDecimals(window, first?.cells.at(-1) ?? "")) {
      const { positions, length } = tables.at(-1)!;
      const line = positions && (openColumn(positions, length).get(length - 1) as number);
      throw new DamagedFile("truncated: the file ends in the middle of a number", line ? { line } : {});
    }
    return [tables];
  });
}
