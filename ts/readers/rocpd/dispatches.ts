import type { ColumnName } from "../../model/domains/index.js";
import type { Int } from "../../model/int.js";
import { storedColumn, type TableData } from "../../model/table.js";
import { CounterSums } from "../counter-sums.js";
import { asInt } from "../json/values.js";
import { EVENT_IDS } from "./calls.js";
import { asUnsigned, extdataOf, type Mapping, RowCopier } from "./cells.js";
import type { Owner } from "./owner.js";
import type { SqlValue } from "./pages/declaration.js";
import type { SqlRow, Store } from "./store.js";

const DISPATCH: Mapping = {
  kernel_id: "kernel_id",
  dispatch_id: "dispatch_id",
  queue_id: "queue",
  stream_id: "stream",
  start: "start",
  end: "end",
  private_segment_size: "private_segment_size",
  group_segment_size: "group_segment_size",
  workgroup_size_x: "workgroup_x",
  workgroup_size_y: "workgroup_y",
  workgroup_size_z: "workgroup_z",
  grid_size_x: "grid_x",
  grid_size_y: "grid_y",
  grid_size_z: "grid_z",
};

/** The kernel rows, and for each its id and that of its event, if there are counters to link to them. */
interface Kernels {
  table: TableData;
  ids: number[];
  rowsByEvent: Map<SqlValue | undefined, number>;
}

/** The events of the dispatches whose counters were streamed. */
function streamedEvents(store: Store): Set<SqlValue | undefined> {
  const events = new Set<SqlValue | undefined>();
  if (!store.has("pmc_event", "sample_id")) return events;
  for (const row of store.rows("pmc_event", ["event_id", "sample_id"]))
    if (row.sample_id !== null) events.add(row.event_id);
  return events;
}

function readKernels(store: Store, owner: Owner, isRenamed: boolean): Kernels {
  const table = "kernel_dispatch";
  const copier = new RowCopier(store, table, store.builder(table, table), { ...DISPATCH, ...EVENT_IDS });
  const { builder } = copier;
  const [kind, pid, thread, agent, name] = (["kind", "pid", "thread", "agent_label", "name"] as const).map(
    (column) => builder.writer(column),
  );
  const [hasValues] = store.rows("pmc_event", []);
  const streamed = owner.isRocprofv3 ? streamedEvents(store) : undefined;
  const columns = [...Object.keys(DISPATCH), "tid", "agent_id", "event_id", "region_name_id"];
  const ids: number[] = [];
  const rowsByEvent: Kernels["rowsByEvent"] = new Map();
  for (const row of store.rows(table, columns, ["category_id", "stack_id", "correlation_id"])) {
    // Without a kernel trace, such a row only stands in for the dispatch, whose times were never asked for.
    if (row.start === 0 && row.end === 0 && streamed?.has(row.event_id)) row.start = row.end = null;
    copier.copy(row);
    if (owner.isRocprofv3) kind!.set(store.string(row.event_category_id));
    pid!.set(owner.pid);
    thread!.set(owner.thread(row.tid));
    agent!.set(owner.agentLabel(row.agent_id));
    // Later releases keep the label of an external id even if kernels were not to be renamed.
    if (isRenamed || (owner.isRocprofv3 && row.event_correlation_id === 0))
      name!.set(store.string(row.region_name_id));
    if (hasValues && row.event_id != null) rowsByEvent.set(row.event_id, builder.length);
    if (hasValues) ids.push(Number(row.id));
    builder.endRow(Number(row.id));
  }
  return { table: copier.finish(), ids, rowsByEvent };
}

/** Such values are KFD events, streamed counters or samples of the system, unless their dispatch is lost. */
function noteStrayValue(store: Store, row: SqlRow): void {
  const kind = store.string(row.event_category_id);
  if (kind !== "KERNEL_DISPATCH" || row.sample_id != null) {
    store.reading.noteUnchecked(
      row.sample_id != null ? "streamed counter values" : `counter values of kind ${kind ?? "none"}`,
    );
  } else if (!store.broken.has("kernel_dispatch")) {
    const message = `its event, ${row.event_id}, is a dispatch that has no row in ${store.label("kernel_dispatch")}`;
    store.reading.problems.add("broken-reference", message, store.place("pmc_event", row));
  }
}

/**
 * Each run of values on one dispatch's event is a counter record, which repeats that dispatch's row.
 * Under kernel replay each pass is one: the values of all but the first name their pass in `extdata`.
 */
function readCounterRecords(store: Store, { table, ids, rowsByEvent }: Kernels): TableData[] {
  const records = store.builder("counter_collection", "kernel_dispatch");
  const shared = (Object.keys(table.columns) as ColumnName[])
    .filter((name) => name !== "kind")
    .map((name) => ({ cells: storedColumn(table, name)!, writer: records.writer(name) }));
  const sums = new CounterSums(store.addressing("pmc_event"));
  let open: SqlRow | undefined;
  let openPass: Int = 0;
  let isReplayed = false;
  let hasStrays = false;
  for (const row of store.rows("pmc_event", ["event_id", "pmc_id", "value", "sample_id", "extdata"])) {
    const kernel = row.sample_id == null ? rowsByEvent.get(row.event_id) : undefined;
    hasStrays ||= kernel === undefined;
    if (kernel === undefined) continue;
    if (row.event_id !== open?.event_id || row.extdata !== open?.extdata) {
      const pass = row.extdata ? asInt(extdataOf(store, "pmc_event", row).replay_pass) : undefined;
      isReplayed ||= pass !== undefined;
      const isNew = row.event_id !== open?.event_id || (pass ?? 0) !== openPass;
      [open, openPass] = [row, pass ?? 0];
      if (isNew) {
        for (const { cells, writer } of shared) writer.set(cells.get(kernel));
        records.writer("replay_pass").set(openPass);
        records.endRow(ids[kernel]!);
      }
    }
    // SQLite stores NaN as NULL.
    const value =
      typeof row.value === "number" || typeof row.value === "bigint" ? Number(row.value) : Number.NaN;
    sums.add(records.length - 1, asUnsigned(row.pmc_id) ?? -1, value, Number(row.id));
  }
  for (const row of hasStrays ? store.rows("pmc_event", ["event_id", "sample_id"], ["category_id"]) : []) {
    if (row.sample_id != null || !rowsByEvent.has(row.event_id)) noteStrayValue(store, row);
  }
  records.complete = table.complete;
  if (!table.complete || store.broken.has("pmc_event")) sums.markIncomplete();
  const finished = records.finish();
  if (!isReplayed) delete finished.columns.replay_pass;
  return [finished, ...sums.finish()];
}

/** `kernel_dispatch`, `counter_collection` and its children, as yet without what follows from symbols and counters. */
export function readDispatches(store: Store, owner: Owner, isRenamed: boolean): TableData[] {
  const kernels = readKernels(store, owner, isRenamed);
  return [kernels.table, ...readCounterRecords(store, kernels)];
}
