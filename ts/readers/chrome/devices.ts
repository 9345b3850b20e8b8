import type { ColumnName } from "../../model/domains/index.js";
import type { Int } from "../../model/int.js";
import type { TableData } from "../../model/table.js";
import { type Cells, TableBuilder } from "../../model/table-builder.js";
import type { JsonObject } from "../json/scanner.js";
import { asFloat, asInt, asText } from "../json/values.js";

function cellsOf(device: JsonObject): Cells {
  const ratio = (key: string, divisor = Number.NaN) => asInt((asFloat(device[key]) ?? Number.NaN) / divisor);
  return {
    logical_node_id: asInt(device.id),
    agent_type: "GPU",
    product_name: asText(device.name) || undefined,
    workgroup_max_size: asInt(device.maxThreadsPerBlock),
    wave_front_size: asInt(device.warpSize),
    cu_count: asInt(device.numSms),
    max_waves_per_cu: ratio("maxThreadsPerMultiprocessor", asFloat(device.warpSize)),
    lds_size_in_kb: ratio("sharedMemPerBlock", 1024),
    local_mem_size: asInt(device.totalGlobalMem),
  };
}

/**
 * The GPUs of `deviceProperties`. It numbers those that the process sees, while records may number all the machine's
 * CPUs and GPUs. Where that shows, the agents are those of the records, each with what all listed GPUs have in common.
 */
export function agentTable(devices: readonly JsonObject[], used: readonly Int[]): TableData {
  const listed = devices.map(cellsOf);
  const ids = new Set(listed.map((cells) => cells.logical_node_id));
  const pointer = "/deviceProperties";
  if (used.every((id) => ids.has(id))) {
    const builder = new TableBuilder("agent", { by: "index", pointer });
    for (const [index, cells] of listed.entries()) builder.addRow(cells, index);
    return builder.finish();
  }
  const shared = Object.entries(listed[0]!).filter(([name, cell]) =>
    listed.every((cells) => cells[name as ColumnName] === cell),
  );
  const builder = new TableBuilder("agent", { by: "pointer", pointer });
  for (const id of used) builder.addRow({ ...Object.fromEntries(shared), logical_node_id: id }, 0);
  return builder.finish();
}
