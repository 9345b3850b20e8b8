export const recordDomains = {
  /** One counter on one architecture, as a catalogue file defines it. `type` is its kind, such as `derived`. */
  counter_definition: {
    architecture: "text",
    name: "text",
    type: "text",
    block: "text",
    event: "text",
    expression: "text",
  },
  /** A counter that a profiler's input file asks for; `pass` is its `pmc` line or job, from 1. */
  counter_request: { name: "text", pass: "int" },
  /** One file of an SPM dump. The descriptor has no `xcc`. */
  spm_file: { xcc: "int", bytes: "int" },
} as const;

export const detailDomains = {} as const;
