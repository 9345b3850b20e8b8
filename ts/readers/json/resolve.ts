import { AGENT_ROLES } from "../../model/agent-label.js";
import { carriesMessage } from "../../model/kinds.js";
import { storedColumn, type TableData } from "../../model/table.js";
import { addColumn } from "../../model/table-builder.js";
import { addCounterNames, addSymbolColumns, findTable, lookupOf } from "../lookups.js";

/** By kind number: its name, and its operations' names by number. */
export type NameTable = readonly { kind: string | undefined; operations: readonly (string | undefined)[] }[];

/** A free names no agent: handle 0, or all ones in builds up to ROCm 7.0. */
const NULL_HANDLES: readonly unknown[] = [0, 2n ** 64n - 1n];

function addAgentLabels(table: TableData): void {
  for (const role of AGENT_ROLES) {
    const handles = storedColumn(table, role.id);
    if (!handles) continue;
    const named = [...handles.distinct()].filter((handle) => !NULL_HANDLES.includes(handle));
    const labels = new Map(named.map((handle) => [handle, `handle ${handle}`]));
    addColumn(table, role.label, (row) => labels.get(handles.get(row)!));
    delete table.columns[role.id];
  }
}

export function addOperationNames(table: TableData, names: NameTable): void {
  const kinds = storedColumn(table, "kind_id");
  const operations = storedColumn(table, "operation_id");
  if (!kinds || !operations) return;
  addColumn(table, "kind", (row) => names[kinds.get(row) as number]?.kind);
  addColumn(
    table,
    "operation",
    (row) => names[kinds.get(row) as number]?.operations[operations.get(row) as number],
  );
}

function addMarkerNames(markers: TableData, tables: readonly TableData[]): void {
  const messages = lookupOf(findTable(tables, "marker_message"), "correlation_id", "text");
  const operations = storedColumn(markers, "operation");
  const hasMessage = operations?.map(carriesMessage);
  const ids = storedColumn(markers, "correlation_id");
  addColumn(markers, "name", (row) =>
    hasMessage?.get(row) ? messages.get(ids?.get(row)) : operations?.get(row),
  );
}

/** Turns the numbers in a process's records into names. The lookup tables may stand anywhere in the file. */
export function resolveNames(tables: readonly TableData[], names: NameTable): void {
  for (const table of tables) addAgentLabels(table);
  for (const table of tables) {
    if (table.domain !== "operation") addOperationNames(table, names);
    if (table.domain === "marker_api") addMarkerNames(table, tables);
    if (table.domain === "kernel_dispatch" || table.domain === "counter_collection")
      addSymbolColumns(table, tables);
    if (table.domain === "counter_value" || table.domain === "counter_instance")
      addCounterNames(table, tables);
  }
}
