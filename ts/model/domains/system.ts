/** One call path of a timemory profile. */
const callPath = {
  metric: "text",
  /** The entry in the file's list of ranks, from 0. */
  rank: "int",
  name: "text",
  /** 0 for an outermost call, in both layouts. */
  depth: "int",
  /** The threads that it stands for, as timemory numbers them. Absent where the file does not say. */
  threads: "text",
  calls: "int",
  /** Inclusive, in the metric's base unit: nanoseconds for a clock. */
  value: "float",
} as const;

const experiment = {
  /** The function, or the `file:line`, that was sped up. */
  name: "text",
  /** In percent. */
  virtual_speedup: "int",
  /** The time that passed, less the delays that were inserted. */
  duration: "int",
} as const;

export const recordDomains = {
  /** A slice that is none of rocprofv3's records. Its end and `depth` are those that Perfetto shows. */
  slice: {
    category: "text",
    name: "text",
    track: "text",
    start: "int",
    end: "int",
    duration: "int",
    depth: "int",
    /** The end that its writer gave it, where that is not the one that Perfetto shows. */
    written_end: "int",
    /** How many flow arrows leave it. Read only for `validate/perfetto`. */
    flows_out: "int",
  },
  /** A row of timemory's flat layout. `indent` is what was written before its name to show the depth. */
  timemory_row: { ...callPath, indent: "text" },
  /** A node of timemory's tree layout. `level` is its nesting in the file, which a flat profile does not call depth. */
  timemory_node: { ...callPath, level: "int" },
  causal_experiment: experiment,
} as const;

export const detailDomains = {
  /** One debug annotation of a slice, in the column of its type. Read only when a rule needs it. */
  slice_argument: { ...recordDomains.slice, argument: "text", integer: "int", value: "float", text: "text" },
  /** One metric of a timemory file. */
  timemory_metric: { metric: "text", type: "text" },
  /** How often an experiment passed a progress point. */
  causal_progress: { ...experiment, point: "text", visits: "int" },
  /** How many samples fell in a function or on a line. A place can have several rows. */
  causal_sample: { name: "text", samples: "int" },
} as const;
