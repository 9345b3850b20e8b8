import type { ColumnName } from "../../model/domains/index.js";
import type { TableData } from "../../model/table.js";
import { type Cells, TableBuilder } from "../../model/table-builder.js";
import { list, quote } from "../../support/wording.js";
import { parseDecimal } from "../csv/cells.js";
import { DamagedFile, type Reading } from "../reader.js";
import { eachLine } from "../text/lines.js";
import { DispatchTables } from "./dispatch-tables.js";
import { type Items, parseItems } from "./text-items.js";
import { COUNTER_BANNER, RECORD_START } from "./text-signs.js";
import { type DispatchLine, XccGroups } from "./text-xccs.js";
import { TraceTables } from "./trace-tables.js";

/** v1 indents a counter below its dispatch, and early v2 puts a comma before it. */
const COUNTER_LINE = /^(, ?|\s+)([A-Za-z]\w*(?:\[\d+\])*) \(([^()]*)\)\s*$/;
const CUT_COUNTER_LINE = /^(?:, ?| {2})(?:[A-Z][\w[\]]*(?: (?:\([^()]*)?)?)?$/;
const HARDWARE_NAME = /^[A-Z]+_[A-Z]/;

/** A record of which too little is left for `RECORD_START`: its first item, or some from its middle. */
const BROKEN_RECORD =
  /^(?:dispatch\[\d+\],|(?:Dispatch|Record)_ID\(|Domain\((?:HIP|HSA|ROCTX))|\), (?:wgr|Workgroup_Size|End_Timestamp)\(\d+\), /;
const OPENINGS = ["dispatch[", "Dispatch_ID(", "Record_ID(", "Domain("];

const FIELD_NAMES: { [C in ColumnName]?: string } = {
  name: "kernel name",
  start: "start time",
  end: "end time",
  timestamp: "timestamp",
  address: "program counter",
};

function lackingFields({ kind, ...cells }: Cells, isV1: boolean): string[] {
  let due: ColumnName[] = isV1 ? ["name"] : ["name", "start", "end"];
  if (kind === undefined && "timestamp" in cells) due = ["address"];
  else if (String(kind).includes("ROCTX")) due = "start" in cells ? [] : ["timestamp"];
  else if (kind !== undefined) due = ["start", "end"];
  return due.flatMap((name) => (name in cells ? [] : FIELD_NAMES[name]!));
}

/** The dispatch that counters on lines of their own belong to. */
interface OpenDispatch {
  /** What a launcher put before the record, and so before its counters too. */
  tag: string;
  lastLine: number;
}

/** Picks the profiler's records out of the lines of a log. */
class LogScanner {
  private readonly tables = new DispatchTables();
  private readonly traces: TraceTables;
  private readonly samples = new TableBuilder("pc_sample", { by: "line" });
  private readonly groups = new XccGroups((lines) => this.keepDispatch(lines));
  /** By counter: its code, and its last record and value. */
  private readonly counters = new Map<string, { code: number; record: number; value: number }>();
  /** The line on which the last dispatch record begins. */
  private record = 0;
  private open: OpenDispatch | undefined;
  private countersAreDue = false;
  private previous: Items | undefined;
  private lastBadLine = 0;

  constructor(private readonly reading: Reading) {
    this.traces = new TraceTables(reading);
  }

  scan = (text: string, line: number, isCut: boolean): void => {
    const start = text.search(RECORD_START);
    if (start >= 0) {
      this.scanRecord(text, start, line, isCut);
    } else if (this.open && this.scanCounterLine(this.open, text, line, isCut)) {
      this.open.lastLine = line;
    } else if (
      isCut &&
      text.length > 3 &&
      OPENINGS.some((word) => word.startsWith(text.replace(/\d{1,20}]?$/, "")))
    ) {
      throw truncated(line);
    } else if (BROKEN_RECORD.test(text)) {
      if (isCut) throw truncated(line);
      // The rest of a record that other output broke in two is no second fault.
      if (this.lastBadLine !== line - 1 || line === 1) this.badLine("the line is a part of a record", line);
      this.open = undefined;
    } else if (COUNTER_BANNER.test(text)) {
      this.countersAreDue = true;
    }
  };

  finish(): TableData[] {
    this.groups.flush();
    const hasDispatches = this.tables.dispatches.length > 0;
    const traces = this.traces.finish().filter(({ domain }) => {
      if (domain !== "kernel_dispatch" || !hasDispatches) return true;
      this.reading.noteUnchecked("kernels of HIP_OPS_DOMAIN, which the dispatch records repeat");
      return false;
    });
    return [...(hasDispatches ? this.tables.finish() : []), ...traces, this.samples.finish()];
  }

  private scanRecord(text: string, start: number, line: number, isCut: boolean): void {
    const items = parseItems(text, start, !isCut);
    const { cells } = items;
    const isNumbered = text.startsWith("dispatch[", start);
    const isV1 = isNumbered && !text.includes(", gpu_id(", start);
    this.reading.dialect ??= isV1 ? "v1" : "v2";
    const lacking = lackingFields(cells, isV1);
    const fault =
      items.fault ?? (lacking.length > 0 ? `the record has no ${list(lacking, "or")}` : undefined);
    const isDispatch = !("kind" in cells || "address" in cells);
    if (isCut && (fault || (isDispatch && this.looksCut(items, text)))) throw truncated(line);
    if (fault || isDispatch) this.open = undefined;
    if (fault) {
      this.badLine(fault, line);
    } else if (isDispatch) {
      this.groups.add({ ...items, line });
      this.previous = items;
      if (!isNumbered) return;
      // Its counters may follow on lines of their own.
      this.groups.flush();
      this.open = { tag: text.slice(0, start), lastLine: line };
    } else {
      for (const [key] of items.counters) this.reading.noteUnchecked(`key ${key}`);
      if ("kind" in cells) this.traces.add(cells, line);
      else this.samples.addRow(cells, line);
    }
  }

  private keepDispatch(lines: readonly DispatchLine[]): void {
    this.tables.dispatches.addRow(lines[0]!.cells, lines[0]!.line);
    lines.forEach(({ counters, line }, xcc) => {
      this.record = line;
      for (const [name, value] of counters)
        this.addCounter(name, value, line, lines.length > 1 ? xcc : undefined);
    });
  }

  /** The profilers end every line, but an editor may not: a last line is cut if it also falls short. */
  private looksCut({ cells, counters }: Items, text: string): boolean {
    if (text.trimEnd().endsWith(",")) return true;
    const { previous } = this;
    if (!previous || previous.cells.pid !== cells.pid) return this.countersAreDue && counters.length === 0;
    const size = (items: Items) => Object.keys(items.cells).length + items.counters.length;
    return size({ cells, counters }) < size(previous);
  }

  /** Says whether the line was a counter's. */
  private scanCounterLine(open: OpenDispatch, whole: string, line: number, isCut: boolean): boolean {
    const text = whole.startsWith(open.tag) ? whole.slice(open.tag.length) : whole;
    const follows = open.lastLine === line - 1;
    const [, lead, name, value] = COUNTER_LINE.exec(text) ?? [];
    if (name === undefined) {
      if (!follows || !CUT_COUNTER_LINE.test(text)) return false;
      if (isCut) throw truncated(line);
      if (!text.includes("(")) return false;
      this.badLine(`${quote(text.trim())} is a part of a counter`, line);
      return true;
    }
    // The application may print a line of this shape too.
    const isCertain = lead!.startsWith(",") || this.counters.has(name) || HARDWARE_NAME.test(name);
    if (!isCertain && !(follows && parseDecimal(value!, ",") !== undefined)) return false;
    this.addCounter(name, value!, line);
    return true;
  }

  private addCounter(name: string, text: string, line: number, xcc?: number): void {
    const { tables, counters, record } = this;
    const value = parseDecimal(text, ",");
    const last = counters.get(name);
    if (value === undefined) {
      this.badLine(`${name} is ${quote(text)}, not a number`, line);
    } else if (last?.record !== record) {
      const code = last?.code ?? tables.codeOf(name);
      counters.set(name, { code, record, value });
      tables.addValue(code, value, line, xcc);
    } else if (!Object.is(last.value, value)) {
      this.badLine(
        `the dispatch has ${name} already, as ${last.value}: is a record's first line missing?`,
        line,
      );
    }
  }

  private badLine(message: string, line: number): void {
    // Faults are listed in the order of the file.
    this.groups.flush();
    this.lastBadLine = line;
    this.reading.problems.add("bad-row", message, { line });
    this.tables.markIncomplete();
    this.traces.markIncomplete();
    this.samples.complete = false;
  }
}

function truncated(line: number): DamagedFile {
  return new DamagedFile("truncated: the file ends in the middle of a record", { line });
}

export async function readLegacyText(reading: Reading): Promise<TableData[][]> {
  const scanner = new LogScanner(reading);
  await eachLine(reading, scanner.scan);
  return [scanner.finish()];
}
