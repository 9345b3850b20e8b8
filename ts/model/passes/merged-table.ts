import { Column, computedColumn } from "../column.js";
import { columnsOf, type Domain } from "../domains/index.js";
import type { ProfileFile } from "../file.js";
import type { Location } from "../location.js";
import { NO_ROW } from "../row-index.js";
import { Table, type TableData } from "../table.js";
import type { Lineup } from "./lineup.js";
import type { CounterColumn, Pass } from "./pass.js";

/** One register that sums up whichever counter of levels its pass has. */
const ACCUMULATOR = "SQ_ACCUM_PREV_HIRES";

/** The counter of which this column is a repeat: a join numbers a name that comes again, as in `SQ_WAVES_3`. */
export function repeatedCounter(column: string, { counters }: Pass): string | undefined {
  const counter = /^(.+)[._]\d+$/.exec(column)?.[1];
  return counter !== undefined && counters.has(counter) ? counter : undefined;
}

/** A counter of the merged table, by its rows. */
export interface MergedCounter extends CounterColumn {
  /** The pass that the values are from. */
  readonly pass: Pass;
}

/** A counter of any pass, by the dispatches of the usual one. */
export function linedUpCounter(lineup: Lineup, pass: Pass, name: string): MergedCounter {
  const { values, subject } = pass.counter(name);
  const { of } = lineup.pairingWith(pass);
  return {
    pass,
    values: computedColumn(lineup.usual.length, (row) =>
      of(row) === NO_ROW ? undefined : values.get(of(row)),
    ),
    subject: (row) => subject(of(row)),
  };
}

/** A counter that several passes have is taken from the first, and from the joined ones before the others. */
function countersOf(lineup: Lineup): Map<string, MergedCounter> {
  const { passes, joined } = lineup;
  const counters = new Map<string, MergedCounter>();
  for (const pass of new Set([...passes.filter((pass) => lineup.isJoinedIn(pass)), ...joined, ...passes])) {
    const isJoin = joined.includes(pass);
    for (const name of pass.counters) {
      if (isJoin && (name === ACCUMULATOR || repeatedCounter(name, pass))) continue;
      // The name is the one under which newer releases of rocprofiler-compute ask for it.
      const merged = name === ACCUMULATOR && pass.counters.has(pass.name) ? `${pass.name}_ACCUM` : name;
      if (!counters.has(merged)) counters.set(merged, linedUpCounter(lineup, pass, name));
    }
  }
  return counters;
}

function withoutStorage(domain: Domain, length: number): TableData {
  const addressing = { by: "file" } as const;
  return { domain, length, addressing, complete: true, columns: {}, positions: undefined, parent: undefined };
}

/** A row for each dispatch of a process, with the counters of all passes. It is a view, and stores no cell. */
export class MergedTable extends Table {
  readonly sources: ReadonlyMap<string, MergedCounter>;
  /** The pass that gives a row its place, its number and its times. */
  readonly base: Pass;

  /** The passes must hold the same dispatches. */
  constructor(
    readonly lineup: Lineup,
    file: ProfileFile,
  ) {
    super(withoutStorage("merged_dispatch", lineup.usual.length), file, undefined);
    this.base = lineup.joined[0] ?? lineup.usual;
    this.sources = countersOf(lineup);
    this.counters = new Map(Array.from(this.sources, ([name, { values }]) => [name, values]));
    const { of } = lineup.pairingWith(this.base);
    for (const name of columnsOf("merged_dispatch")) {
      const column = this.base.column(name);
      if (column)
        this.attach(
          name,
          computedColumn(this.length, (row) => column.get(of(row))),
        );
    }
  }

  override locate(row: number): Location {
    const { table, row: own } = this.base.subject(this.lineup.pairingWith(this.base).of(row));
    return table.locate(own);
  }
}

class CyclingNames extends Column<string> {
  constructor(
    length: number,
    private readonly names: readonly string[],
  ) {
    super(length);
  }

  get(row: number): string | undefined {
    return this.names[row % this.names.length];
  }

  override distinct(): Set<string> {
    return new Set(this.names);
  }
}

/** The same view with a row for each dispatch and counter, as the rules on counters read a run. */
export class MergedValues extends Table {
  private readonly sources: readonly MergedCounter[];

  constructor(dispatches: MergedTable) {
    super(
      withoutStorage("counter_value", dispatches.length * dispatches.sources.size),
      dispatches.file,
      dispatches,
    );
    const { length } = this;
    this.sources = [...dispatches.sources.values()];
    for (const name of dispatches.columnNames()) {
      this.attach(
        name,
        computedColumn(length, (row) => dispatches.cell(name, this.parentRow(row))),
      );
    }
    this.attach("counter", new CyclingNames(length, [...dispatches.sources.keys()]));
    this.attach(
      "value",
      computedColumn(length, (row) => this.sourceOf(row).values.get(this.parentRow(row))),
    );
  }

  override parentRow(row: number): number {
    return Math.floor(row / this.sources.length);
  }

  override locate(row: number): Location {
    const { table, row: own } = this.sourceOf(row).subject(this.parentRow(row));
    return table.locate(own);
  }

  private sourceOf(row: number): MergedCounter {
    return this.sources[row % this.sources.length]!;
  }
}
