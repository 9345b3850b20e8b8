import type { Cell } from "../../model/column.js";
import type { ColumnWriter } from "../../model/column-writer.js";
import { type ColumnName, columnType } from "../../model/domains/index.js";
import { MULTIPLEXED } from "../../model/format.js";
import type { TableData } from "../../model/table.js";
import { showCell } from "../../support/wording.js";
import type { RowSink, Slot } from "../csv/rows.js";
import type { Columns } from "../csv/sinks.js";
import { type Reading, tooMany } from "../reader.js";
import { BLANKS, holder } from "./csv-sinks.js";
import { DispatchTables } from "./dispatch-tables.js";

/** Far more than any GPU needs for all its counters, even at one counter a pass. */
const MAX_PASSES = 4096;

type Launch = readonly (Cell | undefined)[];

/** The rows of one dispatch in one pass. Each repeats the launch, which a stretch of rows that agree holds once. */
interface Execution {
  stretches: { launch: Launch; line: number; rows: number }[];
  values: { counter: string; value: number | undefined; line: number }[];
}

class PassTables extends DispatchTables {
  /** Each counter, and the last line that gave it. */
  readonly counters = new Map<string, number>();
  lastId: Cell | undefined;
}

/**
 * rocprofiler-compute's long form: each row is one counter of one dispatch. A file may hold many passes with
 * nothing between them, so a dispatch goes to the pass that has its counters. Each pass is a process.
 */
export class LongSink implements RowSink {
  readonly slots: Slot[];
  readonly freeText: number;
  readonly leading: number;
  private readonly counter = holder("text");
  private readonly value = holder("float");
  private readonly launchColumns: { name: ColumnName; written: string; cell: ColumnWriter }[] = [];
  private readonly identity: number[];
  private readonly passes: PassTables[] = [];
  private readonly passesWith = new Map<string, PassTables[]>();
  /** The first line of each counter that has had no value so far, or 0 once it has. */
  private readonly emptySince = new Map<string, number>();
  private open: Execution | undefined;
  private isComplete = true;

  constructor(
    columns: Columns,
    names: readonly string[],
    private readonly reading: Reading,
  ) {
    this.freeText = columns.indexOf("name");
    this.slots = columns.map((name, index) => {
      if (name === "counter") return { writer: this.counter };
      if (name === "value") return { writer: this.value, blanks: BLANKS };
      if (!name) return { writer: undefined };
      const cell = holder(columnType(name));
      this.launchColumns.push({ name, written: names[index]!, cell });
      return { writer: cell, blanks: name === "dispatch_id" ? [] : BLANKS };
    });
    const firstOwn = columns.findIndex((name) => name === "counter" || name === "value");
    this.leading = columns.slice(firstOwn).filter(Boolean).length === 2 ? firstOwn : 0;
    this.identity = ["dispatch_id", "start", "end"].map((wanted) =>
      this.launchColumns.findIndex(({ name }) => name === wanted),
    );
  }

  keep(line: number, repeatsLeading = false): void {
    if (!repeatsLeading) {
      const launch = this.launchColumns.map(({ cell }) => cell.peek());
      if (this.open && !this.isSameExecution(launch, this.open.stretches[0]!.launch)) this.close(this.open);
      this.open ??= { stretches: [], values: [] };
      const last = this.open.stretches.at(-1);
      if (!last || launch.some((cell, at) => cell !== last.launch[at]))
        this.open.stretches.push({ launch, line, rows: 0 });
    }
    const { stretches, values } = this.open!;
    stretches.at(-1)!.rows++;
    values.push({
      counter: String(this.counter.peek()),
      value: this.value.peek() as number | undefined,
      line,
    });
  }

  markIncomplete(): void {
    this.isComplete = false;
  }

  looksCut(): boolean {
    return this.value.peek() === undefined;
  }

  finish(): TableData[][] {
    if (this.open) this.close(this.open);
    if (!this.isComplete) for (const pass of this.passes) pass.markIncomplete();
    for (const [counter, line] of this.emptySince)
      if (line > 0 && this.isComplete) this.reading.problems.add("empty-counter", counter, { line });
    const ids = this.passes.flatMap(({ dispatches }) =>
      Array.from({ length: this.passes.length > 1 ? dispatches.length : 0 }, (_, row) =>
        dispatches.writer("dispatch_id").numberAt(row),
      ),
    );
    if (ids.length > 0 && new Set(ids).size === ids.length) this.reading.dialect = MULTIPLEXED;
    return this.passes.map((pass) => pass.finish());
  }

  /** Two of number, start and end suffice, so that one wrong cell makes a wrong row and not a pass of its own. */
  private isSameExecution(a: Launch, b: Launch): boolean {
    const [id, start, end] = this.identity.map((at) => a[at] === b[at]);
    return id ? start! || end! : start! && end! && Boolean(a[this.identity[1]!]);
  }

  private close({ stretches, values }: Execution): void {
    this.open = undefined;
    const launch = stretches.length === 1 ? stretches[0]!.launch : this.settle(stretches);
    const id = launch[this.identity[0]!];
    const pass = this.passOf(values, id, stretches[0]!.line);
    pass.lastId = id;
    for (const [at, { name }] of this.launchColumns.entries()) pass.dispatches.writer(name).set(launch[at]);
    pass.dispatches.endRow(stretches[0]!.line);
    // Without times, the executions of one dispatch in several passes look like one.
    const isTimed = Boolean(launch[this.identity[1]!]);
    for (const { counter, value, line } of values) {
      const last = pass.counters.get(counter);
      if (last === undefined) this.passesWith.set(counter, [...(this.passesWith.get(counter) ?? []), pass]);
      else if (isTimed && last >= stretches[0]!.line) {
        this.reading.problems.add("bad-row", `line ${last} has ${counter} of this dispatch already`, {
          line,
        });
        continue;
      }
      pass.counters.set(counter, line);
      if (value !== undefined) this.emptySince.set(counter, 0);
      else if (!this.emptySince.has(counter)) this.emptySince.set(counter, line);
      if (value !== undefined) pass.addValue(pass.codeOf(counter), value, line);
    }
  }

  /** The launch that most rows of a dispatch give. The other rows are noted. */
  private settle(stretches: Execution["stretches"]): Launch {
    const votes = new Map<string, number>();
    for (const { launch, rows } of stretches)
      votes.set(launch.join(), (votes.get(launch.join()) ?? 0) + rows);
    const usual = stretches.reduce((a, b) =>
      votes.get(b.launch.join())! > votes.get(a.launch.join())! ? b : a,
    );
    for (const { launch, line } of stretches) {
      const at = launch.findIndex((cell, index) => cell !== usual.launch[index]);
      if (at < 0) continue;
      const cells = `${showCell(launch[at])}, but ${showCell(usual.launch[at])} in line ${usual.line}`;
      this.reading.problems.add(
        "bad-row",
        `${this.launchColumns[at]!.written} is ${cells} of the same dispatch`,
        { line },
      );
    }
    return usual.launch;
  }

  /** Passes may share a few counters, and a dispatch may have lost some: more than half must be in common. */
  private passOf(values: Execution["values"], id: Cell | undefined, line: number): PassTables {
    const shared = new Map<PassTables, number>();
    for (const { counter } of values) {
      for (const pass of this.passesWith.get(counter) ?? []) shared.set(pass, (shared.get(pass) ?? 0) + 1);
    }
    const likeness = (pass: PassTables) => shared.get(pass)! / Math.max(values.length, pass.counters.size);
    const fitting = [...shared.keys()].filter(
      (pass) => pass.lastId !== id && shared.get(pass)! * 2 > Math.min(values.length, pass.counters.size),
    );
    // A pass that begins with the number that another began with is a new one, however alike they are.
    const [best] = fitting
      .filter((pass) => pass.dispatches.writer("dispatch_id").numberAt(0) !== id)
      .sort((a, b) => likeness(b) - likeness(a));
    if (best) return best;
    if (this.passes.length === MAX_PASSES) throw tooMany(MAX_PASSES, "passes", { line });
    this.passes.push(new PassTables());
    return this.passes.at(-1)!;
  }
}
