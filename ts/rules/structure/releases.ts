// What rocprofv3's files have gained since ROCm 6.2. The readers demand the rest of every release.
import * as z from "zod/mini";
import { CSV_KINDS } from "../../model/csv-kinds.js";
import { API_DOMAINS, type ColumnName, type Domain } from "../../model/domains/index.js";
import type { Format } from "../../model/format.js";

const RELEASE = /^\d+\.\d+(\.\d+)?$/;

export function isSince(release: string, since: string): boolean {
  return release.localeCompare(since, "en", { numeric: true }) >= 0;
}

/** YAML reads an unquoted 7.1 as a number, and 7.0 as 7. */
export const releaseSchema = z.pipe(
  z.pipe(
    z.union([z.string(), z.number()]),
    z.transform((given) => String(given).replace(/^\d+$/, "$&.0")),
  ),
  z
    .string()
    .check(
      z.refine(
        (text) => RELEASE.test(text) && isSince(text, "6.2"),
        "give a ROCm release from 6.2 on, such as 7.1",
      ),
    ),
);

/** The first release, the domains, and the column of each field by the name that the file gives it. */
type Addition = readonly [string, readonly Domain[], Readonly<Record<string, ColumnName>>];

const STREAMED: readonly Domain[] = ["kernel_dispatch", "memory_copy"];
const REGISTERS = {
  VGPR_Count: "vgpr_count",
  Accum_VGPR_Count: "accum_vgpr_count",
  SGPR_Count: "sgpr_count",
} as const;

export const ADDED_FIELDS: Partial<Record<Format, readonly Addition[]>> = {
  json: [
    ["6.3", ["counter_collection"], { start_timestamp: "start", end_timestamp: "end" }],
    [
      "7.0",
      ["kernel_symbol"],
      { arch_vgpr_count: "vgpr_count", accum_vgpr_count: "accum_vgpr_count", sgpr_count: "sgpr_count" },
    ],
    ["7.0", [...STREAMED, "hip_api", "memory_allocation", "counter_collection"], { stream_id: "stream" }],
    [
      "7.0",
      [...API_DOMAINS, "memory_allocation", "scratch_memory"],
      { "correlation_id.ancestor": "ancestor_id" },
    ],
    ["7.0", ["code_object", "counter"], { agent_id: "agent_label" }],
    ["7.1", ["scratch_memory"], { allocation_size: "bytes" }],
  ],
  csv: [
    ["6.2", ["agent"], CSV_KINDS.find(({ domain }) => domain === "agent")!.optional as Addition[2]],
    ["6.2", ["kernel_dispatch"], { "Scratch_Size or Private_Segment_Size": "private_segment_size" }],
    ["6.3", ["kernel_dispatch"], { Thread_Id: "thread", Dispatch_Id: "dispatch_id" }],
    [
      "6.3",
      ["counter_collection"],
      { Kernel_Id: "kernel_id", Start_Timestamp: "start", End_Timestamp: "end" },
    ],
    ["7.0", STREAMED, { Stream_Id: "stream" }],
    ["7.0", ["kernel_dispatch"], { LDS_Block_Size: "lds_block_size", ...REGISTERS }],
    ["7.0", ["counter_collection"], { Accum_VGPR_Count: "accum_vgpr_count" }],
    ["7.1", ["scratch_memory"], { Allocation_Size: "bytes" }],
  ],
  perfetto: [
    ["6.2", [...API_DOMAINS, ...STREAMED], { tid: "thread", kind: "kind_id", corr_id: "correlation_id" }],
    ["6.2", [...API_DOMAINS, "memory_copy"], { operation: "operation_id" }],
    [
      "6.2",
      ["memory_copy"],
      { src_agent: "src_agent_label", dst_agent: "dst_agent_label", copy_bytes: "bytes" },
    ],
    ["6.2", ["kernel_dispatch"], { agent: "agent_label", queue: "queue", kernel_id: "kernel_id" }],
    ["6.2", ["kernel_dispatch"], { workgroup_size: "workgroup_size", grid_size: "grid_size" }],
    ["7.1", API_DOMAINS, { ancestor_id: "ancestor_id" }],
    ["7.1", [...STREAMED, "hip_api"], { stream_ID: "stream" }],
    [
      "7.1",
      ["kernel_dispatch"],
      { Scratch_Size: "private_segment_size", LDS_Block_Size: "group_segment_size", ...REGISTERS },
    ],
  ],
};

/** The arrays of the JSON file, which are written even when they are empty. */
export const ADDED_SECTIONS: readonly (readonly [since: string, Domain, path: string])[] = [
  ["6.2", "counter", "counters"],
  ["6.2", "code_object", "code_objects"],
  ["6.2", "kernel_symbol", "kernel_symbols"],
  ["6.2", "marker_message", "strings.marker_api"],
  ["6.2", "counter_collection", "callback_records.counter_collection"],
  ["6.2", "scratch_memory", "buffer_records.scratch_memory"],
  ["6.3", "kernel_label", "strings.correlation_id.external"],
  ["6.3", "rccl_api", "buffer_records.rccl_api"],
  ["6.4", "host_function", "host_functions"],
  ["6.4", "memory_allocation", "buffer_records.memory_allocation"],
  ["6.4", "pc_sample_host_trap", "buffer_records.pc_sample_host_trap"],
  ["7.0", "rocdecode_api", "buffer_records.rocdecode_api"],
  ["7.0", "rocjpeg_api", "buffer_records.rocjpeg_api"],
  ["7.0", "pc_sample_stochastic", "buffer_records.pc_sample_stochastic"],
];
