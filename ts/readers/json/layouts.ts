import type { ColumnName, Domain } from "../../model/domains/index.js";
import { API_DOMAINS } from "../../model/domains/index.js";
import { PIPES } from "../../model/domains/sampling.js";
import type { Layout } from "./shape.js";

/** An array of the file, and the table that it fills. */
export interface ArrayLayout {
  domain: Domain;
  layout: Layout;
  /** Of the values in a counter record, where they are not spelt as rocprofv3 spells them. */
  values?: Layout;
}

/** Older releases lack these. If one record of an array has one, all must. */
export const NEWER_COLUMNS: readonly ColumnName[] = ["ancestor_id", "stream", "replay_pass"];

/** The same, where a column is newer in one domain only. */
export const NEWER_IN_DOMAIN: Partial<Record<Domain, readonly ColumnName[]>> = {
  scratch_memory: ["bytes"],
  counter_collection: ["start", "end"],
  kernel_symbol: ["vgpr_count", "accum_vgpr_count", "sgpr_count"],
  code_object: ["agent"],
  counter: ["agent"],
};

export const ignored = (...keys: string[]): Layout => Object.fromEntries(keys.map((key) => [key, null]));

// An agent's handle stays in the agent column only until the whole file is read.
const agent = (column: ColumnName): Layout => ({ handle: column });

export const CORRELATION: Layout = {
  internal: "correlation_id",
  external: "external_id",
  ancestor: "ancestor_id",
};

export const TIMED: Layout = {
  size: "record_size",
  correlation_id: CORRELATION,
  start_timestamp: "start",
  end_timestamp: "end",
};

const caller: Layout = { thread_id: "thread", stream_id: { handle: "stream" } };

const OPERATION: Layout = { ...TIMED, ...caller, kind: "kind_id", operation: "operation_id" };

export const DISPATCH_INFO: Layout = {
  size: "dispatch_info_size",
  agent_id: agent("agent"),
  queue_id: { handle: "queue" },
  kernel_id: "kernel_id",
  dispatch_id: "dispatch_id",
  private_segment_size: "private_segment_size",
  group_segment_size: "group_segment_size",
  workgroup_size: { x: "workgroup_x", y: "workgroup_y", z: "workgroup_z" },
  grid_size: { x: "grid_x", y: "grid_y", z: "grid_z" },
};

const call: Layout = { ...OPERATION, ...ignored("args", "retval") };

const keyed = (key: ColumnName): Layout => ({ key, value: "text" });

const sample: Layout = {
  hw_id: {
    chiplet: "chiplet",
    shader_engine_id: "shader_engine",
    shader_array_id: "shader_array",
    cu_or_wgp_id: "compute_unit",
    simd_id: "simd",
    wave_id: "wave_slot",
    ...ignored("pipe_id", "workgroup_id ", "workgroup_id", "vm_id", "queue_id", "microengine_id"),
  },
  pc: { code_object_id: "code_object_id", code_object_offset: "code_object_offset" },
  exec_mask: "exec_mask",
  timestamp: "timestamp",
  dispatch_id: "dispatch_id",
  corr_id: { internal: "correlation_id", external: "external_id" },
  wrkgrp_id: { x: "workgroup_id_x", y: "workgroup_id_y", z: "workgroup_id_z" },
  wave_in_grp: "wave_in_group",
};

const stochasticSample: Layout = {
  ...sample,
  ...ignored("flags"),
  wave_issued: "wave_issued",
  inst_type: "instruction_type",
  wave_cnt: "wave_count",
  snapshot: {
    stall_reason: "stall_reason",
    dual_issue_valu: "dual_issue_valu",
    ...Object.fromEntries(
      PIPES.flatMap((pipe) => [`issue_${pipe}`, `stall_${pipe}`] as const).map((bit) => [
        `arb_state_${bit}`,
        bit,
      ]),
    ),
  },
};

/** By the array's path below the process. */
export const ARRAYS: Readonly<Record<string, ArrayLayout>> = {
  ...Object.fromEntries(API_DOMAINS.map((domain) => [`buffer_records/${domain}`, { domain, layout: call }])),
  "buffer_records/kernel_dispatch": {
    domain: "kernel_dispatch",
    layout: { ...OPERATION, dispatch_info: DISPATCH_INFO },
  },
  "buffer_records/memory_copy": {
    domain: "memory_copy",
    layout: {
      ...OPERATION,
      src_agent_id: agent("src_agent"),
      dst_agent_id: agent("dst_agent"),
      bytes: "bytes",
    },
  },
  "buffer_records/memory_allocation": {
    domain: "memory_allocation",
    layout: { ...OPERATION, agent_id: agent("agent"), address: "address", allocation_size: "bytes" },
  },
  "buffer_records/scratch_memory": {
    domain: "scratch_memory",
    layout: {
      ...OPERATION,
      agent_id: agent("agent"),
      queue_id: { handle: "queue" },
      flags: "flags",
      allocation_size: "bytes",
    },
  },
  "buffer_records/pc_sample_host_trap": {
    domain: "pc_sample_host_trap",
    layout: { record: sample, inst_index: "instruction_index" },
  },
  "buffer_records/pc_sample_stochastic": {
    domain: "pc_sample_stochastic",
    layout: { record: stochasticSample, inst_index: "instruction_index" },
  },
  "callback_records/counter_collection": {
    domain: "counter_collection",
    layout: {
      ...caller,
      dispatch_data: { ...TIMED, dispatch_info: DISPATCH_INFO },
      replay_pass: "replay_pass",
      ...ignored("arch_vgpr_count", "sgpr_count", "lds_block_size_v"),
    },
  },
  "strings/marker_api": { domain: "marker_message", layout: keyed("correlation_id") },
  "strings/correlation_id/external": { domain: "kernel_label", layout: keyed("external_id") },
  counters: {
    domain: "counter",
    layout: {
      agent_id: agent("agent"),
      id: { handle: "counter_id" },
      is_constant: "is_constant",
      is_derived: "is_derived",
      name: "name",
      block: "block",
      expression: "expression",
      ...ignored("description", "dimensions", "instances", "dims", "dimension_ids"),
    },
  },
  code_objects: {
    domain: "code_object",
    layout: {
      size: "record_size",
      code_object_id: "code_object_id",
      agent_id: agent("agent"),
      uri: "uri",
      ...ignored("rocp_agent", "hsa_agent", "load_base", "load_size", "load_delta"),
      ...ignored("storage_type", "storage_file", "memory_base", "memory_size"),
    },
  },
  kernel_symbols: {
    domain: "kernel_symbol",
    layout: {
      size: "record_size",
      kernel_id: "kernel_id",
      code_object_id: "code_object_id",
      kernel_name: "mangled_name",
      formatted_kernel_name: "name",
      demangled_kernel_name: "symbol_name",
      truncated_kernel_name: "truncated_name",
      group_segment_size: "group_segment_size",
      private_segment_size: "private_segment_size",
      sgpr_count: "sgpr_count",
      arch_vgpr_count: "vgpr_count",
      accum_vgpr_count: "accum_vgpr_count",
      ...ignored("kernel_object", "kernarg_segment_size", "kernarg_segment_alignment"),
      ...ignored("kernel_code_entry_byte_offset", "kernel_address"),
    },
  },
  host_functions: {
    domain: "host_function",
    layout: {
      size: "record_size",
      host_function_id: "host_function_id",
      kernel_id: "kernel_id",
      code_object_id: "code_object_id",
      formatted_host_function_name: "name",
      truncated_host_function_name: "truncated_name",
      ...ignored("host_function", "modules", "device_function", "thread_limit", "thread_ids", "block_ids"),
      ...ignored("block_dims", "grid_dims", "workgroup_size", "demangled_host_function_name"),
    },
  },
};
