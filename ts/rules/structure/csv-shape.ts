import { formatsWhere } from "../../model/format.js";
import { defineRule } from "../rule.js";
import { aspectsOfFile, examineFile, readFiles, reportProblems } from "../shared/problems.js";

const FORMATS = formatsWhere(({ problems }) => problems?.includes("bad-row"));

export const csvShape = defineRule({
  id: "structure/csv-shape",
  description:
    "The header is of a known dialect, and every row has as many cells, with numbers where they are due.",
  hint: "Some releases write rows that do not fit their header, and spreadsheets round long numbers. `--output-format json` or `rocpd` avoids both.",
  formats: FORMATS,
  check(context) {
    for (const file of readFiles(context, FORMATS)) {
      examineFile(context, file);
      reportProblems(context, file, "bad-row", { undermines: aspectsOfFile(context, file) });
      reportProblems(context, file, "unescaped-quote", { severity: "warning" });
    }
  },
});
