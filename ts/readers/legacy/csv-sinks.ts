import type { Cell } from "../../model/column.js";
import { ColumnWriter } from "../../model/column-writer.js";
import { type ColumnName, type ColumnType, columnsOf, columnType } from "../../model/domains/index.js";
import { JOINED } from "../../model/format.js";
import { type Int, toInt } from "../../model/int.js";
import { rarest } from "../../model/passes/rarest.js";
import type { TableData } from "../../model/table.js";
import type { Cells } from "../../model/table-builder.js";
import { parseInteger } from "../csv/cells.js";
import type { RowSink, Slot } from "../csv/rows.js";
import type { Columns } from "../csv/sinks.js";
import type { Reading } from "../reader.js";
import { DispatchTables } from "./dispatch-tables.js";
import { TraceTables } from "./trace-tables.js";

export interface LegacySink extends RowSink {
  finish(): TableData[];
}

/** v1's word for a value that a pass did not give, and a data frame's. */
export const BLANKS = ["None", ""];

/** A double keeps 15 digits or more, but for zeros at its end. A spreadsheet shows 6. */
const AVERAGED_TIME = /^(\d{1,16}\.\d+|\d\.\d{11,}e\+1\d)$/;

/** rocprofiler-compute joins passes and gives each dispatch the mean of their times. */
function parseAveragedTime(text: string): Int | undefined {
  return AVERAGED_TIME.test(text) ? toInt(BigInt(Math.round(Number(text)))) : parseInteger(text);
}

/** Holds one cell at a time, for a column that is not stored as it stands. */
export function holder(type: ColumnType): ColumnWriter {
  return new ColumnWriter(type, { slot: 0, capacity: 1, sealedChunks: 0 });
}

function hasFewerDigits(cell: Cell | undefined, than: Cell | undefined): boolean {
  return cell !== undefined && cell !== 0 && String(cell).length < String(than ?? "").length;
}

/** Each row is a dispatch with a column for each counter, or one XCC's part of a dispatch. */
export class DispatchSink implements LegacySink {
  readonly slots: Slot[];
  readonly freeText: number;
  private readonly tables = new DispatchTables();
  private readonly counters: { name: string; code: number; cell: ColumnWriter; isEmpty: boolean }[] = [];
  private readonly copies = new Map<ColumnName, ColumnWriter[]>();
  private readonly xcc = holder("int");
  private last: { id: Cell | undefined; xcc: number } | undefined;

  /** `counters` has a name at the index of each counter's column, and `repeats` at that of a further pass's copy. */
  constructor(
    private readonly columns: Columns,
    counters: readonly (string | undefined)[],
    repeats: Columns,
    private readonly reading: Reading,
    private readonly headerLine: number,
  ) {
    this.freeText = columns.indexOf("name");
    const stored = columnsOf("kernel_dispatch");
    this.slots = columns.map((name, index) => {
      const counter = counters[index];
      if (counter !== undefined) {
        const cell = holder("float");
        this.counters.push({ name: counter, code: this.tables.codeOf(counter), cell, isEmpty: true });
        return { writer: cell, blanks: BLANKS };
      }
      const repeated = repeats[index];
      if (repeated) {
        const cell = holder("int");
        this.copies.set(repeated, [...(this.copies.get(repeated) ?? []), cell]);
        return { writer: cell, blanks: BLANKS };
      }
      if (name === "xcc") return { writer: this.xcc };
      const writer = name && stored.includes(name) ? this.tables.dispatches.writer(name) : undefined;
      if (name === "dispatch_id") return { writer };
      const isAveraged = reading.dialect === JOINED && (name === "start" || name === "end");
      return { writer, blanks: BLANKS, ...(isAveraged && { parse: parseAveragedTime }) };
    });
  }

  keep(line: number): void {
    const { tables, last } = this;
    for (const [name, copies] of this.copies) {
      const writer = tables.dispatches.writer(name);
      writer.set(rarest([writer, ...copies].map((cell) => cell.peek() as Int | undefined)));
    }
    const xcc = this.xcc.peek() as number | undefined;
    if (xcc === undefined) {
      tables.dispatches.endRow(line);
    } else {
      const id = this.peek("dispatch_id");
      if (!last || last.id !== id || xcc <= last.xcc) tables.dispatches.endRow(line);
      this.last = { id, xcc };
    }
    for (const counter of this.counters) {
      const value = counter.cell.peek() as number | undefined;
      if (value === undefined) continue;
      tables.addValue(counter.code, value, line, xcc);
      counter.isEmpty = false;
    }
  }

  markIncomplete(): void {
    this.tables.markIncomplete();
  }

  looksCut(): boolean {
    const last = this.columns.at(-1);
    if (last !== "end" && last !== "complete_time" && last !== "duration") return false;
    const cell = this.peek(last);
    return cell === undefined || (last !== "duration" && hasFewerDigits(cell, this.peek("start")));
  }

  finish(): TableData[] {
    const { length, complete } = this.tables.dispatches;
    for (const name of length > 0 && complete ? this.emptyCounters() : [])
      this.reading.problems.add("empty-counter", name, { line: this.headerLine });
    return this.tables.finish();
  }

  /** Leaves out instances past the last that has values: one list of counters may ask for more channels than this GPU has. */
  private emptyCounters(): string[] {
    const counters = this.counters.map(({ name, isEmpty }) => {
      const [base, index = ""] = name.split("[");
      return { name, isEmpty, base, index: Number.parseInt(index, 10) };
    });
    const last = new Map<string | undefined, number>();
    for (const { isEmpty, base, index } of counters)
      if (!isEmpty && index > (last.get(base) ?? -1)) last.set(base, index);
    return counters
      .filter(({ isEmpty, base, index }) => isEmpty && !(index > (last.get(base) ?? index)))
      .map(({ name }) => name);
  }

  private peek(name: ColumnName): Cell | undefined {
    return this.tables.dispatches.writer(name).peek();
  }
}

/** Each row is a call, a marker, a copy or a kernel, as its first cells say. */
export class TraceSink implements LegacySink {
  readonly slots: Slot[];
  readonly freeText: number;
  private readonly tables: TraceTables;
  private lastTime: Cell | undefined;

  constructor(
    private readonly columns: Columns,
    reading: Reading,
  ) {
    this.tables = new TraceTables(reading);
    this.freeText = columns.indexOf("name");
    this.slots = columns.map((name) => ({ writer: name && holder(columnType(name)) }));
  }

  keep(line: number): void {
    const cells: Cells = {};
    this.columns.forEach((name, index) => {
      if (name) cells[name] = this.slots[index]!.writer!.peek();
    });
    this.lastTime = cells.timestamp;
    this.tables.add(cells, line);
  }

  markIncomplete(): void {
    this.tables.markIncomplete();
  }

  looksCut(): boolean {
    return hasFewerDigits(this.slots.at(-1)!.writer?.peek(), this.lastTime);
  }

  finish(): TableData[] {
    return this.tables.finish();
  }
}
