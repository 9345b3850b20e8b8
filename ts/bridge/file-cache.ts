import { statSync } from "node:fs";
import { resolve } from "node:path";
import { Run } from "../engine/run.js";
import type { FileData } from "../model/profile.js";
import type { FoundFile, FoundRun } from "../readers/discover.js";
import { assembleProfile, readRun } from "../readers/read-run.js";
import { ON_DEMAND_DOMAINS, type ReadOptions } from "../readers/reader.js";
import { pathsOf } from "../readers/registry.js";

/** Limits on what stays cached besides the run in use. The size is that of the files on disk. */
const MAX_OTHER_FILES = 64;
const MAX_OTHER_BYTES = 128 * 2 ** 20;

interface Entry {
  data: FileData;
  bytes: number;
  domains: ReadOptions["domains"];
}

function stateOf(path: string): string {
  try {
    const { ino, size, mtimeNs, ctimeNs } = statSync(path, { bigint: true });
    return [ino, size, mtimeNs, ctimeNs].join();
  } catch {
    // The reader reports why.
    return "";
  }
}

/** Changes when the file does, or one of its parts. */
function identify(file: FoundFile): string {
  return [resolve(file.path), file.path, file.name, ...pathsOf(file).map(stateOf)].join("\0");
}

/** Keeps the tables of recent files, so that a file is read once however many tests use it. */
export class FileCache {
  /** The least recently used first. */
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly readFiles = readRun) {}

  read: typeof readRun = async (run: FoundRun, options, onProgress) => {
    const keys = new Map(run.files.map((file) => [file, identify(file)]));
    const domains = ON_DEMAND_DOMAINS.filter((domain) => options.domains.includes(domain));
    const lacking = run.files.filter((file) => {
      const entry = this.entries.get(keys.get(file)!);
      return !entry || domains.some((domain) => !entry.domains.includes(domain));
    });
    this.evictAllBut(new Set(keys.values()));
    const fresh = await this.readFiles({ ...run, files: lacking }, options, onProgress);
    for (const file of lacking) {
      const data = fresh.files.find(({ path }) => path === file.path) as FileData;
      this.entries.set(keys.get(file)!, { data, bytes: file.bytes, domains });
    }
    const files = Array.from(keys.values(), (key) => this.touch(key));
    return lacking.length === files.length ? fresh : assembleProfile(run.name, files);
  };

  private touch(key: string): FileData {
    const entry = this.entries.get(key)!;
    this.entries.delete(key);
    this.entries.set(key, entry);
    return entry.data;
  }

  private evictAllBut(inUse: Set<string>): void {
    let files = 0;
    let bytes = 0;
    for (const [key, entry] of [...this.entries].reverse()) {
      if (inUse.has(key)) continue;
      files += 1;
      bytes += entry.bytes;
      if (files > MAX_OTHER_FILES || bytes > MAX_OTHER_BYTES) this.entries.delete(key);
    }
  }
}

export const fileCache = new FileCache();

/** A run whose files are read through the cache. */
export function cachedRun(found: FoundRun, onProgress: () => void): Run {
  const run = new Run(found);
  run.read = (domains = []) => fileCache.read(found, { domains }, onProgress);
  return run;
}
