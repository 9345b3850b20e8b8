import { dirname, join, resolve } from "node:path";
import { type Format, SDK_FORMATS, traitsOf } from "../model/format.js";
import { NUMBERED_PASS, workloadPassOf } from "../model/passes/names.js";
import { isZeros, readHead } from "../support/head.js";
import {
  baseNameOf,
  type Candidate,
  type FoundFile,
  type FoundRun,
  prefixBefore,
  withoutExtension,
} from "./reader.js";
import { READERS } from "./registry.js";
import type { Entry } from "./walk.js";

interface Claim {
  file: FoundFile;
  prefix: string;
}

export const SDK_READERS = READERS.filter(({ format }) => SDK_FORMATS.includes(format));

/** Any table or JSON file might be rocprof v1's or v2's by its name, so only the names that the tools choose count. */
const LEGACY_DEFAULT = /^(results(_\d+)?|(results_)?pmc_perf(_\d+)?)$/;

function claimOf({ path, name, stats }: Entry, format: Format, prefix: string): Claim {
  return { file: { path, name, bytes: stats?.size ?? 0, format }, prefix };
}

export function candidateOf({ path, name, stats }: Entry, named: boolean): Candidate {
  let head: Buffer | undefined;
  // Opening a pipe waits for its writer.
  const read = () => (stats?.isFile() ? readHead(path) : Buffer.alloc(0));
  return { path, name, baseName: baseNameOf(name), named, head: () => (head ??= read()) };
}

/** Formats of different families are never of one run. rocprof v1 and v2 write either text, or CSV and its trace. */
function familyOf(format: Format): string {
  const { conventions } = traitsOf({ format });
  if (format === "legacy-text") return format;
  return conventions === "legacy" || conventions === "pytorch" ? conventions : "";
}

/** Files with the same key form one run. The run's name would not do: `out/a_results.json` and `out/a/results.json` are two runs, both named `out/a`. */
function runKey({ file, prefix }: Claim): string {
  return `${dirname(file.name)}\0${prefix}\0${familyOf(file.format)}`;
}

/** The files of the ranks of one job differ only in their numbers. */
const patternOf = ({ name, format }: FoundFile) => `${format} ${baseNameOf(name).replace(/\d+/g, "0")}`;

/** Groups files into runs. Where a file's place depends on the others, it waits for `finish`. */
export class RunCollector {
  private readonly runs = new Map<string, FoundRun & { prefix: string }>();
  private readonly claimed = new Set<string>();
  private readonly byNameOnly: Claim[] = [];
  private readonly digests: Claim[] = [];
  private readonly companions: Claim[] = [];
  private readonly waiting = new Set<string>();

  /** Says whether a reader takes the file for its own. */
  offer(entry: Entry, candidate: Candidate, readers = READERS): boolean {
    for (const reader of readers) {
      const prefix = reader.claim(candidate);
      if (prefix === undefined) continue;
      const claim = claimOf(entry, reader.format, prefix);
      if (!candidate.named && reader.mayBeDigest?.(candidate)) {
        this.digests.push(claim);
        this.offerByName(entry, candidate, SDK_READERS);
      } else if (reader.isCompanion?.(candidate)) this.companions.push(claim);
      else this.add(claim);
      return true;
    }
    return readers === READERS && this.offerByName(entry, candidate, READERS);
  }

  /** Says whether the name settles it. Otherwise the other files may. */
  private offerByName(entry: Entry, candidate: Candidate, readers: typeof READERS): boolean {
    for (const reader of readers) {
      const prefix = reader.claimByName?.(candidate);
      if (prefix === undefined) continue;
      const claim = claimOf(entry, reader.format, prefix);
      const isOfSdk = familyOf(reader.format) === "";
      // A crash of the machine leaves zeros, and no user writes them.
      if ((isOfSdk || LEGACY_DEFAULT.test(prefix)) && isZeros(candidate.head())) {
        this.add(claim);
        return true;
      }
      this.byNameOnly.push(claim);
      if (isOfSdk) this.waiting.add(entry.name);
    }
    return false;
  }

  /** For a file that is known to be one, whatever it is called or holds. */
  addDatabase(entry: Entry): void {
    const baseName = baseNameOf(entry.name);
    const prefix = prefixBefore(baseName, "results.db") ?? withoutExtension(baseName);
    this.add(claimOf(entry, "rocpd", prefix));
  }

  /** Whether one of these has the name of a run's file, so that the other files may yet show it to be one. */
  mayAdoptAny(entries: readonly Entry[]): boolean {
    return entries.some(({ name }) => this.waiting.has(name));
  }

  finish(): FoundRun[] {
    this.adoptDigests();
    this.adoptByName();
    this.adoptCompanions();
    return Array.from(this.runs.values(), ({ name, files }) => ({ name, files }));
  }

  private filesOfSdk(): FoundFile[] {
    return [...this.runs.values()].flatMap(({ files }) =>
      files.filter(({ format }) => SDK_FORMATS.includes(format)),
    );
  }

  /** What may be a digest counts as output only in a folder that has none of rocprofv3's. */
  private adoptDigests(): void {
    const folders = new Set(this.filesOfSdk().map(({ name }) => dirname(name)));
    for (const claim of this.digests) if (!folders.has(dirname(claim.file.name))) this.add(claim);
  }

  /** However ruined, a file is output if it is named as part of a run, or as another rank's or pass's is. Else it may be any program's. */
  private adoptByName(): void {
    const patterns = new Set([...this.runs.values()].flatMap(({ files }) => files.map(patternOf)));
    const hasRecords = ({ format }: FoundFile) => SDK_FORMATS.includes(format) || format === "legacy-csv";
    for (const claim of this.byNameOnly) {
      const { file, prefix } = claim;
      // Many programs write a `results.json` or a `results.db`.
      const hasTellingName = SDK_FORMATS.includes(file.format)
        ? prefix !== "" || file.format === "csv"
        : NUMBERED_PASS.test(workloadPassOf(file.path) ?? "");
      if (
        (hasTellingName && patterns.has(patternOf(file))) ||
        this.runs.get(runKey(claim))?.files.some(hasRecords)
      )
        this.add(claim);
    }
  }

  /** A companion joins the run of its folder with the longest prefix that begins its own, or else the first run there. */
  private adoptCompanions(): void {
    const byFolder = new Map<string, string[]>();
    for (const { files, prefix } of this.companions.length > 0 ? this.runs.values() : []) {
      const folder = dirname(files[0]!.name);
      if (familyOf(files[0]!.format) !== "") continue;
      if (!byFolder.has(folder)) byFolder.set(folder, []);
      byFolder.get(folder)!.push(prefix);
    }
    for (const { file, prefix } of this.companions) {
      const prefixes = byFolder.get(dirname(file.name)) ?? [];
      const [longest] = prefixes
        .filter((other) => other === "" || `${prefix}_`.startsWith(`${other}_`))
        .sort((a, b) => b.length - a.length);
      // Records go with no other process than their own.
      const isFree = !SDK_FORMATS.includes(file.format);
      this.add({ file, prefix: longest ?? (isFree ? prefixes[0] : undefined) ?? prefix });
    }
  }

  add(claim: Claim): void {
    const { file, prefix } = claim;
    const place = resolve(file.path);
    if (this.claimed.has(place)) return;
    this.claimed.add(place);
    const key = runKey(claim);
    if (!this.runs.has(key))
      this.runs.set(key, { name: join(dirname(file.name), prefix), prefix, files: [] });
    this.runs.get(key)!.files.push(file);
  }
}
