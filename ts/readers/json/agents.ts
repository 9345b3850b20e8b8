import { AGENT_PROPERTIES } from "../../model/domains/agent-properties.js";
import { AXES } from "../../model/domains/index.js";
import type { Cells } from "../../model/table-builder.js";
import type { JsonObject } from "./scanner.js";
import { asInt, asObject, asText } from "./values.js";

const AGENT_TYPES = ["UNK", "CPU", "GPU"];

/** The CSV has these as one word each; JSON has their bit fields, here with their widths from the lowest bit. */
const BIT_FIELDS = {
  sdma_fw_version: { uCodeSDMA: 10, uCodeRes: 6 },
  fw_version: { uCode: 10, Major: 6, Minor: 8, Stepping: 8 },
  capability: {
    HotPluggable: 1,
    HSAMMUPresent: 1,
    SharedWithGraphics: 1,
    QueueSizePowerOfTwo: 1,
    QueueSize32bit: 1,
    QueueIdleEvent: 1,
    VALimit: 1,
    WatchPointsSupported: 1,
    WatchPointsTotalBits: 4,
    DoorbellType: 2,
    AQLQueueDoubleMap: 1,
    DebugTrapSupported: 1,
    WaveLaunchTrapOverrideSupported: 1,
    WaveLaunchModeSupported: 1,
    PreciseMemoryOperationsSupported: 1,
    DEPRECATED_SRAM_EDCSupport: 1,
    Mem_EDCSupport: 1,
    RASEventNotify: 1,
    ASICRevision: 4,
    SRAM_EDCSupport: 1,
    SVMAPISupported: 1,
    CoherentHostAccess: 1,
    DebugSupportedFirmware: 1,
  },
} as const;

function pack(fields: JsonObject, widths: Record<string, number>): number | undefined {
  let word = 0;
  let shift = 0;
  for (const [name, width] of Object.entries(widths)) {
    const field = asInt(fields[name]);
    if (typeof field !== "number") return undefined;
    word += field * 2 ** shift;
    shift += width;
  }
  return word;
}

/** An agent as the SDK serialises it, which rocpd stores too. */
export function agentCells(agent: JsonObject): Cells {
  const cells: Cells = {};
  for (const name of AGENT_PROPERTIES) cells[name] = asInt(agent[name === "pci_domain" ? "domain" : name]);
  for (const name of ["sdma_fw_version", "fw_version", "capability"] as const) {
    cells[name] ??= pack(asObject(agent[name]), BIT_FIELDS[name]);
  }
  for (const name of ["workgroup_max_dim", "grid_max_dim"] as const) {
    for (const axis of AXES) cells[`${name}_${axis}`] = asInt(asObject(agent[name])[axis]);
  }
  for (const name of ["name", "vendor_name", "product_name", "model_name"] as const)
    cells[name] = asText(agent[name]);
  const type = asInt(agent.type);
  cells.agent_type = type === undefined ? undefined : (AGENT_TYPES[Number(type)] ?? "UNK");
  cells.handle = asInt(asObject(agent.id).handle);
  return cells;
}
