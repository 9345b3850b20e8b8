import { type Cell, openColumn } from "../model/column.js";
import type { ColumnName, Domain } from "../model/domains/index.js";
import { storedColumn, type TableData } from "../model/table.js";
import { addColumn } from "../model/table-builder.js";

const LDS_BLOCK_BYTES = 512;

export function findTable(tables: readonly TableData[], domain: Domain): TableData | undefined {
  return tables.find((table) => table.domain === domain);
}

/** A small table as a Map from one column to another. The first row of a key wins. */
export function lookupOf(
  table: TableData | undefined,
  from: ColumnName,
  to: ColumnName,
): Map<Cell | undefined, Cell> {
  const lookup = new Map<Cell | undefined, Cell>();
  const keys = table && storedColumn(table, from);
  const values = table && storedColumn(table, to);
  if (!keys || !values) return lookup;
  for (let row = 0; row < keys.length; row++) {
    const key = keys.get(row);
    const value = values.get(row);
    if (key !== undefined && value !== undefined && !lookup.has(key)) lookup.set(key, value);
  }
  return lookup;
}

export function settingOf(tables: readonly TableData[], name: string): Cell | undefined {
  return lookupOf(findTable(tables, "setting"), "name", "text").get(name);
}

/** Gives each dispatch its symbol's names and registers, and its rename label if it has one. */
export function addSymbolColumns(dispatches: TableData, tables: readonly TableData[]): void {
  const kernelIds = storedColumn(dispatches, "kernel_id");
  if (!kernelIds) return;
  const symbols = findTable(tables, "kernel_symbol");
  for (const name of ["symbol_name", "vgpr_count", "accum_vgpr_count", "sgpr_count"] as const) {
    const lookup = lookupOf(symbols, "kernel_id", name);
    addColumn(dispatches, name, (row) => lookup.get(kernelIds.get(row)));
  }
  const staticLds = lookupOf(symbols, "kernel_id", "group_segment_size");
  addColumn(dispatches, "lds_block_size", (row) => {
    const bytes = staticLds.get(kernelIds.get(row));
    return typeof bytes === "number" ? Math.ceil(bytes / LDS_BLOCK_BYTES) * LDS_BLOCK_BYTES : undefined;
  });
  const names = lookupOf(symbols, "kernel_id", "name");
  // Later releases keep the labels even if they were not asked for, so that a conversion can still rename.
  const isRenamed = settingOf(tables, "kernel_rename") !== "false";
  const labels = lookupOf(isRenamed ? findTable(tables, "kernel_label") : undefined, "external_id", "text");
  const ownLabels = storedColumn(dispatches, "name");
  const externalIds = storedColumn(dispatches, "external_id");
  addColumn(
    dispatches,
    "name",
    (row) => ownLabels?.get(row) || labels.get(externalIds?.get(row)) || names.get(kernelIds.get(row)),
  );
}

/** JSON defines a counter once per agent, and the dispatch's own agent has the say. */
export function addCounterNames(values: TableData, tables: readonly TableData[]): void {
  const counters = findTable(tables, "counter");
  const names = lookupOf(counters, "counter_id", "name");
  const ids = storedColumn(values, "counter_id");
  const exceptions = otherNamesByAgent(counters, names);
  const records = exceptions.size > 0 ? findTable(tables, "counter_collection") : undefined;
  const agents = records && storedColumn(records, "agent_label");
  const parents = agents && values.parent?.rows && openColumn(values.parent.rows, values.length);
  addColumn(values, "counter", (row) => {
    const id = ids?.get(row);
    return (parents && exceptions.get(`${agents.get(parents.get(row) as number)} ${id}`)) ?? names.get(id);
  });
}

/** By agent and counter id, the names that are not the first that the file gives to that id. */
function otherNamesByAgent(
  counters: TableData | undefined,
  firstNames: Map<Cell | undefined, Cell>,
): Map<string, Cell | undefined> {
  const [agents, ids, names] = (["agent_label", "counter_id", "name"] as const).map(
    (name) => counters && storedColumn(counters, name),
  );
  const others = new Map<string, Cell | undefined>();
  for (let row = 0; agents && ids && names && row < ids.length; row++) {
    if (names.get(row) !== firstNames.get(ids.get(row)))
      others.set(`${agents.get(row)} ${ids.get(row)}`, names.get(row));
  }
  return others;
}
