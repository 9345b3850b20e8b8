import { differentLaunches, entriesByName, UNNAMED } from "../../engine/launches.js";
import type { UsableRecords } from "../../engine/usable-records.js";
import type { Table } from "../../model/table.js";
import { ascending } from "../../support/ascending.js";
import { RESOURCES, type Resources } from "../summary.js";
import { rounded } from "./tally.js";

/** The first that a table has. `lds_block_size` lacks what a launch adds to the kernel's own LDS. */
const COLUMNS = {
  vgprs: ["vgpr_count"],
  accumVgprs: ["accum_vgpr_count"],
  sgprs: ["sgpr_count"],
  lds: ["group_segment_size", "lds_block_size"],
  scratch: ["private_segment_size"],
} as const;

const COUNTER_DIGITS = 9;

interface CounterSum {
  total: number;
  launches: number;
  /** The row of the launch that was added last: a format may give a counter once for each XCC. */
  lastLaunch: number;
}

interface Properties {
  resources: Resources;
  /** By the counter's index. */
  sums: (CounterSum | undefined)[];
}

/** Perfetto sums the counters of all the kernels of one call, so they are a kernel's own only if it is alone. */
function hasOwnCounters({ parent }: Table): boolean {
  return parent?.column("correlation_id")?.distinct().size === parent?.length;
}

/** Gathers what does not depend on the execution: each kernel's resources, and its counters from all passes. */
export class KernelProperties {
  private readonly kernels = new Map<string, Properties>();
  private readonly counters = new Map<string, number>();

  add(records: UsableRecords, dispatches: readonly Table[]): void {
    // A trace may lack the registers that the counter records have.
    const others = dispatches[0]?.column("vgpr_count") ? [] : records.tables("counter_collection");
    for (const table of new Set([...dispatches, ...others])) this.addResources(table, records);
    const values = records.tables("counter_value");
    for (const table of values.length > 0 ? values : records.tables("slice_counter", hasOwnCounters))
      this.addCounters(table, records);
  }

  of(
    name: string,
    isUsable: (counter: string) => boolean,
  ): Resources & { counters?: Record<string, number> } {
    const { resources, sums } = this.entry(name);
    const means = [...this.counters].flatMap(([counter, index]): [string, number][] => {
      const found = sums[index];
      return found && isUsable(counter)
        ? [[counter, rounded(found.total / found.launches, COUNTER_DIGITS)]]
        : [];
    });
    means.sort(([a], [b]) => ascending(a, b));
    return { ...resources, ...(means.length > 0 && { counters: Object.fromEntries(means) }) };
  }

  private readonly entry = (name: string): Properties =>
    this.kernels.get(name) ?? this.kernels.set(name, { resources: {}, sums: [] }).get(name)!;

  private addResources(table: Table, records: UsableRecords): void {
    for (const row of differentLaunches(table, records.kept(table))) {
      const { resources } = this.entry(table.cell("name", row) ?? UNNAMED);
      for (const resource of RESOURCES) {
        const amount = COLUMNS[resource]
          .map((name) => table.column(name))
          .find(Boolean)
          ?.get(row);
        if (amount !== undefined && amount >= 0)
          resources[resource] = Math.max(resources[resource] ?? 0, Number(amount));
      }
    }
  }

  private addCounters(table: Table, records: UsableRecords): void {
    const { counters } = this;
    const indices = table
      .column("counter")
      ?.map((name) => counters.get(name) ?? counters.set(name, counters.size).get(name));
    const [values, isKept] = [table.column("value"), records.kept(table)];
    if (!indices || !values || !table.parent) return;
    const kernelAt = entriesByName(table.parent, (name) => {
      const { sums } = this.entry(name);
      for (const found of sums) if (found) found.lastLaunch = -1;
      return sums;
    });
    let launch = -1;
    let sums: Properties["sums"] = [];
    for (let row = 0; row < table.length; row++) {
      const index = indices.get(row);
      const value = values.get(row);
      if (index === undefined || !Number.isFinite(value) || (isKept && !isKept(row))) continue;
      if (launch !== table.parentRow(row)) {
        launch = table.parentRow(row);
        sums = kernelAt(launch);
      }
      sums[index] ??= { total: 0, launches: 0, lastLaunch: -1 };
      const found = sums[index]!;
      found.total += value!;
      if (found.lastLaunch !== launch) found.launches++;
      found.lastLaunch = launch;
    }
  }
}
