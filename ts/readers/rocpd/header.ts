import { existsSync } from "node:fs";
import { readAt } from "../../support/head.js";

export const SQLITE_MAGIC = "SQLite format 3\0";
export const HEADER_BYTES = 100;

export const INTERIOR_PAGE = 5;
export const LEAF_PAGE = 13;
/** Enough of the schema to tell whose database it is. */
const MAX_SCHEMA_PAGES = 16;

export function isSqlite(head: Buffer): boolean {
  return head.toString("latin1", 0, SQLITE_MAGIC.length) === SQLITE_MAGIC;
}

export function pageSize(head: Buffer): number {
  return head.readUInt16BE(16) === 1 ? 65536 : head.readUInt16BE(16);
}

/** The length that a database says it has; 0 if its writer did not keep that figure up. */
export function declaredBytes(head: Buffer): number {
  return head.readUInt32BE(24) === head.readUInt32BE(92) ? pageSize(head) * head.readUInt32BE(28) : 0;
}

/**
 * The first pages of a database's schema as text, to recognise it without reading it all.
 * Undefined if they are damaged, still in a write-ahead log or, in a gzipped file, beyond `head`.
 */
export function schemaText(path: string, head: Buffer): string | undefined {
  const size = head.length >= 512 ? pageSize(head) : 0;
  if (size < 512) return undefined;
  const pending = [1];
  let text = "";
  for (let visited = 0; visited < MAX_SCHEMA_PAGES && pending.length > 0; visited++) {
    const offset = (pending.shift()! - 1) * size;
    const page =
      offset + size <= head.length ? head.subarray(offset, offset + size) : readAt(path, offset, size);
    const start = offset === 0 ? HEADER_BYTES : 0;
    if (page.length < size || (page[start] !== LEAF_PAGE && page[start] !== INTERIOR_PAGE)) return undefined;
    if (page[start] === LEAF_PAGE) {
      text += page.toString("latin1");
      continue;
    }
    const cells = Array.from(
      { length: Math.min(page.readUInt16BE(start + 3), MAX_SCHEMA_PAGES) },
      (_, cell) => page.readUInt16BE(start + 12 + 2 * cell),
    );
    if (cells.some((cell) => cell + 4 > size)) return undefined;
    pending.unshift(...[...cells, start + 8].map((cell) => page.readUInt32BE(cell)));
  }
  return text.includes("CREATE") || !existsSync(`${path}-wal`) ? text : undefined;
}
