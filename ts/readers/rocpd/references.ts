import type { ProblemKind } from "../../model/problem.js";
import { showCell } from "../../support/wording.js";
import { type Cell, KnownText } from "./pages/cell.js";
import { REFERENCES, TABLE_NAMES, type TableName } from "./schema.js";
import type { Store } from "./store.js";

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

/** Notes the first fault of each row. */
function checkTable(store: Store, name: TableName, guid: string | undefined, isRocprofv3: boolean): void {
  const table = store.table(name)!;
  const references = referencesOf(store, name, isRocprofv3).map(([column, target]) => ({
    column: table.column(column)!,
    target: store.table(target)!,
    label: store.label(target),
    ...store.table(target)!.certainIds(),
    /** Most rows repeat most ids of the row above. */
    lastFound: Number.NaN,
  }));
  const isRecord = isRocprofv3 && [...RECORD_TABLES, "region", "sample"].includes(name);
  const required = NEVER_NULL.flatMap((column) => (isRecord && table.column(column)) || []);
  const guidColumn = isRocprofv3 && guid !== undefined ? table.column("guid") : undefined;
  const ownGuid = new KnownText(guid ?? "");
  const note = (row: Cell, kind: ProblemKind, message: string) => {
    store.reading.problems.add(kind, message, store.place(name, { id: row.value(table.column("id")!) }));
    store.broken.add(name);
  };

  table.forEachRow((row) => {
    for (let index = 0; index < references.length; index++) {
      const reference = references[index]!;
      const id = row.value(reference.column);
      if (id === null) continue;
      const isSafe = typeof id === "number" && Number.isInteger(id);
      if (isSafe && (id === reference.lastFound || (id >= reference.first && id <= reference.last))) continue;
      if (!reference.target.find(id)) {
        const fault = `which is the id of no row in ${reference.label}`;
        return note(row, "broken-reference", `${reference.column.name} is ${showCell(id)}, ${fault}`);
      }
      if (isSafe) reference.lastFound = id;
    }
    for (let index = 0; index < required.length; index++)
      if (row.isNull(required[index]!)) return note(row, "missing-field", `${required[index]!.name} is NULL`);
    if (!guidColumn || row.holds(guidColumn, ownGuid) || row.isNull(guidColumn)) return;
    note(
      row,
      "broken-reference",
      `guid is ${showCell(row.value(guidColumn))}, which is not that of its process`,
    );
  });
}

/** Notes each id that names no row. The database's views join on these, so they silently drop such a record. */
export function checkReferences(store: Store, guid: string | undefined, isRocprofv3: boolean): void {
  for (const table of TABLE_NAMES) if (store.has(table)) checkTable(store, table, guid, isRocprofv3);
  // Every record takes its kind from its event, and a sample its thread from its track.
  if (store.broken.has("track")) store.broken.add("sample");
  if (store.broken.has("event"))
    for (const table of [...RECORD_TABLES, "region" as const]) store.broken.add(table);
}
