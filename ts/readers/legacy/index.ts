import { parseCsvName } from "../csv/names.js";
import type { Candidate, Reader } from "../reader.js";
import { byteOrderMarkLength } from "../text-bytes.js";
import { isNamedAsPass } from "../workload/layout.js";
import { findLegacyHeader } from "./csv-header.js";
import { runPrefix, summedDomain } from "./names.js";
import { hasBanner, holdsRecord, RECORD_START } from "./text-signs.js";

const CSV_NAME = /\.csv$/i;
const TEXT_NAME = /\.(txt|log|out|stdout)$/i;

const NAME_OF_BOTH = /(hip|hsa)_stats\.csv$/i;
const CUT_HEADER = /^("?Index"?,"?KernelN|Dispatch_ID,GPU_ID)[^\r\n]*$/;
const RESULTS_OF_A_PASS = /(^|[\\/])pmc_\d+[\\/]results_[^\\/]+\.csv$/;

function isLegacyCsv({ path, baseName, named, head }: Candidate): boolean {
  const content = findLegacyHeader(head(), byteOrderMarkLength(head()))?.content;
  // rocprofv3's statistics have these columns and more, which a user may have cut off.
  const isOfRocprofv3 = parseCsvName(baseName) && !NAME_OF_BOTH.test(baseName);
  if (content === "statistics") return !isOfRocprofv3 && (named || /stats/i.test(baseName));
  if (content) return true;
  return head().length === 0 ? RESULTS_OF_A_PASS.test(path) : CUT_HEADER.test(head().toString("latin1"));
}

/** The user names these files, so they are known by their headers, in a folder too. */
export const legacyCsvReader: Reader = {
  claim(candidate) {
    const { baseName, named } = candidate;
    const isOwn = (named || CSV_NAME.test(baseName)) && (isLegacyCsv(candidate) || isNamedAsPass(candidate));
    return isOwn ? runPrefix(baseName) : undefined;
  },
  claimByName: ({ baseName }) => (CSV_NAME.test(baseName) ? runPrefix(baseName) : undefined),
  mayBeDigest({ baseName, head }) {
    const header = findLegacyHeader(head(), byteOrderMarkLength(head()));
    if (header?.content === "statistics") return !summedDomain(baseName);
    return header?.content === "dispatches" && !CUT_HEADER.test(header.names.join());
  },
  read: async (reading) => (await import("./read-csv.js")).readLegacyCsv(reading),
};

export const legacyTextReader: Reader = {
  claim({ baseName, named, head }) {
    const mayBe = TEXT_NAME.test(baseName) || (named && !/\.(csv|json)$/i.test(baseName));
    return mayBe && RECORD_START.test(head().toString("latin1")) ? runPrefix(baseName) : undefined;
  },
  read: async (reading) => (await import("./read-text.js")).readLegacyText(reading),
};

/**
 * For a named file that is of no other kind: a log whose records come late, or that has none.
 * In a folder, such a log is mostly that of a run whose records went to other files.
 */
export const legacyLogReader: Reader = {
  ...legacyTextReader,
  claim({ path, baseName, named, head }) {
    const text = named ? head().toString("latin1") : "";
    const isText = text !== "" && !text.slice(0, 64).includes("\0");
    return isText && (hasBanner(text) || holdsRecord(path)) ? runPrefix(baseName) : undefined;
  },
};
