import { SEE_BIG } from "../../model/chunk.js";
import type { Cell } from "../../model/column.js";
import type { ColumnWriter } from "../../model/column-writer.js";
import { API_DOMAINS, type ColumnName, type Domain } from "../../model/domains/index.js";
import { domainOfKind } from "../../model/kinds.js";
import type { TableData } from "../../model/table.js";
import { TableBuilder } from "../../model/table-builder.js";
import type { Reading } from "../reader.js";
import { parseInteger } from "./cells.js";
import type { RowSink, Slot } from "./rows.js";

/** The table column of each column of the file. */
export type Columns = readonly (ColumnName | undefined)[];

const PRECISIONS: Partial<Record<ColumnName, ColumnName>> = {
  mean: "mean_precision",
  percentage: "percentage_precision",
  stddev: "stddev_precision",
};

/** Each row of the file is a row of one table. */
export class TableSink implements RowSink {
  readonly slots: Slot[];
  readonly freeText: number;
  protected readonly builder: TableBuilder;

  constructor(
    readonly domain: Domain,
    readonly columns: Columns,
  ) {
    this.builder = new TableBuilder(domain, { by: "line" });
    this.freeText = domain === "agent" ? -1 : columns.indexOf("name");
    this.slots = columns.map((name) => {
      const precision = name && PRECISIONS[name];
      return {
        writer: name && this.builder.writer(name),
        id: name === "name" && columns.includes("kernel_id") ? this.builder.writer("kernel_id") : undefined,
        precision: precision && this.builder.writer(precision),
      };
    });
  }

  keep(line: number): void {
    this.builder.endRow(line);
  }

  /** Whether two neighbouring rows may go to different sinks, of which this one then appends the other. */
  mayCutBetween(_above: readonly string[], _below: readonly string[]): boolean {
    return true;
  }

  /** Takes what another sink made of the rows after this line. */
  append([table]: readonly TableData[], line: number): void {
    this.builder.append(table!, line);
  }

  markIncomplete(): void {
    this.builder.complete = false;
  }

  /** Most rows finish with their end time, and a cut one has fewer digits than the start. */
  looksCut(): boolean {
    const digits = (name: ColumnName) => String(this.builder.writer(name).peek() ?? "").length;
    return this.columns.at(-1) === "end" && digits("end") < digits("start");
  }

  finish(): TableData[] {
    return [this.builder.finish()];
  }
}

/** Each row is a counter value. Neighbouring rows that agree on their dispatch share one record of it. */
export class CounterSink extends TableSink {
  private readonly values = new TableBuilder("counter_value", { by: "line" }, "counter_collection");
  private readonly counter = this.values.writer("counter");
  private readonly dispatchWriters: ColumnWriter[] = [];
  private readonly lastDispatch = this.columns.map((): Cell | undefined => undefined);
  /** The same as its writers store it, which is quicker to compare. */
  private readonly lastStored = new Float64Array(this.columns.length).fill(Number.NaN);
  /** By a counter's code, the last record that had it: a repeat starts a new record. */
  private readonly lastRecordOf: number[] = [];
  readonly leading: number;
  private readonly leadingWriters: number;

  constructor(columns: Columns) {
    super("counter_collection", columns);
    columns.forEach((name, index) => {
      if (name === "counter" || name === "value") this.slots[index] = { writer: this.values.writer(name) };
      else if (name) this.dispatchWriters.push(this.builder.writer(name));
    });
    this.leading = Math.max(
      0,
      columns.findIndex((name) => name === "counter" || name === "value"),
    );
    this.leadingWriters = columns.slice(0, this.leading).filter(Boolean).length;
  }

  override keep(line: number, repeatsLeading = false): void {
    const unset = repeatsLeading ? this.leadingWriters : 0;
    const { builder, dispatchWriters, lastDispatch, lastStored } = this;
    const code = this.counter.peekSmall() || 0;
    let isNew = builder.length === 0 || this.lastRecordOf[code] === builder.length;
    for (let index = unset; index < dispatchWriters.length; index++) {
      const stored = dispatchWriters[index]!.peekSmall();
      if (stored === lastStored[index] && stored !== SEE_BIG) continue;
      lastStored[index] = stored;
      const cell = dispatchWriters[index]!.peek();
      isNew ||= cell !== lastDispatch[index];
      lastDispatch[index] = cell;
    }
    if (isNew) {
      for (let index = 0; index < unset; index++) dispatchWriters[index]!.set(lastDispatch[index]);
      builder.endRow(line);
    }
    this.lastRecordOf[code] = builder.length;
    this.values.endRow(line, builder.length - 1);
  }

  override mayCutBetween(above: readonly string[], below: readonly string[]): boolean {
    const id = this.columns.indexOf("dispatch_id");
    return parseInteger(above[id] ?? "") !== parseInteger(below[id] ?? "");
  }

  override append([records, values]: readonly TableData[], line: number): void {
    this.values.append(values!, line, this.builder.length);
    this.builder.append(records!, line);
    this.lastDispatch.fill(undefined);
    this.lastStored.fill(Number.NaN);
  }

  override markIncomplete(): void {
    this.builder.complete = this.values.complete = false;
  }

  override finish(): TableData[] {
    return [this.builder.finish(), this.values.finish()];
  }
}

export function sinkOf(domain: Domain, columns: Columns): TableSink {
  return domain === "counter_collection" ? new CounterSink(columns) : new TableSink(domain, columns);
}

/** API calls in a file whose name gives no domain: each row goes where its kind says. */
export class MixedCallSink extends TableSink {
  private readonly builders = new Map<Domain, TableBuilder>();

  constructor(
    columns: Columns,
    private readonly reading: Reading,
  ) {
    super("hip_api", columns);
  }

  override keep(line: number): void {
    const kind = String(this.builder.writer("kind").peek());
    const own = domainOfKind(kind);
    const domain = own && API_DOMAINS.includes(own) ? own : "other_record";
    if (domain === "other_record") this.reading.noteUnchecked(`records of kind ${kind}`);
    if (!this.builders.has(domain)) this.builders.set(domain, new TableBuilder(domain, { by: "line" }));
    const builder = this.builders.get(domain)!;
    for (const name of this.columns) if (name) builder.writer(name).set(this.builder.writer(name).peek());
    builder.endRow(line);
  }

  override mayCutBetween(): boolean {
    return false;
  }

  override finish(): TableData[] {
    return [...this.builders.values()].map((builder) => ({
      ...builder.finish(),
      complete: this.builder.complete,
    }));
  }
}
