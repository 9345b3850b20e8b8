/** The JSON has every column. The CSV has the first six, and four more of a stochastic sample. */
const pcSample = {
  timestamp: "int",
  exec_mask: "int",
  /** 0 where the sample could not be traced to a dispatch. */
  dispatch_id: "int",
  correlation_id: "int",
  /** Empty if the sample was not decoded. */
  instruction: "text",
  /** The instruction's source file and line, where the code object has debug information. */
  comment: "text",
  external_id: "int",
  /** The entry in the file's tables of instructions and comments, or -1. */
  instruction_index: "int",
  code_object_id: "int",
  code_object_offset: "int",
  /** The agent of the sample's code object, or else of its dispatch. */
  agent: "int",
  agent_type: "text",
  agent_label: "text",
  chiplet: "int",
  shader_engine: "int",
  shader_array: "int",
  compute_unit: "int",
  simd: "int",
  wave_slot: "int",
  workgroup_id_x: "int",
  workgroup_id_y: "int",
  workgroup_id_z: "int",
  wave_in_group: "int",
} as const;

/** The units that the arbiter of a compute unit issues instructions to. */
export const PIPES = [
  "valu",
  "matrix",
  "lds",
  "lds_direct",
  "scalar",
  "vmem_tex",
  "flat",
  "exp",
  "misc",
  "brmsg",
] as const;

export type Pipe = (typeof PIPES)[number];

const arbiterBits = Object.fromEntries(
  PIPES.flatMap((pipe) => [`issue_${pipe}`, `stall_${pipe}`]).map((name) => [name, "int"]),
) as Record<`${"issue" | "stall"}_${Pipe}`, "int">;

export const SAMPLE_DOMAINS = ["pc_sample_host_trap", "pc_sample_stochastic"] as const;

export const recordDomains = {
  pc_sample_host_trap: pcSample,
  pc_sample_stochastic: {
    ...pcSample,
    wave_issued: "int",
    /** As the file spells them, with their long prefixes. */
    instruction_type: "text",
    stall_reason: "text",
    wave_count: "int",
    dual_issue_valu: "int",
    ...arbiterBits,
  },
} as const;

export const detailDomains = {
  /** One row per period: collection was on from `start` to `end`, and off in the delay before it. */
  collection_period: { start: "int", end: "int", duration: "int", delay_start: "int", delay_end: "int" },
} as const;
