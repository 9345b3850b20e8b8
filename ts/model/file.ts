import type { Format } from "./format.js";
import type { ProblemKind, Problems } from "./problem.js";

export interface ProfileFile {
  /** An earlier run of the job has it too, and answers for its faults. @internal */
  readonly isRepeat?: boolean;
  /** Where the bytes are. */
  readonly path: string;
  /** What reports call it: the path, unless it stands in for standard input or a loaded object. */
  readonly name: string;
  readonly format: Format;
  /** Set where the format has more than one writer or era and it matters to a rule. */
  readonly dialect: string | undefined;
  /** @internal */
  readonly problems: Partial<Record<ProblemKind, Problems>>;
  /** Keys, columns, tables and record kinds that the reader does not know. @internal */
  readonly unchecked: readonly string[];
  /** What the reader parsed, where rules need more than its tables. Plain data, as it may cross threads. @internal */
  readonly content?: unknown;
}

/** Why the file gave no records, if it gave none. @internal */
export function whyUnread({ problems, name }: ProfileFile): string | undefined {
  if (problems.damaged) return `${name} is damaged`;
  return (problems.unavailable ?? problems.foreign)?.examples[0]?.message;
}
