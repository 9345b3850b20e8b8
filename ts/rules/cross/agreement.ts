import { API_DOMAINS, type ColumnName, type Domain } from "../../model/domains/index.js";
import { SAMPLE_DOMAINS } from "../../model/domains/sampling.js";
import type { Format } from "../../model/format.js";
import { carriesMessage } from "../../model/kinds.js";
import type { Table } from "../../model/table.js";

/** How the records of one domain are paired between two formats. */
export interface Pairing {
  domain: Domain;
  /** What messages call the records. */
  noun: string;
  /** Tried in turn on what is still unpaired, so that a record whose key was changed still finds its twin. */
  keys: readonly (readonly ColumnName[])[];
}

const BY_TIME = [["thread", "start", "end"], ["start"], ["end"]] as const;
const BY_CALL = [
  ["correlation_id", "start", "end"],
  ["correlation_id", "start"],
  ["correlation_id", "end"],
  ...BY_TIME,
  ["correlation_id"],
] as const;

/** Samples have no id. They pair by position, and by these keys once a row is lost or changed. */
const BY_SAMPLE = [
  ["timestamp", "dispatch_id", "exec_mask", "instruction"],
  ["timestamp"],
  ["dispatch_id", "exec_mask", "instruction"],
] as const;

/** What records refer to comes first, so that a fault there is reported ahead of its consequences. */
export const PAIRINGS: readonly Pairing[] = [
  {
    domain: "agent",
    noun: "agents",
    keys: [["node_id", "logical_node_id"], ["node_id"], ["logical_node_id"]],
  },
  {
    domain: "kernel_symbol",
    noun: "kernel symbols",
    keys: [["kernel_id"], ["mangled_name", "code_object_id"]],
  },
  { domain: "code_object", noun: "code objects", keys: [["code_object_id"], ["uri"]] },
  { domain: "process", noun: "processes", keys: [["pid"], ["init_time"], ["fini_time"]] },
  ...API_DOMAINS.map((domain) => ({ domain, noun: `${domain} records`, keys: BY_CALL })),
  {
    domain: "kernel_dispatch",
    noun: "kernel dispatches",
    keys: [
      ["dispatch_id", "start", "end"],
      ...BY_CALL.slice(0, -1),
      ["dispatch_id"],
      ["correlation_id", "kernel_id"],
      ["correlation_id"],
      ["thread", "agent"],
    ],
  },
  { domain: "memory_copy", noun: "memory copies", keys: BY_CALL },
  { domain: "memory_allocation", noun: "allocations and frees", keys: BY_CALL },
  { domain: "scratch_memory", noun: "scratch records", keys: BY_TIME },
  {
    domain: "counter_value",
    noun: "counter values",
    keys: [
      ["dispatch_id", "counter", "start"],
      ["dispatch_id", "counter"],
      ["correlation_id", "counter"],
      ["dispatch_id"],
    ],
  },
  ...SAMPLE_DOMAINS.map((domain) => ({ domain, noun: "PC samples", keys: BY_SAMPLE })),
];

/** Columns that describe a file rather than a record, or that only repeat others. */
export const NOT_COMPARED: readonly ColumnName[] = [
  "track",
  "flow_key",
  "duration",
  "record_size",
  "dispatch_info_size",
  "instances",
  "agent_label",
  "src_agent_label",
  "dst_agent_label",
  "src_agent_type",
  "dst_agent_type",
];

/** Whether a format leaves this record of another format's table out by design. */
export function isOmittedBy(format: Format, table: Table, row: number): boolean {
  if (table.domain === "kernel_symbol") return table.cell("kernel_id", row) === 0;
  if (table.domain === "code_object") return table.cell("code_object_id", row) === 0;
  if (format !== "otf2" || table.domain !== "marker_api") return false;
  const operation = table.cell("operation", row);
  return operation === undefined || !carriesMessage(operation)
    ? table.cell("duration", row) === 0
    : operation === "roctxMarkA";
}
