import { traitsOf } from "../../model/format.js";
import type { Profile, Source } from "../../model/profile.js";
import { laterPasses, replayedRecords } from "../../model/replay.js";
import { indexOf, NO_ROW, RowIndex } from "../../model/row-index.js";
import type { Table } from "../../model/table.js";
import { keyColumns } from "./join.js";

/** What ties a kernel record to its counter records, from the format that says most to the one that says least. */
const PASS_KEYS = [["dispatch_id"], ["correlation_id", "kernel_id"], ["name"]] as const;

/** A database has one kernel row for a dispatch, however many passes the counters show. */
function allowPasses(kernels: Table, done: Uint8Array, profile: Profile): void {
  const records = replayedRecords(profile);
  const names = records && PASS_KEYS.find((key) => keyColumns(kernels, key) && keyColumns(records, key));
  if (!names) return;
  const later = laterPasses(records);
  const isFirst = new Uint8Array(records.length).map((_, row) => Number(!later.has(row)));
  const [passes, probe] = [new RowIndex(keyColumns(records, names)!, isFirst), keyColumns(kernels, names)!];
  for (let row = done.indexOf(0); row >= 0; row = done.indexOf(0, row + 1)) {
    const pass = passes.first(probe, row);
    if (pass === NO_ROW) continue;
    passes.remove(pass);
    done[row] = 1;
  }
}

/** A database hangs counters on their kernel's row, so it drops those that were collected while tracing was paused. */
function allowUntraced(values: Table, done: Uint8Array, profile: Profile, database: Source): void {
  const ids = values.column("dispatch_id");
  const traced = [profile.companion(values, "kernel_dispatch"), database.table("kernel_dispatch")];
  const isTraced = profile
    .tables("kernel_dispatch")
    .some((table) => !traitsOf(table.file).makesKernelsFromCounters);
  if (!ids || !isTraced) return;
  const indexes = traced.flatMap((table) => table?.column("dispatch_id") ?? []).map(indexOf);
  for (let row = done.indexOf(0); row >= 0; row = done.indexOf(0, row + 1))
    if (indexes.every((index) => index.first([ids], row) === NO_ROW)) done[row] = 1;
}

/** Marks as done the unpaired rows for which `other` has no room, if it is a database or was converted from one. */
export function allowDatabaseLosses(table: Table, done: Uint8Array, profile: Profile, other: Source): void {
  if (!traitsOf(other.files[0]!).makesKernelsFromCounters) return;
  if (table.domain === "kernel_dispatch") allowPasses(table, done, profile);
  if (table.domain !== "counter_value") return;
  allowUntraced(table, done, profile, other);
  // The converter writes one row for all passes of a counter, which has been paired with any one of them.
  const spare = new Map<number, number>();
  const later = other.converted ? laterPasses(table) : new Map<number, number>();
  for (const first of later.values()) spare.set(first, (spare.get(first) ?? 0) + 1);
  for (let row = done.indexOf(0); row >= 0; row = done.indexOf(0, row + 1)) {
    const first = later.get(row) ?? row;
    if (!spare.get(first)) continue;
    spare.set(first, spare.get(first)! - 1);
    done[row] = 1;
  }
}
