import { FORMATS_WITH_DEFINITIONS } from "../../model/format.js";
import { defineRule } from "../rule.js";
import { requirePositive } from "../shared/columns.js";
import { readableFiles, reportProblems } from "../shared/problems.js";

export const sections = defineRule({
  id: "structure/sections",
  description:
    "The metadata with its process id and times, the agents, the name tables and the record containers exist.",
  hint: "A script that trims or merges JSON files may have dropped the section. Check the file as the profiler wrote it.",
  formats: FORMATS_WITH_DEFINITIONS,
  check(context) {
    for (const file of readableFiles(context, FORMATS_WITH_DEFINITIONS)) {
      context.examine(1);
      reportProblems(context, file, "missing-section");
    }
    for (const process of context.tables("process")) {
      requirePositive(context, process, { pid: "pid", init_time: "init_time", fini_time: "fini_time" });
    }
  },
});
