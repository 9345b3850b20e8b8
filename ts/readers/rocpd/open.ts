import { appendFileSync, closeSync, existsSync, openSync, readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { isGzip, readAt } from "../../support/head.js";
import { withWindow } from "../byte-window.js";
import { DamagedFile, Reading } from "../reader.js";
import { realPathOf } from "../walk.js";
import { declaredBytes, HEADER_BYTES, isSqlite } from "./header.js";
import { PageFile } from "./pages/page-file.js";
import { type SqlTable, withTables } from "./pages/tables.js";

/** SQLite leaves this much of a journal zeroed once its transaction has ended. */
const JOURNAL_HEADER_BYTES = 28;

/** Node cannot ask for a file's locks. Linux lists them, by device and inode. */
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

function refuseCut(path: string, hasLog: boolean): void {
  const head = readAt(path, 0, HEADER_BYTES);
  const { size } = statSync(path);
  if (size < HEADER_BYTES && head[0] === 0x53)
    throw new DamagedFile("truncated: the database ends in its header", { offset: size });
  if (!isSqlite(head))
    throw new DamagedFile("malformed: it does not start as an SQLite database does", { offset: 0 });
  if (size < declaredBytes(head) && !hasLog) {
    throw new DamagedFile(`truncated: the database has ${size} of its ${declaredBytes(head)} bytes`, {
      offset: size,
    });
  }
}

function withUnpacked<T>(path: string, use: (plain: string) => Promise<T>): Promise<T> {
  return withWindow(new Reading({ path, name: path }, { domains: [] }), async (window) => {
    if (!isGzip(readAt(path, 0, 2))) return use(path);
    const { withScratchPath } = await import("../../support/scratch-folder.js");
    return withScratchPath(async (plain) => {
      for (; window.end > 0; await window.slide(window.end))
        appendFileSync(plain, window.bytes.subarray(0, window.end), { mode: 0o600 });
      return use(plain);
    });
  });
}

/**
 * Gives `use` the path of a database, unpacked if it was gzipped, and that of its write-ahead log if it has one.
 * Throws `DamagedFile` if it is cut off or being written.
 */
export async function withFinishedFile<T>(
  given: string,
  use: (plain: string, log: string | undefined) => T | Promise<T>,
): Promise<T> {
  const path = realPathOf(given);
  const log = statSync(`${path}-wal`, { throwIfNoEntry: false })?.isFile() ? `${path}-wal` : undefined;
  const state = () =>
    [path, `${path}-wal`]
      .map((file) => statSync(file, { throwIfNoEntry: false }))
      .map((stats) => (stats?.size ? `${stats.size} ${stats.mtimeMs}` : ""))
      .join();
  const before = state();
  refuseUnfinished(path);
  return withUnpacked(path, async (plain) => {
    refuseCut(plain, log !== undefined);
    return use(plain, log);
  }).finally(() => {
    // This also explains whatever else went wrong.
    if (state() !== before)
      throw new DamagedFile(
        "locked: the database changed while it was read; check it when its writer has ended",
      );
  });
}

/** Gives `use` the tables of a database. Nothing is written beside it. */
export function openTables<T>(path: string, use: (tables: ReadonlyMap<string, SqlTable>) => T): Promise<T> {
  return withFinishedFile(path, (plain, log) => {
    const descriptors: number[] = [];
    try {
      for (const file of log ? [plain, log] : [plain]) descriptors.push(openSync(file, "r"));
      return withTables(new PageFile(descriptors[0]!, descriptors[1]), use);
    } finally {
      for (const descriptor of descriptors) closeSync(descriptor);
    }
  });
}
