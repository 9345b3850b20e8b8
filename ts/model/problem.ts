import type { Place } from "./location.js";

/** What a reader can meet on its way through a file. Rules decide what each one means for the verdict. */
export type ProblemKind =
  /** Cut off, malformed or unreadable: none of the file's records are kept. */
  | "damaged"
  /** Intact, but not read: it is of another kind than its name says. */
  | "foreign"
  /** Not read, because an optional program is missing. */
  | "unavailable"
  | "encoding"
  | "missing-section"
  | "missing-field"
  | "bad-row"
  /** A row of which only times could not be read. */
  | "bad-time"
  /** A counter's column without any value. The message is the counter's name. */
  | "empty-counter"
  | "unescaped-quote"
  | "broken-reference"
  | "broken-trace"
  | "data-loss"
  | "stray-byte"
  | "stray-end";

interface Problem {
  message: string;
  place: Place;
  /** The message of an earlier release. It is never shown. */
  formerly?: string;
}

/** An exact count, and the first few. */
export interface Problems {
  count: number;
  examples: Problem[];
}

export const MAX_EXAMPLES = 10;

export class ProblemLog {
  readonly kinds: Partial<Record<ProblemKind, Problems>> = {};

  add(kind: ProblemKind, message: string, place: Place, formerly?: string): void {
    this.kinds[kind] ??= { count: 0, examples: [] };
    const problems = this.kinds[kind];
    if (problems.count++ < MAX_EXAMPLES)
      problems.examples.push({ message, place, ...(formerly && { formerly }) });
  }
}
