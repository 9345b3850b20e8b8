import { type Reader, withoutExtension } from "../reader.js";
import { byteOrderMarkLength } from "../text-bytes.js";
import { parseCsvName } from "./kinds.js";
import { findKnownHeader, readCsv } from "./read.js";

const csvReader: Reader = {
  format: "csv",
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
  claimByName: (baseName) => parseCsvName(baseName)?.prefix,
  read: readCsv,
};

export const csvReaders: Reader[] = [csvReader];
