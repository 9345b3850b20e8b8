import { type Candidate, prefixBefore, type Reader, withoutExtension } from "../reader.js";
import { realPathOf } from "../walk.js";
import { isSqlite, SQLITE_MAGIC, schemaText } from "./header.js";

const SUFFIX = "results.db";

/** The older RPD format has tables called `rocpd_string` and `rocpd_api`, but none of these. */
const OWN_TABLES = /rocpd_(info_(node|process|agent)|kernel_dispatch)/;

function isRocpd({ path, baseName, named, head }: Candidate): boolean {
  const hasOwnName = prefixBefore(baseName, SUFFIX) !== undefined || /^rocpd\b.*\.db$/.test(baseName);
  const schema = isSqlite(head()) ? schemaText(path, head()) : undefined;
  if (schema) return OWN_TABLES.test(schema);
  // Too damaged to say by its schema, or that is still in a write-ahead log.
  const text = head().toString("latin1");
  if (isSqlite(head())) return OWN_TABLES.test(text) || (hasOwnName && !text.includes("CREATE TABLE"));
  if (!hasOwnName) return false;
  return named || SQLITE_MAGIC.startsWith(text) || OWN_TABLES.test(text);
}

export const rocpdReader: Reader = {
  claim(candidate) {
    const { baseName, named } = candidate;
    if (!(named || /\.(db|rocpd|sqlite3?)$/i.test(baseName)) || !isRocpd(candidate)) return undefined;
    return prefixBefore(baseName, SUFFIX) ?? withoutExtension(baseName);
  },
  claimByName: ({ baseName }) =>
    prefixBefore(baseName, SUFFIX) ??
    (/^rocpd-\d.*\.db$/.test(baseName) ? withoutExtension(baseName) : undefined),
  partsOf: (path) => ["-wal", "-journal"].map((suffix) => realPathOf(path) + suffix),
  read: async (reading) => (await import("./read.js")).readRocpd(reading),
};
