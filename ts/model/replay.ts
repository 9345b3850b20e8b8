import { traitsOf } from "./format.js";
import { isIncreasing } from "./id-order.js";
import type { Profile } from "./profile.js";
import { indexOf, NO_ROW } from "./row-index.js";
import type { Table } from "./table.js";

/** Kernel replay runs a dispatch once for each group of counters. Its passes agree in these. */
const LAUNCH = ["pid", "correlation_id", "kernel_id", "agent_label", "queue", "thread"] as const;

/** Whether two records with one dispatch id are different passes of it. */
export function arePasses(records: Table, a: number, b: number): boolean {
  const differ = (name: (typeof LAUNCH)[number] | "replay_pass" | "start") =>
    records.cell(name, a) !== records.cell(name, b);
  return (differ("replay_pass") || differ("start")) && !LAUNCH.some(differ);
}

function findLaterRecords(records: Table): Map<number, number> {
  const later = new Map<number, number>();
  const ids = records.column("dispatch_id");
  if (!ids || traitsOf(records.file).conventions !== "sdk" || isIncreasing(ids)) return later;
  const [index, key] = [indexOf(ids), [ids]];
  for (let row = 0; row < records.length; row++) {
    const first = index.first(key, row);
    if (first !== row && arePasses(records, first, row)) later.set(row, first);
  }
  return later;
}

function findLaterValues(values: Table, records: Table): Map<number, number> {
  const later = new Map<number, number>();
  const replayed = new Set(laterPasses(records).values());
  if (replayed.size === 0) return later;
  const index = indexOf(records.column("dispatch_id")!);
  const [firstValues, names] = [values.firstRowsBy(records), values.column("counter")];
  for (const head of replayed) {
    const seen = new Map<string | undefined, number>();
    for (let record = head; record !== NO_ROW; record = index.next(record)) {
      for (let row = firstValues[record]!; row < firstValues[record + 1]!; row++) {
        const first = seen.get(names?.get(row));
        if (first === undefined) seen.set(names?.get(row), row);
        else if (arePasses(records, values.parentRow(first), record)) later.set(row, first);
      }
    }
  }
  return later;
}

const known = new WeakMap<Table, ReadonlyMap<number, number>>();

/**
 * The rows that only repeat an earlier one in another pass, each with that earlier row: the further kernel or
 * counter records of a dispatch, and the values of a counter that several of its passes collected.
 */
export function laterPasses(table: Table): ReadonlyMap<number, number> {
  let later = known.get(table);
  if (!later) {
    const { domain, parent } = table;
    if (domain === "kernel_dispatch" || domain === "counter_collection") later = findLaterRecords(table);
    else if (parent?.domain === "counter_collection") later = findLaterValues(table, parent);
    else later = new Map();
    known.set(table, later);
  }
  return later;
}

/** The run's counter records, from the richest format in which they show a replay. */
export function replayedRecords(profile: Profile): Table | undefined {
  return profile.tables("counter_collection").find((table) => laterPasses(table).size > 0);
}
