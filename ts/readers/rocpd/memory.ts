import type { TableData } from "../../model/table.js";
import { parseInteger } from "../csv/cells.js";
import { EVENT_COLUMNS, EVENT_IDS } from "./calls.js";
import { asUnsigned, extdataOf, type Mapping, RowCopier } from "./cells.js";
import type { Owner } from "./owner.js";
import type { SqlValue } from "./pages/declaration.js";
import type { SqlRow, Store } from "./store.js";

const OWN: Mapping = { start: "start", end: "end", size: "bytes", stream_id: "stream" };

/** The SDK's name for each `level` and `type`. */
const OPERATIONS = new Map([
  ["REAL ALLOC", "MEMORY_ALLOCATION_ALLOCATE"],
  ["REAL FREE", "MEMORY_ALLOCATION_FREE"],
  ["VIRTUAL ALLOC", "MEMORY_ALLOCATION_VMEM_ALLOCATE"],
  ["VIRTUAL FREE", "MEMORY_ALLOCATION_VMEM_FREE"],
  ["SCRATCH ALLOC", "SCRATCH_MEMORY_ALLOC"],
  ["SCRATCH FREE", "SCRATCH_MEMORY_FREE"],
  ["SCRATCH RECLAIM", "SCRATCH_MEMORY_ASYNC_RECLAIM"],
]);

/** The kind, process and thread of a kernel, copy or allocation. */
function originOf(store: Store, owner: Owner, row: SqlRow) {
  const kind = owner.isRocprofv3 ? store.string(row.event_category_id) : undefined;
  return { kind, pid: owner.pid, thread: owner.thread(row.tid) };
}

export function readCopies(store: Store, owner: Owner): TableData {
  const copier = new RowCopier(store, "memory_copy", store.builder("memory_copy", "memory_copy"), {
    ...OWN,
    ...EVENT_IDS,
  });
  const columns = [...Object.keys(OWN), "tid", "name_id", "src_agent_id", "dst_agent_id"];
  for (const row of store.rows("memory_copy", columns, EVENT_COLUMNS)) {
    copier.copy(row);
    const cells = {
      operation: store.string(row.name_id),
      src_agent_label: owner.agentLabel(row.src_agent_id),
      dst_agent_label: owner.agentLabel(row.dst_agent_id),
    };
    copier.builder.addRow(Object.assign(cells, originOf(store, owner, row)), Number(row.id));
  }
  return copier.finish();
}

/** `memory_allocation` and `scratch_memory`, which share a table. */
export function readAllocations(store: Store, owner: Owner): TableData[] {
  const table = "memory_allocate";
  const mapping: Mapping = { ...OWN, ...EVENT_IDS, event_parent_stack_id: "ancestor_id" };
  const allocations = new RowCopier(store, table, store.builder("memory_allocation", table), mapping);
  const scratch = new RowCopier(store, table, store.builder("scratch_memory", table), {
    ...mapping,
    queue_id: "queue",
  });
  const agentsOfQueues = new Map<SqlValue | undefined, string | undefined>();
  const columns = [...Object.keys(OWN), "tid", "agent_id", "type", "level", "address", "queue_id", "extdata"];
  for (const row of store.rows(table, columns, EVENT_COLUMNS)) {
    const operation = OPERATIONS.get(`${row.level} ${row.type}`);
    if (!operation) {
      store.reading.noteUnchecked(`allocations of type ${row.type} and level ${row.level}`);
      continue;
    }
    const copier = row.level === "SCRATCH" ? scratch : allocations;
    const { builder } = copier;
    let agent = owner.agentLabel(row.agent_id);
    copier.copy(row);
    if (copier === allocations) {
      const address = asUnsigned(row.address);
      builder
        .writer("address")
        .set(address === undefined ? undefined : `0x${address.toString(16).padStart(16, "0")}`);
    } else {
      builder.writer("flags").set(parseInteger(String(extdataOf(store, table, row).flags)));
      // Only an allocation is stored with its agent, and a reclaim is of an earlier one on the same queue.
      if (row.type === "ALLOC") agentsOfQueues.set(row.queue_id, agent);
      if (row.type === "RECLAIM") agent ??= agentsOfQueues.get(row.queue_id);
      if (row.type === "RECLAIM" && !agent) builder.complete = false;
    }
    builder.addRow(
      Object.assign(originOf(store, owner, row), { operation, agent_label: agent }),
      Number(row.id),
    );
  }
  return [allocations.finish(), scratch.finish()];
}
