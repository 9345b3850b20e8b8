import { closeSync, openSync, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join, normalize } from "node:path";
import { LEGACY_FORMATS, SDK_FORMATS } from "../model/format.js";
import { messageOf, UsageError } from "../support/errors.js";
import { readHead, whyNotItself } from "../support/head.js";
import { parseCsvName } from "./csv/kinds.js";
import { baseNameOf, type Candidate, type FoundFile, type FoundRun, type Input } from "./reader.js";
import { READERS } from "./registry.js";
import { withSystemInfo } from "./workload/layout.js";

export type { FoundFile, FoundRun };

export interface Discovery {
  runs: FoundRun[];
  /** Named files of no known kind, and folders that could not be listed. */
  ignored: { file: string; reason: string }[];
}

/** Digits compare as numbers, so that `pmc_2` comes before `pmc_10`. */
function inNaturalOrder<T>(items: Iterable<T>, nameOf: (item: T) => string): T[] {
  const keyed = Array.from(items, (item) => ({
    item,
    key: nameOf(item).replace(/\d+/g, (digits) => digits.padStart(24, "0")),
  }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : a.key > b.key ? 1 : 0)).map(({ item }) => item);
}

/** Undefined for a link that leads nowhere or in a circle. */
function statOrNothing(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function whyUnreadable(path: string): string | undefined {
  try {
    closeSync(openSync(path, "r"));
    return undefined;
  } catch (error) {
    const isAbsent = (error as NodeJS.ErrnoException).code === "ENOENT";
    return isAbsent ? "no such file or directory" : `unreadable: ${messageOf(error)}`;
  }
}

/** Why no reader claims a file, where that is more than its being another program's. */
function whyUnclaimed(path: string, stats: Stats): string | undefined {
  if (!stats.isFile()) return "not a regular file; for a pipe, give `-` and use standard input";
  return whyUnreadable(path) ?? whyNotItself(readHead(path));
}

/**
 * Files with the same key form one run. The run's name would not do: `out/a_results.json` and `out/a/results.json`
 * are two runs, both named `out/a`. rocprof v1 and v2 write one format at a time, so each format is a run of its own.
 */
function runKey({ name, format }: FoundFile, prefix: string): string {
  return `${dirname(name)}\0${prefix}\0${LEGACY_FORMATS.includes(format) ? format : ""}`;
}

const MAY_BE_RENAMED = /\.(csv|json|pb)(\.gz)?$/i;
const SDK_READERS = READERS.filter(({ format }) => SDK_FORMATS.includes(format));

class Finder {
  readonly runs = new Map<string, FoundRun>();
  ignored: Discovery["ignored"] = [];
  private readonly claimedByNameOnly: { file: FoundFile; prefix: string }[] = [];
  private readonly digests: { file: FoundFile; prefix: string }[] = [];
  private readonly claimed = new Set<string>();

  constructor(private readonly descends = true) {}

  /** Says whether there was profiler output in it. */
  private searchFolder(
    folder: string,
    offer: (path: string, stats?: Stats) => boolean,
    visited = new Set<string>(),
  ): boolean {
    let names: string[];
    try {
      const real = realpathSync(folder);
      if (visited.has(real)) return false;
      visited.add(real);
      names = readdirSync(folder);
    } catch (error) {
      this.ignored.push({ file: folder, reason: messageOf(error) });
      return false;
    }
    let found = false;
    for (const name of inNaturalOrder(names, String)) {
      // macOS leaves a file's attributes under its name, after `._`.
      if (name.startsWith("._")) continue;
      const path = join(folder, name);
      const stats = statOrNothing(path);
      if (stats?.isDirectory()) found = (this.descends && this.searchFolder(path, offer, visited)) || found;
      else if (!stats || stats.isFile()) found = offer(path, stats) || found;
    }
    return found;
  }

  /** Names come first, so that a user's own tables are left alone. Where they find nothing, the files may have been renamed. */
  search(folder: string): boolean {
    const byName = (path: string, stats?: Stats) => this.offer({ path, name: path }, stats, false);
    const byContent = (path: string, stats?: Stats) =>
      Boolean(stats?.size) &&
      MAY_BE_RENAMED.test(path) &&
      !parseCsvName(baseNameOf(path)) &&
      this.offer({ path, name: path }, stats, true, SDK_READERS);
    return this.searchFolder(folder, byName) || this.searchFolder(folder, byContent);
  }

  /** Takes the files of the run that a report calls by this path: a folder, and a prefix in it. */
  takeRunNamed(path: string): boolean {
    const beside = new Finder(false);
    beside.search(dirname(path));
    beside.adoptDigests();
    beside.adoptByName();
    const files = [...beside.runs.values()].flatMap((run) => (run.name === normalize(path) ? run.files : []));
    for (const file of files) this.add(file, basename(path));
    return files.length > 0;
  }

  offer(input: Input, stats: Stats | undefined, named: boolean, readers = READERS): boolean {
    let head: Buffer | undefined;
    const candidate: Candidate = {
      ...input,
      baseName: baseNameOf(input.name),
      named,
      head: () => (head ??= readHead(input.path)),
    };
    const file = { ...input, bytes: stats?.size ?? 0 };
    for (const reader of readers) {
      const prefix = reader.claim(candidate);
      if (prefix === undefined) continue;
      const found = { ...file, format: reader.format };
      if (!named && reader.mayBeDigest?.(candidate)) this.digests.push({ file: found, prefix });
      else this.add(found, prefix);
      return true;
    }
    for (const reader of READERS) {
      const prefix = reader.claimByName?.(candidate);
      if (prefix !== undefined)
        this.claimedByNameOnly.push({ file: { ...file, format: reader.format }, prefix });
    }
    return false;
  }

  /** What may be a digest counts as output only in a folder that has none of rocprofv3's. */
  adoptDigests(): void {
    const files = [...this.runs.values()].flatMap((run) => run.files);
    const folders = new Set(
      files.filter(({ format }) => SDK_FORMATS.includes(format)).map(({ name }) => dirname(name)),
    );
    for (const { file, prefix } of this.digests) if (!folders.has(dirname(file.name))) this.add(file, prefix);
  }

  /** A file named as part of a run is part of it, however ruined. Alone, it may be any program's. */
  adoptByName(): void {
    for (const { file, prefix } of this.claimedByNameOnly) {
      const run = this.runs.get(runKey(file, prefix));
      if (run?.files.some(({ format }) => SDK_FORMATS.includes(format) || format === "legacy-csv"))
        this.add(file, prefix);
    }
    this.ignored = this.ignored.filter(({ file }) => !this.claimed.has(normalize(file)));
  }

  private add(file: FoundFile, prefix: string): void {
    if (this.claimed.has(file.path)) return;
    this.claimed.add(file.path);
    const key = runKey(file, prefix);
    if (!this.runs.has(key)) this.runs.set(key, { name: join(dirname(file.name), prefix), files: [] });
    this.runs.get(key)!.files.push(file);
  }
}

/** Finds the profiler output at these paths, and groups it into runs by folder and prefix. */
export function discover(inputs: readonly Input[]): Discovery {
  if (inputs.length === 0) throw new UsageError("no path was given");
  const finder = new Finder();
  for (const { path, name } of inputs) {
    const stats = statOrNothing(path);
    if (!stats && finder.takeRunNamed(path)) continue;
    if (!stats) throw new UsageError(`${name}: ${whyUnreadable(path)}`);
    if (stats.isDirectory()) {
      if (finder.search(path) || finder.takeRunNamed(path)) continue;
      // A shell pattern such as out/* also names folders that hold only the parts of another file.
      if (inputs.some((other) => other.path.startsWith(`${path}.`))) continue;
      const cause = finder.ignored.find(({ file }) => file === path)?.reason;
      throw new UsageError(`${name}: ${cause ?? "no profiler output was found there"}`);
    }
    const input = { path: normalize(path), name: name === path ? normalize(name) : name };
    if (!stats.isFile() || !finder.offer(input, stats, true)) {
      finder.ignored.push({
        file: name,
        reason: whyUnclaimed(path, stats) ?? "not profiler output of any known kind",
      });
    }
  }
  finder.adoptDigests();
  finder.adoptByName();
  const { runs, ignored } = finder;
  if (runs.size === 0)
    throw new UsageError(ignored.map(({ file, reason }) => `${file}: ${reason}`).join("\n"));
  return { runs: withSystemInfo(inNaturalOrder(runs.values(), (run) => run.name)), ignored };
}
