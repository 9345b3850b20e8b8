import { basename } from "node:path";
import type { Format } from "../model/format.js";
import type { Place } from "../model/location.js";
import { ProblemLog } from "../model/problem.js";
import type { Demand } from "../model/profile.js";
import type { Severity } from "../model/report.js";
import type { TableData } from "../model/table.js";
import { MAX_UNKNOWN_NAMES } from "../support/limits.js";
import { shorten } from "../support/wording.js";

export interface Input {
  /** Where the bytes are. */
  readonly path: string;
  /** What reports call it. */
  readonly name: string;
}

export interface FoundFile extends Input {
  readonly format: Format;
  readonly bytes: number;
  /** An earlier run has it too, and answers for it. */
  readonly isRepeat?: boolean;
}

export interface FoundRun {
  readonly name: string;
  readonly files: FoundFile[];
  /** What could not be read at the paths where it was found, if no job will report that. */
  readonly lostNearby?: readonly Lost[];
}

/** What is, or may be, profiler output, and is in no run. */
export interface Unread {
  file: string;
  reason: string;
  /** Set if a run, or a part of one, may be lost with it. */
  severity?: Severity;
}

export type Lost = Required<Unread>;

/** A file that may be profiler output. */
export interface Candidate extends Input {
  /** Without its folder and without `.gz`. */
  readonly baseName: string;
  /** The user named it, so its content counts whatever it is called. In a folder, names come first. */
  readonly named: boolean;
  /** The first 64 KiB, uncompressed; empty if it cannot be read. */
  head(): Buffer;
}

/** Tables that cost much and serve little, so readers fill them only when asked. */
export const ON_DEMAND_DOMAINS: readonly Demand[] = [
  "api_argument",
  "slice_argument",
  "operation",
  "shown_trace",
  "flows",
];

export interface ReadOptions {
  /** The tables that are asked for by name. */
  readonly domains: readonly Demand[];
  /** A trace is read as Perfetto shows it: rocprofv3's records are slices too, and counters are scaled by their unit. */
  readonly asPerfetto?: boolean;
}

/** Ends the reading of a file that cannot be trusted past this place. */
export class DamagedFile extends Error {
  constructor(
    message: string,
    readonly place: Place = {},
  ) {
    super(message);
  }
}

/** The refusal of a file that has more of something than a limit allows. */
export function tooMany(limit: number, what: string, place: Place): DamagedFile {
  return new DamagedFile(`refused: more than ${limit} ${what}`, place);
}

/** One file being read: where it is, and what the reader has learnt of it besides its records. */
export class Reading {
  dialect: string | undefined;
  content: unknown;
  readonly problems = new ProblemLog();
  readonly unchecked = new Set<string>();

  constructor(
    readonly input: Input,
    readonly options: ReadOptions,
    /** Hears of each stretch of the file's bytes as it is read. */
    readonly onProgress: (bytes: number) => void = () => {},
  ) {}

  /** Notes a key, column, table or kind of record that the reader does not know. */
  noteUnchecked(what: string): void {
    if (this.unchecked.size < MAX_UNKNOWN_NAMES) this.unchecked.add(shorten(what));
  }
}

export interface Reader {
  /** If the file is of this format, the prefix that it shares with the other files of its run. */
  claim(candidate: Candidate): string | undefined;
  /** The prefix of a file that has this format's name. However ruined, it joins a run of that prefix, if there is one. */
  claimByName?(candidate: Candidate): string | undefined;
  /** Whether a file that it claims could as well be a user's digest of rocprofv3's output. Beside that, it is left alone. */
  mayBeDigest?(candidate: Candidate): boolean;
  /** Whether a file that it claims has no prefix of its own, and joins a run of its folder. */
  isCompanion?(candidate: Candidate): boolean;
  /** What a file is that nobody claims, if it is like this format's files. */
  whyNotRead?(candidate: Candidate): string | undefined;
  /** The other files that hold some of this one's records. They need not exist. */
  partsOf?(path: string): string[];
  /** The tables of each process in the file, parents first. Throws `DamagedFile`. */
  read(reading: Reading): Promise<TableData[][]>;
}

/** The prefix before `_<suffix>`, which may be empty, or undefined if the name does not end so. */
export function prefixBefore(baseName: string, suffix: string): string | undefined {
  const lower = baseName.toLowerCase();
  if (lower === suffix) return "";
  return lower.endsWith(`_${suffix}`) ? baseName.slice(0, -suffix.length - 1) : undefined;
}

export function withoutExtension(baseName: string): string {
  return baseName.replace(/(?<=.)\.[^.]*$/, "");
}

/** Without its folder and without `.gz`. */
export function baseNameOf(path: string): string {
  return basename(path).replace(/\.gz$/i, "");
}
