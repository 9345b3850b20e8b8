import { type Reader, withoutExtension } from "../reader.js";
import { byteOrderMarkLength } from "../text-bytes.js";
import { parseCsvName } from "./kinds.js";
import { findKnownHeader } from "./known-header.js";
import { readCsv } from "./read.js";
import { splitRow } from "./split.js";

/** A sound table about a profile, under a header that is not the profiler's: a user's own digest of the run. */
function isDerivedTable(head: Buffer): boolean {
  const [names, cells] = head
    .toString("latin1", byteOrderMarkLength(head))
    .split(/\r?\n/, 2)
    .map((line) => splitRow(line, ","));
  return (
    names !== undefined &&
    names.length === cells?.length &&
    names.some((name) => /name|kernel|function|counter|dispatch|calls|duration/i.test(name)) &&
    !names.some((name) => /^[\d.]+$/.test(name)) &&
    !findKnownHeader(head, byteOrderMarkLength(head))
  );
}

export const csvReader: Reader = {
  claim({ baseName, named, head }) {
    const prefix = parseCsvName(baseName)?.prefix;
    if (prefix === undefined && !named) return undefined;
    const header = findKnownHeader(head(), byteOrderMarkLength(head()));
    if (header?.missing.length === 0) return prefix ?? withoutExtension(baseName);
    // In a folder, a table of the user's own may have such a name, but it will not be empty or cut in its header.
    const isCutEarly = /^("[\w",]*)?$/.test(head().toString("latin1"));
    if (prefix !== undefined) return named || isCutEarly ? prefix : undefined;
    return head().length === 0 && /\.csv$/i.test(baseName) ? withoutExtension(baseName) : undefined;
  },
  claimByName({ baseName, head }) {
    const prefix = parseCsvName(baseName)?.prefix;
    return prefix === undefined || isDerivedTable(head()) ? undefined : prefix;
  },
  read: readCsv,
};
