import { type Candidate, type Reader, withoutExtension } from "../reader.js";
import { byteOrderMarkLength } from "../text-bytes.js";
import { findKnownHeader } from "./known-header.js";
import { parseCsvName } from "./names.js";
import { findOtherHeader } from "./other-kinds.js";
import { readCsv } from "./read.js";

const TRACE_NAME = /_trace\.csv$/i;

/** A newer trace file, such as `out_ompt_trace.csv`. Its name does not show where the prefix ends. */
function isOfOtherKind({ baseName, named, head }: Candidate): boolean {
  return (
    !parseCsvName(baseName) && (named || TRACE_NAME.test(baseName)) && findOtherHeader(head()) !== undefined
  );
}

export const csvReader: Reader = {
  claim(candidate) {
    const { baseName, named, head } = candidate;
    if (isOfOtherKind(candidate)) return withoutExtension(baseName).replace(/(^|_)[^_]+(_api)?_trace$/i, "");
    const prefix = parseCsvName(baseName)?.prefix;
    if (prefix === undefined && !named) return undefined;
    const header = findKnownHeader(head(), byteOrderMarkLength(head()));
    if (header?.missing.length === 0) return prefix ?? withoutExtension(baseName);
    // In a folder, a table of the user's own may have such a name, but it will not be empty or cut in its header.
    const isCutEarly = /^("[\w",]*)?$/.test(head().toString("latin1"));
    if (prefix !== undefined) return named || isCutEarly ? prefix : undefined;
    return head().length === 0 && /\.csv$/i.test(baseName) ? withoutExtension(baseName) : undefined;
  },
  claimByName: ({ baseName }) => parseCsvName(baseName)?.prefix,
  isCompanion: isOfOtherKind,
  read: readCsv,
};
