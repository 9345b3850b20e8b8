import { aspectsHeldBy } from "../../model/aspects.js";
import type { ProfileFile } from "../../model/file.js";
import { whyUnread } from "../../model/file.js";
import type { Format } from "../../model/format.js";
import type { ProblemKind } from "../../model/problem.js";
import type { Aspect } from "../../model/report.js";
import type { Table } from "../../model/table.js";
import { sumOf } from "../../support/statistics.js";
import type { RuleContext, Violation } from "../rule.js";

/** The run's files of these formats that could be read. */
export function readableFiles({ profile }: RuleContext, formats: readonly Format[]): ProfileFile[] {
  return profile.files.filter((file) => formats.includes(file.format) && !whyUnread(file));
}

function tablesOf({ profile }: RuleContext, file: ProfileFile): Table[] {
  return profile.sources.flatMap((source) => source.tables).filter((table) => table.file === file);
}

/** What a record that could not be read from this file undermines. */
export function aspectsOfFile(context: RuleContext, file: ProfileFile): Aspect[] {
  return [...new Set(tablesOf(context, file).flatMap(aspectsHeldBy))];
}

/** Counts the rows that the file gave as examined, or the file itself if it gave none. */
export function examineFile(context: RuleContext, file: ProfileFile): void {
  const rows = tablesOf(context, file).filter((table) => table.domain !== "operation");
  context.examine(
    Math.max(
      1,
      sumOf(rows, (table) => table.length),
    ),
  );
}

/** Reports what the file's reader met of one kind, with its exact count. */
export function reportProblems(
  context: RuleContext,
  file: ProfileFile,
  kind: ProblemKind,
  more: Pick<Violation, "severity" | "undermines" | "counters"> = {},
): void {
  const { count = 0, examples = [] } = file.problems[kind] ?? {};
  examples.forEach(({ message, place, formerly }, index) => {
    const standsFor = index === examples.length - 1 ? count - index : 1;
    const at = { file: file.name, ...place };
    context.report({
      message,
      at,
      count: standsFor,
      ...(formerly && { formerly: { message: formerly, at } }),
      ...more,
    });
  });
}
