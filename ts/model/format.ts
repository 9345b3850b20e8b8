/** Each format and its name in messages, from the one that keeps most of a record to the one that keeps least. */
export const FORMAT_LABELS = {
  json: "JSON",
  rocpd: "rocpd",
  csv: "CSV",
  perfetto: "Perfetto",
  otf2: "OTF2",
  summary: "the text summary",
  "collection-periods": "the collection-period log",
  "sdk-json": "the SDK test tool's JSON",
  "legacy-csv": "rocprof v1 or v2 CSV",
  "legacy-text": "rocprof v1 or v2 text",
  timemory: "timemory JSON",
  causal: "a causal profile",
  catalogue: "a counter catalogue",
  "counter-input": "a profiler input file",
  spm: "an SPM dump",
} as const;

export type Format = keyof typeof FORMAT_LABELS;

export const FORMATS = Object.keys(FORMAT_LABELS) as Format[];

/** The formats whose ids follow the conventions of rocprofiler-sdk. */
export const SDK_FORMATS: readonly Format[] = ["json", "rocpd", "csv", "perfetto", "otf2", "sdk-json"];

/** The formats of rocprof v1 and rocprofv2. */
export const LEGACY_FORMATS: readonly Format[] = ["legacy-csv", "legacy-text"];

/** The dialect of the table that rocprofiler-compute joins from several passes. */
export const JOINED = "joined";
/** The dialect of the files that `rocpd convert` writes. */
export const CONVERTED = "rocpd-convert";
/** The dialect of files from before ROCm 7.0, where a reader can tell. */
export const ROCM_6 = "rocm-6";
/** The dialect of counter files whose values were cut to integers, instance by instance. */
export const ROCM_6_2 = "rocm-6.2";
