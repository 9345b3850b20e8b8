import { traitsOf } from "../model/format.js";
import { idOrder } from "../model/id-order.js";
import { laterPasses } from "../model/replay.js";
import { indexOf } from "../model/row-index.js";
import type { Table } from "../model/table.js";
import { hasTimes, type RowTest } from "./launches.js";
import type { UsableRecords } from "./usable-records.js";

/** The tables with each launch once. A run that only collected counters has its launches in those records. */
export function dispatchTables(records: UsableRecords): Table[] {
  for (const accepts of [hasTimes, undefined]) {
    for (const domain of ["kernel_dispatch", "counter_collection"] as const) {
      const tables = records.tables(domain, accepts);
      if (tables.length > 0) return tables;
    }
  }
  return [];
}

/** A launch has several records if it was run again for more counters, or if its file was sorted by counter. */
function repeatsIn(table: Table, records: UsableRecords): RowTest | undefined {
  const ids = table.column("dispatch_id");
  const { conventions, mergesProcesses } = traitsOf(table.file);
  if (!ids || conventions !== "sdk" || mergesProcesses || idOrder(ids).isUnique) return undefined;
  if (!hasCounters(records)) {
    // Without counters to explain it, a shared id is not enough.
    const later = laterPasses(table);
    return (row) => later.has(row);
  }
  const [index, probe] = [indexOf(ids), [ids]];
  return (row) => ids.get(row) !== undefined && index.first(probe, row) !== row;
}

export function hasCounters({ profile }: UsableRecords): boolean {
  return profile.tables("counter_value", "slice_counter").length > 0;
}

/** The rows that count, of one of the `dispatchTables`. Undefined if all do. */
export function keptLaunches(table: Table, records: UsableRecords): RowTest | undefined {
  const [isKept, isRepeat] = [records.kept(table), repeatsIn(table, records)];
  return isRepeat ? (row) => !isRepeat(row) && (!isKept || isKept(row)) : isKept;
}

/** Which pass of its run the nth of the `dispatchTables` is. Only rocprof v1 and v2 files have a table for each pass. */
export function passIndexOf(table: Table, index: number): number {
  return traitsOf(table.file).conventions === "legacy" ? index : 0;
}
