import { closeSync, openSync, type Stats } from "node:fs";
import { basename, dirname, normalize } from "node:path";
import { messageOf, UsageError } from "../support/errors.js";
import { readHead, whyNotItself } from "../support/head.js";
import { statOrNothing } from "../support/stat.js";
import { parseCsvName } from "./csv/names.js";
import { type PathInput, resolveInputs } from "./inputs.js";
import { judgeUnclaimed, THREAD_TRACE_FOLDER } from "./not-read.js";
import { isPackageIndex } from "./package-index.js";
import { baseNameOf, type FoundFile, type FoundRun, type Input, type Lost, type Unread } from "./reader.js";
import { candidateOf, RunCollector, SDK_READERS } from "./run-collector.js";
import { type Entry, inNaturalOrder, walk } from "./walk.js";
import { withSystemInfo } from "./workload/layout.js";

export type { FoundFile, FoundRun };

export interface Discovery {
  runs: FoundRun[];
  /** What is in no run: files that were named, and whatever in a folder looks like profiler output. */
  ignored: { file: string; reason: string }[];
  /** Those of them with which a run, or a part of one, may be lost. */
  lost: Lost[];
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

/** Why no reader claims a file that the user named. */
function whyUnclaimed(path: string, stats: Stats): string {
  if (!stats.isFile()) return "not a regular file; for a pipe, give `-` and use standard input";
  return whyUnreadable(path) ?? whyNotItself(readHead(path)) ?? "not profiler output of any known kind";
}

const MAY_BE_RENAMED = /\.(csv|json|pb)(\.gz)?$/i;

const NO_OUTPUT = "no profiler output was found there";

/**
 * Returns the entries that no reader takes. Names come first, so that a user's own tables are left alone.
 * Where they find nothing, the files may have been renamed.
 */
function offerAll(entries: readonly Entry[], collector: RunCollector): Entry[] {
  const isTakenByName = (entry: Entry) =>
    entry.stats?.isFile() !== false && collector.offer(entry, candidateOf(entry, false));
  const isTakenByContent = (entry: Entry) =>
    Boolean(entry.stats?.isFile() && entry.stats.size) &&
    MAY_BE_RENAMED.test(entry.name) &&
    !parseCsvName(baseNameOf(entry.name)) &&
    collector.offer(entry, candidateOf(entry, true), SDK_READERS);
  const rest = entries.filter((entry) => !isTakenByName(entry));
  return rest.length < entries.length ? rest : rest.filter((entry) => !isTakenByContent(entry));
}

class Finder {
  private readonly collector = new RunCollector();
  private readonly unread: Unread[] = [];
  private readonly indexes: Entry[] = [];

  constructor(inputs: readonly Input[]) {
    if (inputs.length === 0) throw new UsageError("no path was given");
    for (const { path, name } of inputs) {
      const stats = statOrNothing(path);
      if (stats && !stats.isDirectory()) {
        this.takeNamed({ path: normalize(path), name: name === path ? normalize(name) : name, stats });
      } else if (!(stats && this.search({ path, name: path, stats })) && !this.takeRunNamed(path)) {
        // A shell pattern such as out/* also names folders that hold only the parts of another file.
        if (stats && inputs.some((other) => other.path.startsWith(`${path}.`))) continue;
        throw new UsageError(`${name}: ${stats ? NO_OUTPUT : whyUnreadable(path)}`);
      }
    }
  }

  async openPackages(): Promise<void> {
    for (const index of this.indexes.splice(0)) {
      const { membersOf } = await import("./package-members.js");
      const members = membersOf(index, index.stats?.size ?? 0);
      if (typeof members === "string")
        this.unread.push({ file: index.name, reason: members, severity: "error" });
      else
        for (const member of members)
          this.takeMember({ ...member, stats: statOrNothing(member.path) }, index);
    }
  }

  finish(): Discovery {
    const runs = withSystemInfo(inNaturalOrder(this.collector.finish(), (run) => run.name));
    const read = new Set(runs.flatMap(({ files }) => files.map(({ name }) => name)));
    const unopened = this.indexes.map(
      ({ name }): Unread => ({ file: name, reason: "not read: a package's index" }),
    );
    const byFile = new Map([...this.unread, ...unopened].map((unread) => [unread.file, unread]));
    const unread = [...byFile.values()].filter(({ file }) => !read.has(file));
    // A package that has lost all its databases is a fault, where a folder without output is a mistaken path.
    if (runs.length === 0 && !unread.some(({ severity }) => severity === "error")) {
      const lines = unread.slice(0, 10).map(({ file, reason }) => `${file}: ${reason}`);
      throw new UsageError(lines.join("\n") || NO_OUTPUT);
    }
    return {
      runs,
      ignored: unread.map(({ file, reason }) => ({ file, reason })),
      lost: unread.filter((item): item is Lost => item.severity !== undefined),
    };
  }

  private takeNamed(entry: Entry): void {
    const isFile = entry.stats!.isFile();
    if (isFile && (this.takeIfIndex(entry, true) || this.collector.offer(entry, candidateOf(entry, true))))
      return;
    const unread = isFile ? judgeUnclaimed(entry, candidateOf(entry, true)) : undefined;
    this.unread.push(unread ?? { file: entry.name, reason: whyUnclaimed(entry.path, entry.stats!) });
  }

  private takeMember(member: Entry, index: Entry): void {
    if (member.stats?.isFile()) {
      this.collector.addDatabase(member);
    } else {
      const reason = `${index.name} lists this database, but there is no such file`;
      this.unread.push({ file: member.name, reason, severity: "error" });
    }
  }

  private takeIfIndex(entry: Entry, named: boolean): boolean {
    const isIndex = isPackageIndex(candidateOf(entry, named));
    if (isIndex) this.indexes.push(entry);
    return isIndex;
  }

  /** Says whether anything in the folder is, or may be, profiler output. */
  private search(folder: Entry): boolean {
    const isLeaf = (name: string) => THREAD_TRACE_FOLDER.test(name);
    const entries = isLeaf(basename(folder.name)) ? [folder] : [...walk(folder, isLeaf)];
    if (entries[0]?.name === folder.name && entries[0].failure)
      throw new UsageError(`${folder.name}: ${entries[0].failure}`);
    const files = entries.filter((entry) => !this.takeIfIndex(entry, false));
    const rest = offerAll(files, this.collector);
    const unread = rest.flatMap((entry) => judgeUnclaimed(entry, candidateOf(entry, false)) ?? []);
    for (const item of unread) this.unread.push(item);
    return rest.length < entries.length || unread.length > 0 || this.collector.mayAdoptAny(rest);
  }

  /** Takes the files of the run that a report calls by this path: a folder, and a prefix in it. */
  private takeRunNamed(path: string): boolean {
    const beside = new RunCollector();
    offerAll([...walk({ path: dirname(path), name: dirname(path), stats: undefined }, () => true)], beside);
    const files = beside.finish().flatMap((run) => (run.name === normalize(path) ? run.files : []));
    for (const file of files) this.collector.add({ file, prefix: basename(path) });
    return files.length > 0;
  }
}

/** Finds the profiler output at these paths, and groups it into runs by folder and prefix. */
export async function findRuns(paths: PathInput | readonly PathInput[]): Promise<Discovery> {
  const finder = new Finder(await resolveInputs(paths));
  await finder.openPackages();
  return finder.finish();
}

/** For a caller that has no report of the job. A run that is known to be lost is refused, and each run tells of what may be. */
export async function findWholeRuns(paths: PathInput | readonly PathInput[]): Promise<FoundRun[]> {
  const { runs, lost } = await findRuns(paths);
  const fault = lost.find(({ severity }) => severity === "error");
  if (fault) throw new UsageError(`${fault.file}: ${fault.reason}`);
  return lost.length > 0 ? runs.map((run) => ({ ...run, lostNearby: lost })) : runs;
}

/** `findRuns` for paths that hold no package, whose index takes a parser that is loaded on demand. */
export function discover(inputs: readonly Input[]): Discovery {
  return new Finder(inputs).finish();
}
