import type { ProfileFile } from "../../model/file.js";
import { formatsWhere } from "../../model/format.js";
import { defineRule, type RuleContext, type Violation } from "../rule.js";
import { aspectsOfFile, examineFile, readableFiles, reportProblems } from "../shared/problems.js";

const FORMATS = formatsWhere(({ problems }) => problems?.includes("bad-row"));

/** Bad rows spoil all that a file holds, unless each of them only lacks a counter's value. */
function spoiltIn(context: RuleContext, file: ProfileFile): Pick<Violation, "counters" | "undermines"> {
  const badRows = file.problems["bad-row"]?.count;
  const values = badRows
    ? context.profile.tables("counter_value").find((table) => table.file === file)
    : undefined;
  const unread = [...(values?.column("value")?.gaps() ?? [])];
  if (!values || unread.length !== badRows) return { undermines: aspectsOfFile(context, file) };
  context.hint("Sums and means of these counters leave dispatches out. Collect them again.");
  return { counters: [...new Set(unread.flatMap((row) => values.cell("counter", row) ?? []))] };
}

export const csvShape = defineRule({
  id: "structure/csv-shape",
  description:
    "The header is of a known dialect, and every row has as many cells, with numbers where they are due.",
  hint: "Some releases write rows that do not fit their header, and spreadsheets round long numbers. `--output-format json` or `rocpd` avoids both.",
  formats: FORMATS,
  check(context) {
    for (const file of readableFiles(context, FORMATS)) {
      examineFile(context, file);
      reportProblems(context, file, "bad-row", spoiltIn(context, file));
      reportProblems(context, file, "bad-time", { undermines: ["durations", "order"] });
      reportProblems(context, file, "unescaped-quote", { severity: "warning" });
    }
  },
});
