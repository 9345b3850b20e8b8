import { agentProperties } from "./agent-properties.js";
import { legacyDispatch } from "./legacy.js";

const span = { start: "int", end: "int", duration: "int" } as const;

const traced = {
  /** The kind's name, such as `HIP_RUNTIME_API_EXT`. */
  kind: "text",
  kind_id: "int",
  operation: "text",
  operation_id: "int",
  /** What a trace viewer shows: the operation, a marker's message or a kernel's name. */
  name: "text",
  pid: "int",
  thread: "int",
  correlation_id: "int",
  external_id: "int",
  ancestor_id: "int",
  stream: "int",
  /** The size of the profiler's own struct, which JSON repeats in every record. */
  record_size: "int",
  ...span,
} as const;

/** Perfetto's: the track, and the annotations that repeat a time, kept only where they differ from it. */
const drawn = {
  track: "text",
  /** A digest of the flow id XOR the correlation id, which is one constant in a healthy trace. */
  flow_key: "int",
  annotated_start: "int",
  annotated_end: "int",
  annotated_duration: "int",
} as const;

/** `agent` is the logical node id, worked out from `agent_label`, the reference as its file spells it. */
const onAgent = { agent: "int", agent_type: "text", agent_label: "text" } as const;

const apiCall = { ...traced, ...drawn } as const;

const launch = {
  private_segment_size: "int",
  group_segment_size: "int",
  /** The symbol's static LDS, rounded up to 512 bytes. */
  lds_block_size: "int",
  vgpr_count: "int",
  accum_vgpr_count: "int",
  sgpr_count: "int",
  workgroup_x: "int",
  workgroup_y: "int",
  workgroup_z: "int",
  workgroup_size: "int",
  grid_x: "int",
  grid_y: "int",
  grid_z: "int",
  grid_size: "int",
} as const;

const dispatch = {
  ...traced,
  ...onAgent,
  queue: "int",
  dispatch_id: "int",
  kernel_id: "int",
  /** The demangled symbol with its `.kd`, whatever the options for kernel names were. */
  symbol_name: "text",
  ...launch,
  dispatch_info_size: "int",
  replay_pass: "int",
  ...legacyDispatch,
} as const;

const counterValue = { ...dispatch, counter: "text", counter_id: "int", value: "float" } as const;

const figures = {
  /** The domain of the records that were summed. */
  domain: "text",
  /** In the text summary, the domains that the table's title names: `HIP_API + HSA_API`, or none for all. */
  group: "text",
  name: "text",
  calls: "int",
  total: "int",
  min: "int",
  max: "int",
  sum_of_squares: "int",
  mean: "float",
  percentage: "float",
  stddev: "float",
  variance: "float",
  /** Half a unit of the last digit that was printed. */
  mean_precision: "float",
  percentage_precision: "float",
  stddev_precision: "float",
  /** The same for total, min and max, where they were printed in a coarser unit than nanoseconds. */
  time_precision: "float",
} as const;

/** A domain whose records have a kind and an operation. */
export interface TracedDomain {
  columns: Readonly<Record<string, "int" | "float" | "text">>;
  /** Matches its kinds, such as `HIP_RUNTIME_API_EXT`, and its row in the statistics, such as `HIP_API`. */
  kinds: RegExp;
  /** What stands before `_trace.csv` and `_stats.csv`, if not the domain's name. */
  csvName?: string;
  /** Its arrays in the SDK test tool's JSON, if not the domain's name and `_traces`. */
  testToolName?: string;
}

/** One line here is all that an API needs: every reader and rule takes its list from this. */
export const apiDomains = {
  hip_api: { columns: apiCall, kinds: /^HIP_\w*API(_EXT)?$/ },
  hsa_api: { columns: apiCall, kinds: /^HSA_\w*API(_EXT)?$/ },
  marker_api: { columns: apiCall, kinds: /^MARKER(_\w*API(_EXT)?)?$/ },
  rccl_api: { columns: apiCall, kinds: /^RCCL_API(_EXT)?$/ },
  rocdecode_api: { columns: apiCall, kinds: /^ROCDECODE_API(_EXT)?$/ },
  rocjpeg_api: { columns: apiCall, kinds: /^ROCJPEG_API(_EXT)?$/ },
} as const;

export const tracedDomains = {
  ...apiDomains,
  kernel_dispatch: {
    columns: { ...dispatch, ...drawn },
    kinds: /^KERNEL_DISPATCH$/,
    csvName: "kernel",
    testToolName: "kernel_dispatch",
  },
  memory_copy: {
    columns: {
      ...traced,
      ...drawn,
      src_agent: "int",
      src_agent_type: "text",
      src_agent_label: "text",
      dst_agent: "int",
      dst_agent_type: "text",
      dst_agent_label: "text",
      bytes: "int",
    },
    kinds: /^MEMORY_COPY$/,
    testToolName: "memory_copies",
  },
  memory_allocation: {
    columns: { ...traced, ...onAgent, address: "text", bytes: "int" },
    kinds: /^MEMORY_ALLOCATION$/,
    testToolName: "memory_allocations",
  },
  scratch_memory: {
    columns: { ...traced, ...onAgent, queue: "int", flags: "int", bytes: "int" },
    kinds: /^SCRATCH_MEMORY$/,
  },
} as const satisfies Record<string, TracedDomain>;

export const recordDomains = {
  ...(Object.fromEntries(Object.entries(tracedDomains).map(([name, { columns }]) => [name, columns])) as {
    [D in keyof typeof tracedDomains]: (typeof tracedDomains)[D]["columns"];
  }),
  /** One row per dispatch whose counters were collected. */
  counter_collection: dispatch,
  /** A record of a kind that has no domain, such as OMPT or KFD. Only its times and ids are judged. */
  other_record: traced,
} as const;

export const detailDomains = {
  /** A dispatch of a job, with the counters of all its passes. No file has it. */
  merged_dispatch: {
    name: "text",
    dispatch_id: "int",
    agent: "int",
    agent_type: "text",
    ...launch,
    wave_size: "int",
    ...span,
  },
  /** One row per dispatch and counter, summed over the hardware instances, or over those of one `xcc`. */
  counter_value: { ...counterValue, instances: "int", xcc: "int" },
  /** One row per hardware instance. */
  counter_instance: counterValue,
  /** A counter as Perfetto shows it on a kernel: summed over the dispatches of one correlation id. */
  slice_counter: counterValue,
  /** One sample of a Perfetto counter track. */
  track_sample: { track: "text", timestamp: "int", value: "float", ...onAgent },
  /** One argument of a call. Read only when a rule needs it. */
  api_argument: { ...traced, argument: "text", type: "text", text: "text" },
  statistic: figures,
  domain_statistic: figures,
  agent: {
    ...agentProperties,
    handle: "int",
    agent_type: "text",
    name: "text",
    vendor_name: "text",
    product_name: "text",
    model_name: "text",
  },
  counter: {
    ...onAgent,
    counter_id: "int",
    name: "text",
    block: "text",
    expression: "text",
    is_constant: "int",
    is_derived: "int",
  },
  code_object: { ...onAgent, code_object_id: "int", uri: "text", record_size: "int" },
  kernel_symbol: {
    kernel_id: "int",
    code_object_id: "int",
    name: "text",
    mangled_name: "text",
    symbol_name: "text",
    truncated_name: "text",
    private_segment_size: "int",
    group_segment_size: "int",
    vgpr_count: "int",
    accum_vgpr_count: "int",
    sgpr_count: "int",
    record_size: "int",
  },
  host_function: {
    host_function_id: "int",
    kernel_id: "int",
    code_object_id: "int",
    name: "text",
    truncated_name: "text",
    record_size: "int",
  },
  /** The text behind a marker's correlation id. */
  marker_message: { correlation_id: "int", text: "text" },
  /** The label that `--kernel-rename` gives to the kernels of an external id. */
  kernel_label: { external_id: "int", text: "text" },
  /** One entry of the file's tables of operation names; `tracing` is `buffer` or `callback`. */
  operation: { tracing: "text", kind: "text", kind_id: "int", name: "text", operation_id: "int" },
  /** One callback that the SDK's test tool got. `phase` is 1 on entry, 2 on exit, and 0 when a kernel completes. */
  callback: {
    ...traced,
    domain: "text",
    phase: "int",
    timestamp: "int",
    dispatch_id: "int",
    kernel_id: "int",
    code_object_id: "int",
    mangled_name: "text",
  },
  /** The SDK's notice to its test tool that no further record will carry a correlation id. */
  retirement: { correlation_id: "int", timestamp: "int", record_size: "int" },
  process: { pid: "int", guid: "text", init_time: "int", fini_time: "int", command: "text" },
  /** A variable of the stored environment. `type` says what its value is like; the value is never kept. */
  environment_variable: { name: "text", type: "text" },
  /** One output setting of the profiler. */
  setting: { name: "text", text: "text" },
  /** A file that the profiler says it wrote; `type` is `thread_trace` or `code_object`. */
  saved_file: { type: "text", name: "text" },
} as const;
