import { AXES } from "../../model/domains/index.js";
import { WHOLE_MICROSECONDS } from "../../model/format.js";
import { type Int, multiply } from "../../model/int.js";
import { storedColumn, type TableData } from "../../model/table.js";
import { addColumn, addMappedText, TableBuilder } from "../../model/table-builder.js";
import type { JsonValue } from "../json/scanner.js";
import { findTable } from "../lookups.js";
import type { Reading } from "../reader.js";
import { agentTable } from "./devices.js";
import { PytorchTrace } from "./pytorch-events.js";
import { describeOtherVendor, otherVendorIn } from "./vendors.js";

const SIDES: Record<string, string> = { H: "HOST", D: "DEVICE" };

/** These take the size of the grid in work-items, and Kineto passes it on. All others take it in workgroups. */
const TAKES_WORK_ITEMS = /^hip(Ext|Hcc)ModuleLaunchKernel$/;

/** Such as `Memcpy HtoD (Host -> Device)`. */
function copyOperation(name: string): string {
  const [, from = "", to = ""] = /\b([HD])to([HD])\b/.exec(name) ?? [];
  if (from) return `MEMORY_COPY_${SIDES[from]}_TO_${SIDES[to]}`;
  return /^memset/i.test(name) ? "MEMORY_SET" : "MEMORY_COPY_NONE";
}

function countGridInWorkItems(kernels: TableData, calls: TableData | undefined): void {
  const counted = new Set<Int | undefined>();
  const takesWorkItems = calls && storedColumn(calls, "name")?.map((name) => TAKES_WORK_ITEMS.test(name));
  const callIds = calls && storedColumn(calls, "correlation_id");
  for (let row = 0; callIds && row < callIds.length; row++)
    if (takesWorkItems?.get(row)) counted.add(callIds.get(row));
  const ids = storedColumn(kernels, "correlation_id");
  for (const axis of AXES) {
    const [grid, workgroup] = [
      storedColumn(kernels, `grid_${axis}`),
      storedColumn(kernels, `workgroup_${axis}`),
    ];
    if (!grid || !workgroup) return;
    addColumn(kernels, `grid_${axis}`, (row) => {
      const size = grid.get(row);
      return size === undefined || counted.has(ids?.get(row)) ? size : multiply(size, workgroup.get(row)!);
    });
  }
}

/** Each process counts its own ids and streams, and a kernel does not say whose it is. */
function forgetIdsIfMerged(tables: readonly TableData[], calls: TableData, reading: Reading): void {
  const pids = storedColumn(calls, "pid")?.bounds();
  if (pids?.min === pids?.max) return;
  reading.noteUnchecked("correlation ids and queues, as the trace is merged from several processes");
  for (const { columns } of tables) {
    delete columns.correlation_id;
    delete columns.queue;
  }
}

/** Old traces do not name their tracer, but their calls are those of CUDA. */
function vendorOf({ settings, devices }: PytorchTrace, calls: TableData | undefined): string | undefined {
  const names = [...((calls && storedColumn(calls, "name")?.distinct()) ?? [])];
  if (names.some((name) => name.startsWith("hip"))) return undefined;
  if (names.some((name) => name.startsWith("cuda"))) return "NVIDIA";
  return otherVendorIn(
    JSON.stringify([Object.keys(settings), devices.map(({ name }) => ({ name: `${name}` }))]),
  );
}

function hasWholeMicroseconds(tables: readonly TableData[]): boolean {
  return tables.every((table) => {
    const ends = storedColumn(table, "end");
    for (let row = 0; ends && row < table.length; row++) if (BigInt(ends.get(row)!) % 1000n) return false;
    return true;
  });
}

function settingTable(settings: Record<string, JsonValue>): TableData {
  const builder = new TableBuilder("setting", { by: "file" });
  for (const [name, value] of Object.entries(settings))
    if (typeof value !== "object") builder.addRow({ name, text: String(value) }, 0);
  return builder.finish();
}

/** Reads the events, and then gives their tables the units and names that the other formats have. */
export async function readPytorch(reading: Reading): Promise<TableData[][]> {
  const trace = new PytorchTrace(reading);
  const tables = await trace.read();
  const [kernels, calls, copies] = (["kernel_dispatch", "hip_api", "memory_copy"] as const).map((domain) =>
    findTable(tables, domain),
  );
  const vendor = vendorOf(trace, calls);
  if (vendor) {
    reading.problems.add("foreign", `${reading.input.name} was not read: ${describeOtherVendor(vendor)}`, {});
    return [];
  }
  if (hasWholeMicroseconds(tables)) reading.dialect = WHOLE_MICROSECONDS;
  if (kernels) countGridInWorkItems(kernels, calls);
  if (calls) {
    addMappedText(calls, "operation", "name", (name) => name);
    forgetIdsIfMerged(tables, calls, reading);
  }
  if (copies) {
    // A copy goes by its direction, as in the other formats.
    addMappedText(copies, "operation", "name", copyOperation);
    delete copies.columns.name;
  }
  const agents = kernels && storedColumn(kernels, "agent");
  const agentIds = [...(agents?.distinct() ?? [])];
  if (agents) {
    const labels = new Map(agentIds.map((id) => [id, String(id)]));
    addColumn(kernels, "agent_label", (row) => labels.get(agents.get(row)!));
    delete kernels.columns.agent;
  }
  if (trace.devices.length > 0) tables.push(agentTable(trace.devices, agentIds));
  return [[...tables, settingTable(trace.settings)]];
}
