import type { Domain } from "../model/domains/index.js";
import type { Profile } from "../model/profile.js";
import type { RunReport } from "../model/report.js";
import type { Table } from "../model/table.js";
import { rowNumbers } from "../model/table.js";
import { sum } from "../support/statistics.js";
import type { FaultyRecords } from "./faulty-records.js";
import { type RowTest, UNNAMED } from "./launches.js";

/** Which rows of a table the user asked for; undefined if the table cannot tell. */
export type Selector = (profile: Profile, table: Table) => RowTest | undefined;

/** A row of a statistics table. */
export interface Statistic {
  name: string;
  calls: number;
  total: number;
  min: number | undefined;
  max: number | undefined;
  stddev: number | undefined;
}

/** What `rocpd summary` calls its tables. */
const TITLES = new Map<string, string>([
  ["KERNELS", "kernel_dispatch"],
  ["MEMORY_COPIES", "memory_copy"],
  ["HIP", "hip_api"],
  ["HSA", "hsa_api"],
]);

const numberOf = (cell: unknown) => (cell === undefined ? undefined : Number(cell));

/** The records of a checked run that count: those that were selected, and that no rule found wrong. */
export class UsableRecords {
  private readonly tests = new Map<Table, RowTest | undefined>();
  private readonly used = new Set<Table>();

  constructor(
    readonly profile: Profile,
    private readonly report: RunReport,
    private readonly faulty: FaultyRecords,
    private readonly selector?: Selector,
  ) {}

  /** How many records of the tables that were used are wrong. */
  get leftOut(): number {
    return sum(Array.from(this.used, (table) => sum(this.faultsOf(table) ?? [])));
  }

  /** Each record once, from the richest format that is whole and can be selected from. */
  tables(domain: Domain, accepts: (table: Table) => boolean = () => true): Table[] {
    const isUsable = (table: Table) => accepts(table) && (!this.selector || Boolean(this.selection(table)));
    const isWhole = (table: Table) => table.complete && !table.file.problems.damaged && isUsable(table);
    const whole = this.profile.preferred(domain, isWhole);
    return whole.length > 0 ? whole : this.profile.preferred(domain, isUsable);
  }

  /** Undefined if every row counts. */
  kept(table: Table): RowTest | undefined {
    this.used.add(table);
    const [faults, isSelected] = [this.faultsOf(table), this.selection(table)];
    return faults ? (row) => !faults[row] && (!isSelected || isSelected(row)) : isSelected;
  }

  /** What the run's statistics say of a domain. They sum up all records, so none can be selected from them. */
  statistics(domain: Domain): Statistic[] {
    if (this.selector) return [];
    const domainsOf = (one: Table) =>
      one.column("domain") ?? one.column("group")?.map((title) => TITLES.get(title));
    const table = this.profile.tables("statistic").find((one) => domainsOf(one)?.distinct().has(domain));
    const domains = table && domainsOf(table);
    const isKept = table && this.kept(table);
    return rowNumbers(table)
      .filter((row) => domains!.get(row) === domain && (!isKept || isKept(row)))
      .map((row) => ({
        name: table!.cell("name", row) ?? UNNAMED,
        calls: Number(table!.cell("calls", row) ?? 0),
        total: Number(table!.cell("total", row) ?? 0),
        min: numberOf(table!.cell("min", row)),
        max: numberOf(table!.cell("max", row)),
        stddev: table!.cell("stddev", row),
      }))
      .filter(({ calls, total }) => calls > 0 && total >= 0);
  }

  /** A launch whose counters are wrong still took its time. */
  private faultsOf(table: Table): Uint8Array | undefined {
    const areLaunchesWrong = this.report.aspects?.some(
      ({ aspect, verdict }) => verdict === "wrong" && aspect !== "counters",
    );
    return areLaunchesWrong || table.domain !== "counter_collection" ? this.faulty.of(table) : undefined;
  }

  private selection(table: Table): RowTest | undefined {
    // A counter value goes with its dispatch.
    if (table.column("counter") && table.parent) {
      const isSelected = this.selection(table.parent);
      return isSelected && ((row) => isSelected(table.parentRow(row)));
    }
    if (!this.tests.has(table)) this.tests.set(table, this.selector?.(this.profile, table));
    return this.tests.get(table);
  }
}
