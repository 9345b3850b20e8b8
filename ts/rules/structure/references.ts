import { formatsWhere } from "../../model/format.js";
import { defineRule } from "../rule.js";
import { examineFile, readableFiles, reportProblems } from "../shared/problems.js";

const FORMATS = formatsWhere(({ problems }) => problems?.includes("broken-reference"));

export const references = defineRule({
  id: "structure/references",
  description:
    "In a database, every id of a string, event, thread, queue, stream, track or process names a row.",
  hint: "The database's views join on these ids, so a query or `rocpd convert` silently leaves such a record out.",
  formats: FORMATS,
  check(context) {
    for (const file of readableFiles(context, FORMATS)) {
      examineFile(context, file);
      reportProblems(context, file, "broken-reference");
    }
  },
});
