import { AGENT_PROPERTIES } from "./domains/agent-properties.js";
import type { ColumnName, Domain } from "./domains/index.js";

/** One kind of CSV file, in all its eras. Header names are in lower case. */
export interface CsvKind {
  /** Undefined for API calls, whose domain is in the file's name or else in each row. */
  domain: Domain | undefined;
  /** The columns that every era has. */
  required: Readonly<Record<string, ColumnName>>;
  /** Null for a column that is known but not kept. */
  optional: Readonly<Record<string, ColumnName | null>>;
}

const times = { start_timestamp: "start", end_timestamp: "end" } as const;
const correlated = { correlation_id: "correlation_id", ...times } as const;
const launch = { agent_id: "agent_label", queue_id: "queue", kernel_name: "name" } as const;
const resources = {
  lds_block_size: "lds_block_size",
  scratch_size: "private_segment_size",
  vgpr_count: "vgpr_count",
  sgpr_count: "sgpr_count",
} as const;

const sample = {
  sample_timestamp: "timestamp",
  exec_mask: "exec_mask",
  dispatch_id: "dispatch_id",
  instruction: "instruction",
  instruction_comment: "comment",
  correlation_id: "correlation_id",
} as const;

const NOT_IN_AGENT_CSV = [
  "pci_domain",
  "logical_node_type_id",
  "mem_banks_count",
  "caches_count",
  "io_links_count",
];

const agentColumns = [
  ...AGENT_PROPERTIES.filter((name) => !NOT_IN_AGENT_CSV.includes(name)),
  "vendor_name",
  "product_name",
  "model_name",
] as const;

export const CSV_KINDS: readonly CsvKind[] = [
  {
    domain: undefined,
    required: { domain: "kind", function: "name", process_id: "pid", thread_id: "thread", ...correlated },
    optional: {},
  },
  {
    domain: "kernel_dispatch",
    required: {
      kind: "kind",
      ...launch,
      kernel_id: "kernel_id",
      ...correlated,
      workgroup_size_x: "workgroup_x",
      workgroup_size_y: "workgroup_y",
      workgroup_size_z: "workgroup_z",
      grid_size_x: "grid_x",
      grid_size_y: "grid_y",
      grid_size_z: "grid_z",
    },
    optional: {
      stream_id: "stream",
      thread_id: "thread",
      dispatch_id: "dispatch_id",
      ...resources,
      accum_vgpr_count: "accum_vgpr_count",
      private_segment_size: "private_segment_size",
      group_segment_size: "group_segment_size",
    },
  },
  {
    domain: "counter_collection",
    required: {
      correlation_id: "correlation_id",
      dispatch_id: "dispatch_id",
      ...launch,
      process_id: "pid",
      thread_id: "thread",
      grid_size: "grid_size",
      workgroup_size: "workgroup_size",
      ...resources,
      counter_name: "counter",
      counter_value: "value",
    },
    optional: {
      kernel_id: "kernel_id",
      accum_vgpr_count: "accum_vgpr_count",
      replay_pass: "replay_pass",
      ...times,
    },
  },
  {
    domain: "memory_copy",
    required: {
      kind: "kind",
      direction: "operation",
      source_agent_id: "src_agent_label",
      destination_agent_id: "dst_agent_label",
      ...correlated,
    },
    optional: { stream_id: "stream" },
  },
  {
    domain: "memory_allocation",
    required: {
      kind: "kind",
      operation: "operation",
      agent_id: "agent_label",
      allocation_size: "bytes",
      address: "address",
      ...correlated,
    },
    optional: {},
  },
  {
    domain: "scratch_memory",
    required: {
      kind: "kind",
      operation: "operation",
      agent_id: "agent_label",
      queue_id: "queue",
      thread_id: "thread",
      alloc_flags: "flags",
      ...times,
    },
    optional: { allocation_size: "bytes" },
  },
  { domain: "pc_sample_host_trap", required: sample, optional: {} },
  {
    domain: "pc_sample_stochastic",
    required: {
      ...sample,
      wave_issued_instruction: "wave_issued",
      instruction_type: "instruction_type",
      stall_reason: "stall_reason",
      wave_count: "wave_count",
    },
    optional: {},
  },
  {
    domain: "statistic",
    required: {
      name: "name",
      calls: "calls",
      totaldurationns: "total",
      averagens: "mean",
      percentage: "percentage",
      minns: "min",
      maxns: "max",
      stddev: "stddev",
    },
    optional: {},
  },
  {
    domain: "agent",
    required: {
      node_id: "node_id",
      logical_node_id: "logical_node_id",
      agent_type: "agent_type",
      simd_count: "simd_count",
      name: "name",
    },
    optional: { ...Object.fromEntries(agentColumns.map((name) => [name, name])), domain: "pci_domain" },
  },
];
