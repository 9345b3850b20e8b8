import type { Cell } from "../../model/column.js";
import type { ColumnWriter } from "../../model/column-writer.js";
import type { ColumnName, Domain } from "../../model/domains/index.js";
import { type Int, low32, subtract } from "../../model/int.js";
import type { TableData } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";
import { parseInteger } from "../csv/cells.js";
import type { Reading } from "../reader.js";
import type { Annotations } from "./annotations.js";
import type { TraceEvent } from "./event.js";

/** A record whose slice has begun, taken out of the open row because another began before it ended. */
export interface Suspended {
  offset: number;
  cells: [ColumnName, Cell | undefined][];
  counters: (string | number)[];
}

/** The slices of one of rocprofv3's categories. The slice that has begun is the table's open row. */
export class RecordTable {
  private readonly builder: TableBuilder;
  private readonly counters = new TableBuilder("slice_counter", { by: "parent" }, "kernel_dispatch");
  /** Names and values, in turn, of the open row's counters. */
  private openCounters: (string | number)[] = [];
  private offset = 0;
  private readonly columns;
  /** By position: slices repeat their annotations in one order, so the last slice's lookups serve again. */
  private readonly seenNames: string[] = [];
  private readonly intWriters: (ColumnWriter | undefined)[] = [];
  private readonly textWriters: (ColumnWriter | undefined)[] = [];

  constructor(
    readonly domain: Domain,
    private readonly annotations: Annotations,
    private readonly reading: Reading,
  ) {
    const builder = new TableBuilder(domain, { by: "offset" });
    this.builder = builder;
    this.columns = {
      name: builder.writer(domain === "kernel_dispatch" ? "symbol_name" : "name"),
      track: builder.writer("track"),
      start: builder.writer("start"),
      end: builder.writer("end"),
      correlation: builder.writer("correlation_id"),
      flow: builder.writer("flow_key"),
      annotatedStart: builder.writer("annotated_start"),
      annotatedEnd: builder.writer("annotated_end"),
      annotatedDuration: builder.writer("annotated_duration"),
    };
  }

  begin(event: TraceEvent): void {
    const { columns } = this;
    this.offset = event.offset;
    columns.name.set(event.name);
    columns.track.set(event.track?.label);
    columns.start.setInt(event.timestamp);
    for (let index = 0; index < event.annotations; index++) {
      const name = event.names[index]!;
      const value = event.values[index];
      if (name !== this.seenNames[index]) this.lookUp(name, index, event);
      const writer = (typeof value === "string" ? this.textWriters : this.intWriters)[index];
      if (event.isDouble[index]) this.addCounter(name, value as number);
      else if (writer?.type !== "int") writer?.set(value);
      else if (typeof value === "number") writer.setSmall(value);
      else writer.set(typeof value === "string" ? parseInteger(value) : value);
    }
    const correlation = columns.correlation.peek() as Int | undefined;
    if (event.hasFlow && correlation !== undefined) {
      columns.flow.setSmall(
        (event.flowLow ^ low32(correlation) ^ Math.imul(event.flowHigh, 0x9e3779b1)) >>> 0,
      );
    }
  }

  /** Without a time, the slice never ended, and its annotation stands in. */
  end(time: Int | undefined): void {
    const { start, end, annotatedStart, annotatedEnd, annotatedDuration } = this.columns;
    const begun = start.peekSmall();
    if (typeof time === "number" && time >= begun) {
      end.setSmall(time);
      if (annotatedStart.peekSmall() === begun) annotatedStart.setSmall(Number.NaN);
      if (annotatedEnd.peekSmall() === time) annotatedEnd.setSmall(Number.NaN);
      if (annotatedDuration.peekSmall() === time - begun) annotatedDuration.setSmall(Number.NaN);
    } else {
      this.endAtAnyTime(time);
    }
    if (this.openCounters.length > 0) this.keepCounters();
    this.builder.endRow(this.offset);
  }

  /** As `end`, also for times above 2^53, backwards or missing. */
  private endAtAnyTime(time: Int | undefined): void {
    const { start, end, annotatedStart, annotatedEnd, annotatedDuration } = this.columns;
    const begun = start.peek() as Int;
    const ended = time ?? (annotatedEnd.peek() as Int | undefined);
    end.set(ended);
    // The writer subtracts in 64 bits without a sign.
    const duration = subtract(ended ?? begun, begun);
    const annotated = annotatedDuration.peek();
    if (annotated === (duration < 0 ? BigInt.asUintN(64, BigInt(duration)) : duration))
      annotatedDuration.set(undefined);
    if (annotatedStart.peek() === begun) annotatedStart.set(undefined);
    if (annotatedEnd.peek() === ended) annotatedEnd.set(undefined);
  }

  suspend(): Suspended {
    const suspended = { offset: this.offset, cells: this.builder.takeRow(), counters: this.openCounters };
    this.openCounters = [];
    return suspended;
  }

  resume({ offset, cells, counters }: Suspended): void {
    this.offset = offset;
    this.openCounters = counters;
    for (const [name, cell] of cells) this.builder.writer(name).set(cell);
  }

  finish(): TableData[] {
    return [this.builder.finish(), ...(this.counters.length > 0 ? [this.counters.finish()] : [])];
  }

  private addCounter(name: string, value: number): void {
    if (this.domain === "kernel_dispatch") this.openCounters.push(name, value);
  }

  private keepCounters(): void {
    const { counters, openCounters } = this;
    const [names, values] = [counters.writer("counter"), counters.writer("value")];
    for (let index = 0; index < openCounters.length; index += 2) {
      names.set(openCounters[index]);
      values.set(openCounters[index + 1]);
      counters.endRow(0, this.builder.length);
    }
    openCounters.length = 0;
  }

  private lookUp(name: string, index: number, { names, isDouble }: TraceEvent): void {
    // A call's arguments follow its own annotations, and one may be called `kind` too.
    const isOwn = Object.hasOwn(this.annotations, name) && names.indexOf(name) === index;
    const target = isOwn ? this.annotations[name] : undefined;
    const columns = typeof target === "string" ? { int: target, text: target } : target;
    this.seenNames[index] = name;
    this.intWriters[index] = columns && this.builder.writer(columns.int);
    this.textWriters[index] = columns && this.builder.writer(columns.text);
    if (!target && !isDouble[index]) this.reading.noteUnchecked(`${this.domain}: annotation ${name}`);
  }
}
