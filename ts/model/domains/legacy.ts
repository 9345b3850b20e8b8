/** What only rocprof v1 and v2 record of a dispatch. */
export const legacyDispatch = {
  wave_size: "int",
  /** The packet's slot in its queue. */
  queue_index: "int",
  /** When the host submitted the packet, and when it saw the kernel complete. */
  dispatch_time: "int",
  complete_time: "int",
} as const;

export const recordDomains = {
  /** A program counter that rocprofv2 sampled. */
  pc_sample: { dispatch_id: "int", timestamp: "int", agent: "int", address: "text", shader_engine: "int" },
} as const;
