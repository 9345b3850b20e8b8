import { API_DOMAINS, type Domain, TRACED_DOMAINS } from "./domains/index.js";
import { SAMPLE_DOMAINS } from "./domains/sampling.js";
import type { ProblemKind } from "./problem.js";

/** What rules need to know of a format. One that keeps its records as they were sets few of these. */
export interface Traits {
  /** Its name in messages. */
  label: string;
  /** Whose conventions its records follow: rocprofiler-sdk's, those of rocprof v1 and v2, rocprof-sys's or PyTorch's. */
  conventions?: "sdk" | "legacy" | "system" | "pytorch";
  /** The domains that it has whenever the run has them. If set, it is compared with the run's other formats. */
  keeps?: readonly Domain[];
  /** The domains whose names or times it changes, so that statistics cannot be recomputed from them. */
  alters?: readonly Domain[];
  /** Which of `encoding`, `bad-row` and `broken-reference` its reader notes. Each brings in its `structure/*` rule. */
  problems?: readonly ProblemKind[];
  /** Each domain is a file of its own. */
  isSplit?: boolean;
  /** It is drawn for a viewer, and shows a renamed kernel under its symbol. */
  isTimeline?: boolean;
  /** It describes the process, and lists the symbols and counters that its records refer to by id. */
  hasDefinitions?: boolean;
  /** Whether it lists a counter for each agent that has it, or once, under the first. */
  listsCounters?: "per-agent" | "once";
  /** Whether each kernel symbol stands in the slot of its id, or symbols are recorded only if asked for. */
  listsSymbols?: "by-id" | "on-request";
  /** Kinds and operations are numbers, which a table in the file names. */
  numbersOperations?: boolean;
  /** Every record has a field for its agent, so a table without that column has lost it. */
  alwaysNamesAgent?: boolean;
  /** Where two kernels of a queue overlap, it moves their times until they meet. */
  movesOverlaps?: boolean;
  /** Its times are rounded to this many nanoseconds. */
  timeResolution?: number;
  /** A dispatch's kernel record and counter record are one row, which is there even if kernels were not traced. */
  makesKernelsFromCounters?: boolean;
  /** Its statistics may sum several domains in one table. */
  groupsStatistics?: boolean;
  /** One table may hold the records of many processes. */
  mergesProcesses?: boolean;
  /** One row may hold the counters of several passes, without saying which is of which. */
  mixesPasses?: boolean;
  /** A value may be the mean of the passes of a replayed kernel. */
  averagesPasses?: boolean;
  /** Its start and end times are those of another execution, or the mean of several. */
  borrowsTimes?: boolean;
  /** Each row is known to hold the counters of several passes. */
  joinsPasses?: boolean;
  /** It holds passes one after another, and each is read as a process. */
  splitsPasses?: boolean;
  /** The dispatches of one execution took turns at the sets of counters. */
  takesTurns?: boolean;
  /** Its writer gives the profiler definitions of counters that no catalogue has. */
  bringsCounters?: boolean;
  /** It describes every process of the files beside it. */
  describesAll?: boolean;
  /** Counter values have 6 decimals from 1 up, and 9 significant digits below. */
  roundsCounters?: boolean;
  /** Counter values are cut to integers: each instance as it is added, or perhaps the result. */
  truncatesCounters?: "instances" | "results";
  /** It may have 0 throughout in a column that its release did not record. */
  zeroFills?: "correlation_id" | "bytes";
}

const SLICED: readonly Domain[] = [...API_DOMAINS, "kernel_dispatch", "memory_copy"];
const STORED: readonly Domain[] = [...TRACED_DOMAINS, "counter_collection", "counter_value"];

/** From the format that keeps most of a record to the one that keeps least. */
const FORMAT_TRAITS = {
  json: {
    label: "JSON",
    conventions: "sdk",
    keeps: [...STORED, ...SAMPLE_DOMAINS],
    problems: ["encoding", "missing-field"],
    hasDefinitions: true,
    listsCounters: "per-agent",
    listsSymbols: "by-id",
    numbersOperations: true,
    alwaysNamesAgent: true,
  },
  rocpd: {
    label: "rocpd",
    conventions: "sdk",
    keeps: STORED.filter((domain) => domain !== "rocjpeg_api"),
    alters: ["marker_api"],
    problems: ["broken-reference", "missing-field"],
    hasDefinitions: true,
    listsCounters: "once",
    makesKernelsFromCounters: true,
    zeroFills: "bytes",
  },
  csv: {
    label: "CSV",
    conventions: "sdk",
    // The user may have left out any domain's file.
    keeps: [],
    problems: ["encoding", "bad-row"],
    isSplit: true,
    roundsCounters: true,
  },
  perfetto: {
    label: "Perfetto",
    conventions: "sdk",
    // Its counter records are samples on tracks.
    keeps: [...SLICED, "counter_collection"],
    alters: ["kernel_dispatch"],
    isTimeline: true,
    movesOverlaps: true,
  },
  otf2: {
    label: "OTF2",
    conventions: "sdk",
    keeps: [...SLICED, "memory_allocation"],
    alters: TRACED_DOMAINS,
    isTimeline: true,
  },
  "sdk-json": {
    label: "the SDK test tool's JSON",
    conventions: "sdk",
    problems: ["encoding", "missing-field"],
    hasDefinitions: true,
    listsSymbols: "on-request",
    numbersOperations: true,
  },
  pytorch: {
    label: "a PyTorch trace",
    conventions: "pytorch",
    problems: ["encoding", "missing-field"],
  },
  "legacy-csv": {
    label: "rocprof v1 or v2 CSV",
    conventions: "legacy",
    problems: ["encoding", "bad-row"],
    mixesPasses: true,
    truncatesCounters: "results",
  },
  "legacy-json": {
    label: "rocprof v1's trace",
    conventions: "legacy",
    problems: ["encoding", "missing-field"],
  },
  "legacy-text": {
    label: "rocprof v1 or v2 text",
    conventions: "legacy",
    problems: ["bad-row"],
    truncatesCounters: "results",
  },
  summary: { label: "the text summary", problems: ["bad-row"], groupsStatistics: true },
  "rocpd-summary": { label: "the text of rocpd summary", problems: ["bad-row"] },
  "collection-periods": { label: "the collection-period log", problems: ["bad-row"] },
  timemory: { label: "timemory JSON", conventions: "system" },
  causal: { label: "a causal profile", conventions: "system" },
  "system-metadata": { label: "the metadata of rocprof-sys" },
  catalogue: { label: "a counter catalogue" },
  "counter-input": { label: "a profiler input file" },
  workload: {
    label: "a rocprofiler-compute workload's description",
    describesAll: true,
    bringsCounters: true,
  },
  spm: { label: "an SPM dump" },
} satisfies Record<string, Traits>;

/** The dialect of the table that rocprofiler-compute joins from several passes. */
export const JOINED = "joined";
/** The dialect of a pass into which rocprofiler-compute has copied the times of another. */
export const RETIMED = "retimed";
/** The dialect of rocprofiler-compute's files with one row for each counter. */
export const LONG = "long";
/** The same, where it collected other counters at each dispatch instead of running passes. */
export const MULTIPLEXED = "long-multiplexed";
/** The dialect of the files that `rocpd convert` writes. */
export const CONVERTED = "rocpd-convert";
/** The dialect of files from before ROCm 7.0, where a reader can tell. */
export const ROCM_6 = "rocm-6";
/** The dialect of the first counter files. */
export const ROCM_6_2 = "rocm-6.2";
/** The dialect of the PyTorch traces whose times have no decimals. */
export const WHOLE_MICROSECONDS = "whole-microseconds";

/** Where a dialect differs from its format. */
const DIALECT_TRAITS: Record<string, Partial<Traits>> = {
  [CONVERTED]: { mergesProcesses: true, averagesPasses: true, makesKernelsFromCounters: true },
  [ROCM_6_2]: { truncatesCounters: "instances", zeroFills: "correlation_id" },
  [WHOLE_MICROSECONDS]: { timeResolution: 1000 },
  v2: { mixesPasses: false },
  [JOINED]: { borrowsTimes: true, joinsPasses: true },
  [RETIMED]: { mixesPasses: false, borrowsTimes: true },
  [LONG]: { mixesPasses: false, splitsPasses: true },
  [MULTIPLEXED]: { mixesPasses: false, splitsPasses: true, takesTurns: true },
};

export type Format = keyof typeof FORMAT_TRAITS;

export const FORMATS = Object.keys(FORMAT_TRAITS) as Format[];

const WITH_DIALECT = new Map(
  Object.entries(DIALECT_TRAITS).map(([dialect, differences]) => [
    dialect,
    new Map(FORMATS.map((format) => [format, { ...FORMAT_TRAITS[format], ...differences }])),
  ]),
);

/** The traits of a file, or of a format whatever its dialect. Cheap enough to ask for each row. */
export function traitsOf({ format, dialect = "" }: { format: Format; dialect?: string | undefined }): Traits {
  return WITH_DIALECT.get(dialect)?.get(format) ?? FORMAT_TRAITS[format];
}

export function formatsWhere(holds: (traits: Traits) => unknown): readonly Format[] {
  return FORMATS.filter((format) => holds(FORMAT_TRAITS[format]));
}

export const FORMAT_LABELS = Object.fromEntries(
  FORMATS.map((format) => [format, FORMAT_TRAITS[format].label]),
) as Record<Format, string>;

export const SDK_FORMATS = formatsWhere(({ conventions }) => conventions === "sdk");
export const LEGACY_FORMATS = formatsWhere(({ conventions }) => conventions === "legacy");
export const FORMATS_WITH_DEFINITIONS = formatsWhere(({ hasDefinitions }) => hasDefinitions);
