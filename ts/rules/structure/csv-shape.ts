import type { ProfileFile } from "../../model/file.js";
import { formatsWhere } from "../../model/format.js";
import { defineRule, type RuleContext } from "../rule.js";
import { aspectsOfFile, examineFile, readFiles, reportProblems } from "../shared/problems.js";

const FORMATS = formatsWhere(({ problems }) => problems?.includes("bad-row"));

/** The counters whose values could not be read, if nothing else is wrong with the file's rows. */
function unreadCounters({ profile }: RuleContext, file: ProfileFile): string[] | undefined {
  const badRows = file.problems["bad-row"]?.count;
  const values = badRows ? profile.tables("counter_value").find((table) => table.file === file) : undefined;
  if (!values) return undefined;
  const counters = new Set<string>();
  let unread = 0;
  for (let row = 0; row < values.length; row++) {
    if (values.cell("value", row) !== undefined) continue;
    counters.add(values.cell("counter", row) ?? "");
    unread++;
  }
  return unread === badRows ? [...counters] : undefined;
}

export const csvShape = defineRule({
  id: "structure/csv-shape",
  description:
    "The header is of a known dialect, and every row has as many cells, with numbers where they are due.",
  hint: "Some releases write rows that do not fit their header, and spreadsheets round long numbers. `--output-format json` or `rocpd` avoids both.",
  formats: FORMATS,
  check(context) {
    for (const file of readFiles(context, FORMATS)) {
      examineFile(context, file);
      const counters = unreadCounters(context, file);
      if (counters)
        context.hint("Sums and means of these counters leave dispatches out. Collect them again.");
      reportProblems(
        context,
        file,
        "bad-row",
        counters ? { counters } : { undermines: aspectsOfFile(context, file) },
      );
      reportProblems(context, file, "unescaped-quote", { severity: "warning" });
    }
  },
});
