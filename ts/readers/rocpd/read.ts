import { statSync } from "node:fs";
import { storedColumn, type TableData } from "../../model/table.js";
import { list, quote } from "../../support/wording.js";
import { dropRowNumbers } from "../database-quirks.js";
import { addCounterNames, addSymbolColumns, findTable, settingOf } from "../lookups.js";
import type { Reading } from "../reader.js";
import { readCalls } from "./calls.js";
import { readCodeObjects, readCounters, readSymbols } from "./definitions.js";
import { readDispatches } from "./dispatches.js";
import { readAllocations, readCopies } from "./memory.js";
import { openTables } from "./open.js";
import { Owner } from "./owner.js";
import type { SqlTable } from "./pages/tables.js";
import { checkReferences } from "./references.js";
import { ESSENTIAL_COLUMNS, NEWER_COLUMNS, TABLE_NAMES, TABLES, type TableName } from "./schema.js";
import { Store, type TableSet } from "./store.js";

const SCHEMA_VERSION = 3;

/** Two tables name a set by their suffix, so that the loss of one does not hide it. */
const ANCHOR = /^rocpd_(?:info_process|kernel_dispatch)(|_[\da-f_-]{8,}|_\d+)$/i;

function findSets(tables: ReadonlyMap<string, SqlTable>, reading: Reading): TableSet[] {
  const names = [...tables.keys()].filter((name) => !/^sqlite/i.test(name));
  const suffixes = new Set(
    names.flatMap((name) => ANCHOR.exec(name)?.[1] ?? /^rocpd_info_process(_.*)$/.exec(name)?.[1] ?? []),
  );
  const unknown = new Set(names);
  const sets = [...suffixes].map((suffix): TableSet => {
    const own: TableSet["tables"] = new Map();
    for (const table of TABLE_NAMES.filter((name) => unknown.delete(`rocpd_${name}${suffix}`)))
      own.set(table, tables.get(`rocpd_${table}${suffix}`)!);
    return { suffix, tables: own, guid: undefined, isMerged: suffixes.size > 1 };
  });
  for (const name of sets.length > 0 ? unknown : []) {
    const suffix = [...suffixes].find((ending) => name.endsWith(ending)) ?? "";
    if (tables.get(name)!.tree.rows > 0)
      reading.noteUnchecked(`table ${name.slice(0, name.length - suffix.length)}`);
  }
  return sets;
}

/** A merge may also pour several processes into one set of tables. */
function splitByGuid(store: Store): Store[] {
  const guids = new Set(Array.from(store.rows("info_process", ["guid"]), ({ guid }) => String(guid)));
  return guids.size < 2
    ? [store]
    : [...guids].map((guid) => new Store({ ...store.set, guid }, store.reading));
}

function unknownVersion(store: Store): string | undefined {
  const version = [...store.rows("metadata", ["tag", "value"])].find(
    ({ tag }) => tag === "schema_version",
  )?.value;
  const major = Number.parseInt(String(version), 10);
  return Number.isNaN(major) || major === SCHEMA_VERSION ? undefined : String(version);
}

function checkTable(store: Store, table: TableName): void {
  const { reading } = store;
  const columns = store.set.tables.get(table)?.declaration.columns.map(({ name }) => name);
  const lacking = TABLES[table].filter(
    (name) => ESSENTIAL_COLUMNS.includes(name) && !columns?.includes(name),
  );
  if (lacking.length > 0 && table !== "metadata") {
    reading.problems.add(
      "missing-section",
      columns ? `the table lacks ${list(lacking)}` : "the table is missing",
      store.place(table),
    );
    store.broken.add(table);
  }
  for (const name of columns ?? []) {
    if (!TABLES[table].includes(name) && !NEWER_COLUMNS.includes(name))
      reading.noteUnchecked(`rocpd_${table}: column ${name}`);
  }
}

function readProcess(store: Store): TableData[] {
  for (const table of TABLE_NAMES) checkTable(store, table);
  const owner = new Owner(store);
  checkReferences(store, owner.guid, owner.isRocprofv3);
  const tables = [
    ...owner.tables(),
    readCodeObjects(store, owner),
    readSymbols(store, owner),
    ...readCalls(store, owner),
  ];
  tables.push(...readDispatches(store, owner, settingOf(tables, "kernel_rename") === "true"));
  tables.push(readCopies(store, owner), ...readAllocations(store, owner));
  const collected = storedColumn(findTable(tables, "counter_value")!, "counter_id")?.distinct();
  tables.push(readCounters(store, owner, collected ?? new Set()));
  for (const table of tables) {
    if (table.domain === "kernel_dispatch" || table.domain === "counter_collection")
      addSymbolColumns(table, tables);
    if (table.domain === "counter_value" || table.domain === "counter_instance")
      addCounterNames(table, tables);
    if (!owner.isRocprofv3) dropRowNumbers(table);
  }
  return tables;
}

export function readRocpd(reading: Reading): Promise<TableData[][]> {
  return openTables(reading.input.path, (tables) => {
    const stores = findSets(tables, reading).flatMap((set) => splitByGuid(new Store(set, reading)));
    const version = stores.map(unknownVersion).find(Boolean);
    if (stores.length === 0 || version) {
      const why = version
        ? `its schema is ${quote(version)}, and only schema ${SCHEMA_VERSION} is known`
        : "it is an SQLite database, but not rocpd";
      reading.problems.add("foreign", `${reading.input.name} was not read: ${why}`, {});
      return [];
    }
    const processes = stores.map(readProcess);
    reading.onProgress(statSync(reading.input.path).size);
    return processes;
  });
}
