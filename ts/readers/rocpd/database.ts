import {
  appendFileSync,
  copyFileSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import type { Database, SQLiteValue } from "node-sqlite3-wasm";
import { isGzip } from "../../support/head.js";
import { withWindow } from "../byte-window.js";
import { DamagedFile, Reading } from "../reader.js";
import { declaredBytes, HEADER_BYTES, isSqlite, readAt } from "./header.js";
import { loadSqlite } from "./sqlite.js";

export type { Database };

/** Integers are exact: numbers while they are safe, bigints beyond. */
export type SqlRow = Record<string, SQLiteValue>;

const CACHE_KIB = 8192;
/** SQLite leaves this much of a journal zeroed once its transaction has ended. */
const JOURNAL_HEADER_BYTES = 28;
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

/** This build of SQLite cannot see the locks of native ones. Linux lists them, by device and inode. */
function isWriteLocked(path: string): boolean {
  if (!existsSync(path) || !existsSync("/proc/locks")) return false;
  const { dev, ino } = statSync(path, { bigint: true });
  const device = [(dev >> 8n) & 0xfffn, (dev & 0xffn) | ((dev >> 12n) & 0xfff00n)];
  const file = [...device.map((number) => number.toString(16).padStart(2, "0")), ino].join(":");
  return new RegExp(` WRITE +\\S+ ${file} `).test(readFileSync("/proc/locks", "latin1"));
}

function refuseUnfinished(path: string): void {
  if (isWriteLocked(path) || isWriteLocked(`${path}-shm`)) {
    throw new DamagedFile("locked: another process is writing the database; check it when that has ended");
  }
  if (readAt(`${path}-journal`, 0, JOURNAL_HEADER_BYTES).some(Boolean)) {
    const journal = `${basename(path)}-journal`;
    throw new DamagedFile(
      `locked or unfinished: ${journal} shows that its writer is still running or was killed`,
    );
  }
}

function refuseCut(path: string): void {
  const head = readAt(path, 0, HEADER_BYTES);
  const { size } = statSync(path);
  if (size < HEADER_BYTES && head[0] === 0x53)
    throw new DamagedFile("truncated: the database ends in its header", { offset: size });
  if (!isSqlite(head))
    throw new DamagedFile("malformed: it does not start as an SQLite database does", { offset: 0 });
  if (size < declaredBytes(head) && !existsSync(`${path}-wal`)) {
    throw new DamagedFile(`truncated: the database has ${size} of its ${declaredBytes(head)} bytes`, {
      offset: size,
    });
  }
}

/** SQLite locks beside the path that it opens, so it gets one in a folder of its own. */
async function stage(path: string, staged: string): Promise<void> {
  await withWindow(new Reading({ path, name: path }, { domains: [] }), async (window) => {
    if (!isGzip(readAt(path, 0, 2))) return symlinkSync(path, staged);
    for (; window.end > 0; await window.slide(window.end)) {
      appendFileSync(staged, window.bytes.subarray(0, window.end), { mode: 0o600 });
    }
  });
  if (existsSync(`${path}-wal`)) copyFileSync(`${path}-wal`, `${staged}-wal`);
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
export async function withDatabase<T>(
  given: string,
  use: (database: Database) => T | Promise<T>,
): Promise<T> {
  const path = realpathSync(given);
  const before = statSync(path);
  refuseUnfinished(path);
  const folder = mkdtempSync(join(tmpdir(), "rocprof-check-"));
  try {
    const staged = join(folder, "staged.db");
    await stage(path, staged);
    refuseCut(staged);
    const result = await useStaged(staged, use);
    const after = statSync(path);
    if (after.mtimeMs === before.mtimeMs && after.size === before.size) return result;
    throw new DamagedFile(
      "locked: the database changed while it was read; check it when its writer has ended",
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
