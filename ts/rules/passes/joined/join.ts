import type { ColumnName } from "../../../model/domains/index.js";
import { traitsOf } from "../../../model/format.js";
import { LAUNCH_COLUMNS } from "../../../model/passes/lineup.js";
import { repeatedCounter } from "../../../model/passes/merged-table.js";
import { areAlike, type Pairing, pair } from "../../../model/passes/pairing.js";
import type { CounterColumn, Pass } from "../../../model/passes/pass.js";
import { REPEATED_COLUMNS, rarest } from "../../../model/passes/rarest.js";
import { NO_ROW } from "../../../model/row-index.js";
import { groupBy } from "../../../support/group-by.js";
import { sumOf } from "../../../support/statistics.js";
import { listFew, showCell } from "../../../support/wording.js";
import type { RuleContext } from "../../rule.js";
import { MAX_NAMED_PASSES, placeOfGap } from "../shared/differences.js";

/** The tool pairs the nth launch of a kernel and grid with the nth, and keeps what every pass has. */
const JOIN_KEY: readonly ColumnName[] = ["name", "grid_size"];

/** With `--join-type kernel`, whatever their grids. */
const KERNEL_KEY: readonly ColumnName[] = ["name"];

/** It takes these from whichever pass it reads first. */
const COPIED: readonly ColumnName[] = [
  "dispatch_id",
  "agent",
  "correlation_id",
  ...LAUNCH_COLUMNS.filter((name) => name !== "wave_size"),
];

/** pandas reads decimals inexactly, and takes the mean of times as doubles. Both err in the last few bits. */
const LAST_BITS = 2 ** -48;

interface Source extends Pairing {
  pass: Pass;
}

function isSameValue(a: number | undefined, b: number | undefined): boolean {
  if (a === undefined || b === undefined) return a === b;
  return Object.is(a, b) || Math.abs(a - b) <= Math.abs(a) * LAST_BITS;
}

/** The key that explains more of the joined values. The two differ only if the passes launch in another order. */
function keyOf(joined: Pass, passes: readonly Pass[]): readonly ColumnName[] {
  const reordered = passes.filter((pass) => !areAlike(joined, pass, JOIN_KEY));
  const agreement = (key: readonly ColumnName[]) =>
    sumOf(reordered, (pass) => {
      const { of } = pair(joined, pass, key);
      let same = 0;
      for (const name of [...pass.counters].filter((name) => joined.counters.has(name))) {
        const [copy, own] = [joined.counter(name).values, pass.counter(name).values];
        for (let row = 0; row < joined.length; row++)
          if (of(row) !== NO_ROW && isSameValue(copy.get(row), own.get(of(row)))) same++;
      }
      return same;
    });
  return agreement(KERNEL_KEY) > agreement(JOIN_KEY) ? KERNEL_KEY : JOIN_KEY;
}

const namesOf = (sources: readonly Source[]) =>
  listFew(
    sources.map(({ pass }) => pass.name),
    MAX_NAMED_PASSES,
  );

/** A joined table, and those of its passes that are still there. */
export class Join {
  private readonly key: readonly ColumnName[];
  private readonly sources: Source[];
  /** By counter, the columns that hold it: one for each pass that had it. */
  private readonly columns: Map<string, string[]>;
  /** Every pass is there, so that each cell must come from one of them. */
  private readonly isWhole: boolean;
  /** The passes that the join may have read first. */
  private readonly leaders: Source[];

  constructor(
    private readonly context: RuleContext,
    private readonly joined: Pass,
    passes: readonly Pass[],
  ) {
    this.key = keyOf(joined, passes);
    this.sources = passes.map((pass) => ({ pass, ...pair(joined, pass, this.key) }));
    const collected = passes.flatMap(({ counters }) => [...counters]);
    const known = new Set(collected);
    const counterOf = (column: string) =>
      known.has(column) ? column : (repeatedCounter(column, joined) ?? column);
    const byCounter = groupBy([...joined.counters], counterOf);
    this.columns = new Map(byCounter.map((columns) => [counterOf(columns[0]!), columns]));
    this.isWhole =
      collected.length >= joined.counters.size && [...this.columns.keys()].every((name) => known.has(name));
    // Its columns begin with the counters of that pass, unless someone has sorted them.
    const order = [...joined.counters];
    const leading = this.sources.filter(
      ({ pass }) => pass.counters.size > 0 && [...pass.counters].every((name, at) => order[at] === name),
    );
    this.leaders = leading.length > 0 ? leading : this.sources;
  }

  check(): void {
    const { context, joined, sources } = this;
    context.examine(joined.length);
    for (let row = 0; row < joined.length; row++) {
      if (!this.checkKernel(row) || !this.isWhole) continue;
      this.checkCopied(row);
      this.checkRepeated(row);
      this.checkMeanTimes(row);
    }
    if (this.isWhole) this.checkNoneDropped();
    for (const source of sources) this.checkCounters(source);
  }

  /** Returns whether every pass has the dispatch, and as the same kernel. */
  private checkKernel(row: number): boolean {
    const { context, joined, sources } = this;
    const lacking = sources.filter(({ of }) => of(row) === NO_ROW);
    const name = joined.cell("name", row);
    const others = sources.filter(
      ({ of, pass }) => of(row) !== NO_ROW && pass.cell("name", of(row)) !== name,
    );
    // A row that could not be read is reported with its file.
    if (lacking[0]?.pass.table.complete) {
      context.report({
        message: `it is in the joined file, but not in ${namesOf(lacking)}`,
        at: [joined.subject(row), placeOfGap(lacking[0].pass, row)],
        undermines: ["kernel-counts", "counters"],
      });
    }
    if (others[0]) {
      const { pass, of } = others[0];
      context.report({
        message: `its kernel is ${showCell(pass.cell("name", of(row)))} in ${namesOf(others)}`,
        at: [joined.subject(row), pass.subject(of(row))],
        undermines: ["kernel-counts", "counters"],
      });
    }
    return lacking.length + others.length === 0;
  }

  /** Compares the cells that the join copies with those of the pass that it read first. */
  private checkCopied(row: number): void {
    const { context, joined, leaders } = this;
    for (const name of COPIED) {
      const cell = joined.cell(name, row);
      const isSource = ({ pass, of }: Source) => (pass.cell(name, of(row)) ?? cell) === cell;
      if (!joined.column(name) || leaders.some(isSource)) continue;
      const { pass, of } = leaders[0]!;
      context.report({
        message: `its ${name} is ${showCell(cell)} in the joined file, but ${pass.cell(name, of(row))} in ${pass.name}`,
        at: [joined.subject(row), pass.subject(of(row))],
      });
    }
  }

  /** Compares the cells of which the join keeps every pass's copy. */
  private checkRepeated(row: number): void {
    const { context, joined, sources } = this;
    for (const name of REPEATED_COLUMNS) {
      const cells = sources.map(({ pass, of }) => pass.cell(name, of(row)));
      const [cell, odd] = [joined.cell(name, row), rarest(cells)];
      if (cell === undefined || odd === undefined || cell === odd) continue;
      const { pass, of } = sources[cells.indexOf(odd)]!;
      context.report({
        message: `its ${name} is ${cell} in the joined file, but ${odd} in ${pass.name}`,
        at: [joined.subject(row), pass.subject(of(row))],
        // Some releases keep only the first pass's copy.
        severity: cells.includes(cell) ? "warning" : "error",
      });
    }
  }

  private checkMeanTimes(row: number): void {
    const { context, joined, sources } = this;
    const at = () => [joined.subject(row), ...sources.map(({ pass, of }) => pass.subject(of(row)))];
    // Where the passes were given the times of another, the joined file was too.
    if (traitsOf(sources[0]!.pass.table.file).borrowsTimes) return;
    for (const name of ["start", "end"] as const) {
      const time = Number(joined.cell(name, row));
      const mean =
        sources.reduce((sum, { pass, of }) => sum + Number(pass.cell(name, of(row))) - time, 0) /
        sources.length;
      if (!(Math.abs(mean) > (sources.length > 1 ? 1 + time * LAST_BITS : 0))) continue;
      const message = `its ${name} is ${Math.round(Math.abs(mean))} ns ${mean > 0 ? "before" : "after"} the mean of its passes`;
      context.report({ message, at: at(), undermines: ["durations"] });
    }
  }

  /** The join drops a dispatch that any pass lacks, so only one that all have is lost. */
  private checkNoneDropped(): void {
    const { context, joined, sources } = this;
    if (!joined.table.complete || sources.some(({ unpaired }) => unpaired.length === 0)) return;
    const { pass: first, unpaired } = sources[0]!;
    const pairings = sources.map(({ pass }) => ({ pass, ...pair(first, pass, this.key) }));
    for (const dispatch of unpaired) {
      const name = first.cell("name", dispatch);
      if (
        pairings.some(({ pass, of }) => of(dispatch) === NO_ROW || pass.cell("name", of(dispatch)) !== name)
      )
        continue;
      context.report({
        message: "it is in every pass, but not in the joined file",
        at: [first.subject(dispatch), placeOfGap(joined, dispatch)],
        undermines: ["kernel-counts"],
      });
    }
  }

  private checkCounters(source: Source): void {
    const { context, joined } = this;
    const { pass, of } = source;
    const lacking: string[] = [];
    for (const name of pass.counters) {
      const own = pass.counter(name);
      const candidates = this.columns.get(name) ?? [];
      const [best] = candidates
        .map((column) => ({ column, copy: joined.counter(column) }))
        .map(({ column, copy }) => ({ column, copy, rows: this.mismatches(copy, own, source) }))
        .sort((a, b) => a.rows.length - b.rows.length);
      if (!best) {
        lacking.push(name);
        continue;
      }
      candidates.splice(candidates.indexOf(best.column), 1);
      context.examine(joined.length);
      for (const row of best.rows) {
        const [copied, measured] = [best.copy.values.get(row), own.values.get(of(row))];
        const what = copied === undefined ? `it has no ${name}` : `is ${copied}`;
        context.report({
          message: `${what} in the joined file, but ${showCell(measured)} in ${pass.name}`,
          at: [best.copy.subject(row), own.subject(of(row))],
          counters: [name],
        });
      }
    }
    if (lacking.length === 0) return;
    context.report({
      message: `the joined file lacks ${listFew(lacking, MAX_NAMED_PASSES)} of ${pass.name}`,
      at: [joined, pass].map(({ table }) => ({ file: table.file.name })),
      counters: lacking,
    });
  }

  private mismatches(copy: CounterColumn, own: CounterColumn, { of, pass }: Source): number[] {
    const rows: number[] = [];
    const isRead = pass.table.complete && this.joined.table.complete;
    for (let row = 0; row < this.joined.length; row++) {
      if (of(row) === NO_ROW) continue;
      const [copied, measured] = [copy.values.get(row), own.values.get(of(row))];
      if (!isSameValue(copied, measured) && (isRead || (copied !== undefined && measured !== undefined)))
        rows.push(row);
    }
    return rows;
  }
}
