import { type Cell, openColumn } from "../../model/column.js";
import type { ColumnName } from "../../model/domains/index.js";
import { isFree } from "../../model/kinds.js";
import { storedColumn, type TableData } from "../../model/table.js";
import { addColumn, TableBuilder } from "../../model/table-builder.js";
import { readHead } from "../../support/head.js";
import type { KnownHeader } from "./known-header.js";
import type { RowSink } from "./rows.js";
import type { Columns } from "./sinks.js";

const lowerCase = (names: readonly string[]) => names.map((name) => name.trim().toLowerCase());

/** `rocpd convert` starts each row with its database's guid. */
export function isConverted({ names, kind }: KnownHeader, path: string): boolean {
  const lower = lowerCase(names);
  if (lower.includes("guid") || (kind.domain === "counter_collection" && lower.includes("pid"))) return true;
  // Its first scratch file has no such column, and looks as ROCm 7.0's own does.
  const agents = path.replace(/scratch_memory_trace(?=\.csv(\.gz)?$)/, "agent_info");
  return (
    agents !== path &&
    !lower.includes("allocation_size") &&
    /^\W*guid\b/i.test(readHead(agents).toString("latin1", 0, 16))
  );
}

/** The columns that the converter adds, or fills with something else than the profiler does. */
export function convertedColumns(names: readonly string[]): Record<string, ColumnName | null> {
  const capabilities = lowerCase(names).filter((name) => name.startsWith("cap_"));
  return {
    guid: "guid",
    pid: "guid",
    duration: null,
    lds_block_size: "group_segment_size",
    ...Object.fromEntries(capabilities.map((name) => [name, null])),
    // The converter that spells out the capabilities takes the hive id through a double.
    ...(capabilities.length > 0 && { hive_id: null }),
  };
}

/** What the database lacks becomes an empty cell. */
export function allowNulls(sink: RowSink, columns: Columns, { kind }: KnownHeader): void {
  sink.slots.forEach((slot, index) => {
    if (kind.domain === "agent" || columns[index] === "flags") slot.blanks = [""];
  });
}

/** A table of these rows alone. `parents` gives the new number of each row of its parent table. */
function selectRows(table: TableData, rows: readonly number[], parents?: Int32Array): TableData {
  const builder = new TableBuilder(table.domain, table.addressing, table.parent?.domain);
  const columns = (Object.keys(table.columns) as ColumnName[]).map((name) => ({
    cells: storedColumn(table, name)!,
    writer: builder.writer(name),
  }));
  const [positions, owners] = [table.positions, table.parent?.rows].map(
    (data) => data && openColumn(data, table.length),
  );
  for (const row of rows) {
    for (const { cells, writer } of columns) writer.set(cells.get(row));
    builder.endRow(positions!.get(row) as number, parents?.[owners!.get(row) as number]);
  }
  return { ...builder.finish(), complete: table.complete };
}

/** The allocation file repeats the scratch file's records, and the first converter calls them allocations. */
function withoutScratch(table: TableData): TableData {
  const [operations, addresses, sizes, ids] = (
    ["operation", "address", "bytes", "correlation_id"] as const
  ).map((name) => storedColumn(table, name));
  const isScratch = (row: number) =>
    /^(SCRATCH_.*|MEMORY_ALLOCATION_RECLAIM|)$/.test(String(operations?.get(row))) ||
    (/^0x0+$/.test(String(addresses?.get(row))) && (sizes?.get(row) !== 0 || ids?.get(row) === 0));
  const rows = [...Array(table.length).keys()].filter((row) => !isScratch(row));
  return rows.length < table.length ? selectRows(table, rows) : table;
}

/** The database's words, where the SDK has others. */
const OPERATIONS = new Map([
  ["SCRATCH_MEMORY_RECLAIM", "SCRATCH_MEMORY_ASYNC_RECLAIM"],
  ["MEMORY_ALLOCATION_ALLOC", "MEMORY_ALLOCATION_ALLOCATE"],
]);

/** Only an allocation is stored with its agent. Any other row has an empty cell, a stray quote or `Agent 0`. */
function mendAgents(table: TableData): void {
  const [labels, operations, queues] = (["agent_label", "operation", "queue"] as const).map((name) =>
    storedColumn(table, name),
  );
  const agentsOfQueues = new Map<Cell | undefined, Cell | undefined>();
  addColumn(table, "agent_label", (row) => {
    const [operation, queue] = [String(operations?.get(row)), queues?.get(row)];
    if (isFree(operation)) return undefined;
    if (!operation.endsWith("RECLAIM")) agentsOfQueues.set(queue, labels?.get(row) || undefined);
    else if (!agentsOfQueues.has(queue)) table.complete = false;
    return agentsOfQueues.get(queue);
  });
}

function normalize(raw: TableData): TableData {
  if (raw.domain !== "memory_allocation" && raw.domain !== "scratch_memory") return raw;
  const table = raw.domain === "memory_allocation" ? withoutScratch(raw) : raw;
  const operations = storedColumn(table, "operation")?.map((name) => OPERATIONS.get(name) ?? name);
  addColumn(table, "operation", (row) => operations?.get(row));
  mendAgents(table);
  return table;
}

/** The rows of each guid. A counter value has that of its record. */
function rowsByGuid(table: TableData, parent: TableData | undefined): Map<string | undefined, number[]> {
  const guids = storedColumn(parent ?? table, "guid");
  const owners = table.parent?.rows && openColumn(table.parent.rows, table.length);
  const groups = new Map<string | undefined, number[]>();
  for (let row = 0; row < table.length; row++) {
    const guid = guids?.get(owners ? (owners.get(row) as number) : row);
    if (!groups.has(guid)) groups.set(guid, []);
    groups.get(guid)!.push(row);
  }
  return groups;
}

/** The tables of each process whose database went into the file. Each keeps its `guid` column. */
export function splitConverted(raw: readonly TableData[]): TableData[][] {
  const tables = raw.map(normalize);
  if (new Set(tables.flatMap((table) => [...(storedColumn(table, "guid")?.distinct() ?? [])])).size < 2)
    return [tables];
  const processes = new Map<string | undefined, TableData[]>();
  const newRows = new Int32Array(Math.max(...tables.map(({ length }) => length)));
  for (const table of tables) {
    const parent = tables.find(({ domain }) => domain === table.parent?.domain);
    for (const [guid, rows] of rowsByGuid(table, parent)) {
      if (!parent) for (const [index, row] of rows.entries()) newRows[row] = index;
      processes.set(guid, [...(processes.get(guid) ?? []), selectRows(table, rows, parent && newRows)]);
    }
  }
  return [...processes.values()];
}
