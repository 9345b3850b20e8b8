import { type Candidate, type Reader, withoutExtension } from "../reader.js";

/** A file's metrics, as against timemory's `metadata` and `settings`, which have the same root. */
const TIMEMORY =
  /^\W{0,3}\s*\{\s*"timemory"\s*:\s*\{\s*"(?!metadata"|settings")[^"]*"\s*:\s*\{.*?"(properties|unit_repr|ranks|graph|children)"\s*:/s;
const CAUSAL_JSON = /^\W{0,3}\s*\{\s*"(rocprofsys|omnitrace)"\s*:\s*\{\s*"causal"\s*:/;
const METADATA =
  /^\W{0,3}\s*\{\s*"(rocprofiler-systems|rocprofsys|rocprof-sys|omnitrace|timemory)"\s*:\s*\{\s*"metadata"\s*:\s*\{/;
const COZ = /^\W{0,3}\s*(startup\s+time|experiment\s+selected)=/;

function opensWith({ baseName, named, head }: Candidate, extension: RegExp, opening: RegExp): boolean {
  return (named || extension.test(baseName)) && opening.test(head().toString("latin1"));
}

/** The files of a process end in its pid or rank. Its trace gets the same prefix. */
function prefixOf({ baseName }: Candidate): string {
  return `rocprof-sys${/-\d+(?=(\.tree)?\.json$)/i.exec(baseName)?.[0] ?? ""}`;
}

export const metadataReader: Reader = {
  claim: (candidate) => (opensWith(candidate, /\.json$/i, METADATA) ? prefixOf(candidate) : undefined),
  isCompanion: () => true,
  read: async (reading) => (await import("./metadata.js")).readMetadata(reading),
};

export const timemoryReader: Reader = {
  claim: (candidate) => (opensWith(candidate, /\.json$/i, TIMEMORY) ? prefixOf(candidate) : undefined),
  read: async (reading) => (await import("./timemory.js")).readTimemory(reading),
};

export const causalReader: Reader = {
  claim: (candidate) =>
    /\.coz$/i.test(candidate.baseName) ||
    opensWith(candidate, /\.coz$/i, COZ) ||
    opensWith(candidate, /\.json$/i, CAUSAL_JSON)
      ? withoutExtension(candidate.baseName)
      : undefined,
  read: async (reading) => (await import("./causal.js")).readCausal(reading),
};
