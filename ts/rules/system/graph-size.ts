import { defineRule } from "../rule.js";
import { examineFile, readableFiles, reportProblems } from "../shared/problems.js";

export const graphSize = defineRule({
  id: "system/graph-size",
  description: "Each rank of a timemory file has as many rows as it says it has.",
  hint: "A script that filtered the rows left the count as it was.",
  formats: ["timemory"],
  check(context) {
    for (const file of readableFiles(context, ["timemory"])) {
      if (!context.tables("timemory_row").some((table) => table.file === file) && !file.problems["data-loss"])
        continue;
      examineFile(context, file);
      reportProblems(context, file, "data-loss");
    }
    if (context.tables("timemory_node").length > 0) context.skip("the run has only timemory's tree layout");
  },
});
