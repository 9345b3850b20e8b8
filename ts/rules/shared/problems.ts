import type { ProfileFile } from "../../model/file.js";
import { whyUnread } from "../../model/file.js";
import type { Format } from "../../model/format.js";
import type { ProblemKind } from "../../model/problem.js";
import type { Severity } from "../../model/report.js";
import type { RuleContext } from "../rule.js";

/** The run's files of these formats that could be read. */
export function readFiles({ profile }: RuleContext, formats: readonly Format[]): ProfileFile[] {
  return profile.files.filter((file) => formats.includes(file.format) && !whyUnread(file));
}

/** Counts the rows that the file gave as examined, or the file itself if it gave none. */
export function examineFile(context: RuleContext, file: ProfileFile): void {
  const tables = context.profile.sources.flatMap((source) => source.tables);
  const rows = tables.filter((table) => table.file === file && table.domain !== "operation");
  context.examine(
    Math.max(
      1,
      rows.reduce((sum, table) => sum + table.length, 0),
    ),
  );
}

/** Reports what the file's reader met of one kind, with its exact count. */
export function reportProblems(
  context: RuleContext,
  file: ProfileFile,
  kind: ProblemKind,
  severity?: Severity,
): void {
  const { count = 0, examples = [] } = file.problems[kind] ?? {};
  examples.forEach(({ message, place }, index) => {
    const standsFor = index === examples.length - 1 ? count - index : 1;
    context.report({
      message,
      at: { file: file.name, ...place },
      count: standsFor,
      ...(severity && { severity }),
    });
  });
}
