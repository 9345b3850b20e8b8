export const recordDomains = {
  /** A Perfetto slice that is none of rocprofv3's records. `depth` is its nesting on its track. */
  slice: {
    category: "text",
    name: "text",
    track: "text",
    start: "int",
    end: "int",
    duration: "int",
    depth: "int",
  },
} as const;

export const detailDomains = {} as const;
