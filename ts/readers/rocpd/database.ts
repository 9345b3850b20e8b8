// SQLite itself, for the SQL that users write. A check reads the pages without it.
import { copyFileSync, symlinkSync } from "node:fs";
import type { Database, SQLiteValue } from "node-sqlite3-wasm";
import { withScratchPath } from "../../support/scratch-folder.js";
import { DamagedFile } from "../reader.js";
import { withFinishedFile } from "./open.js";
import { loadSqlite } from "./sqlite.js";

export type { Database };

/** Integers are exact: numbers while they are safe, bigints beyond. */
export type SqlRow = Record<string, SQLiteValue>;

const CACHE_KIB = 8192;
const DAMAGE = /malformed|not a database|disk I\/O|unsupported file format|too big|out of memory/;

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** The rows of a query, one at a time. */
export function* rowsOf(database: Database, sql: string): Iterable<SqlRow> {
  const statement = database.prepare(sql);
  try {
    yield* statement.iterate() as Iterable<SqlRow>;
  } finally {
    statement.finalize();
  }
}

async function useStaged<T>(staged: string, use: (database: Database) => T | Promise<T>): Promise<T> {
  const sqlite = await loadSqlite();
  const database = new sqlite.Database(staged, { readOnly: true });
  try {
    // Without shared memory, a write-ahead log can be read only under an exclusive lock, which is on the staged path.
    database.exec(
      `PRAGMA locking_mode = EXCLUSIVE; PRAGMA trusted_schema = OFF; PRAGMA cache_size = -${CACHE_KIB}`,
    );
    const verdict = String(database.get("PRAGMA quick_check(1)")?.quick_check);
    if (verdict !== "ok") throw new DamagedFile(`malformed database: ${verdict.split("\n").at(-1)}`);
    return await use(database);
  } catch (error) {
    if (!(error instanceof sqlite.SQLite3Error) || !DAMAGE.test(error.message)) throw error;
    throw new DamagedFile(`malformed database: ${error.message}`);
  } finally {
    database.close();
  }
}

/**
 * Gives `use` an SQLite database, plain or gzipped, read-only. Nothing is written beside it.
 * Throws `DamagedFile` if it is cut off, corrupt, or being written; a faulty query throws as it is.
 */
export function withDatabase<T>(path: string, use: (database: Database) => T | Promise<T>): Promise<T> {
  return withFinishedFile(path, (plain, log) =>
    // SQLite locks beside the path that it opens, so it gets one in a folder of its own.
    withScratchPath((staged) => {
      symlinkSync(plain, staged);
      if (log) copyFileSync(log, `${staged}-wal`);
      return useStaged(staged, use);
    }),
  );
}
