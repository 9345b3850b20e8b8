import { showCell } from "../../support/wording.js";
import { quoteName, rowsOf } from "./database.js";
import { REFERENCES, TABLE_NAMES, type TableName } from "./schema.js";
import { quoteText, type Store } from "./store.js";

const RECORD_TABLES: readonly TableName[] = ["kernel_dispatch", "memory_copy", "memory_allocate"];

/** rocprof-sys fills these with 0 where it has none, and lists only those that it saw in use. */
const LOOSE_TARGETS: readonly TableName[] = ["info_node", "info_queue", "info_stream", "info_code_object"];

function referencesOf(store: Store, table: TableName, isRocprofv3: boolean): [string, TableName][] {
  return Object.entries(REFERENCES).filter(([column, target]) => {
    if (target === table || !store.has(table, column) || !store.has(target)) return false;
    if (!isRocprofv3)
      return !LOOSE_TARGETS.includes(target) && !table.startsWith("info_") && table !== "track";
    // The agents of records have a rule of their own, as kernel and counter ids do.
    return target !== "info_agent" || !RECORD_TABLES.includes(table);
  });
}

/** rocprofv3 fills these in for every record, although its schema does not demand them all. */
const NEVER_NULL = ["start", "end", "timestamp", "event_id", "kernel_id", "dispatch_id"];

/** Notes each id that names no row. The database's views join on these, so they silently drop such a record. */
export function checkReferences(store: Store, guid: string | undefined, isRocprofv3: boolean): void {
  for (const table of TABLE_NAMES.filter((name) => store.has(name))) {
    const checks = referencesOf(store, table, isRocprofv3).map(([column, target]) => ({
      column,
      test: `${quoteName(column)} NOT IN (SELECT id FROM ${store.source(target)}) AND ${quoteName(column)} NOT NULL`,
      fault: `which is the id of no row in ${store.label(target)}`,
    }));
    const isRecord = isRocprofv3 && [...RECORD_TABLES, "region", "sample"].includes(table);
    for (const column of NEVER_NULL.filter((name) => isRecord && store.has(table, name)))
      checks.push({ column, test: `${quoteName(column)} IS NULL`, fault: "" });
    if (isRocprofv3 && guid !== undefined && store.has(table, "guid")) {
      checks.push({
        column: "guid",
        test: `guid <> ${quoteText(guid)}`,
        fault: "which is not that of its process",
      });
    }
    if (checks.length === 0) continue;
    const failed = `CASE ${checks.map(({ test }, index) => `WHEN ${test} THEN ${index}`).join(" ")} END`;
    const columns = [...new Set(checks.map(({ column }) => quoteName(column)))];
    const sql = `SELECT id, ${columns}, ${failed} AS failed FROM ${store.source(table)} WHERE failed NOT NULL`;
    for (const row of rowsOf(store.database, sql)) {
      const { column, fault } = checks[Number(row.failed)]!;
      const [problems, place] = [store.reading.problems, store.place(table, row)];
      if (row[column] === null) problems.add("missing-field", `${column} is NULL`, place);
      else problems.add("broken-reference", `${column} is ${showCell(row[column])}, ${fault}`, place);
      store.broken.add(table);
    }
  }
  // Every record takes its kind from its event, and a sample its thread from its track.
  if (store.broken.has("track")) store.broken.add("sample");
  if (store.broken.has("event"))
    for (const table of [...RECORD_TABLES, "region" as const]) store.broken.add(table);
}
