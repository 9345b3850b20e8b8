import { defineRule } from "../rule.js";
import { requirePositive } from "../shared/columns.js";
import { readFiles, reportProblems } from "../shared/problems.js";

const FORMATS = ["json", "rocpd", "sdk-json"] as const;

export const sections = defineRule({
  id: "structure/sections",
  description:
    "The metadata with its process id and times, the agents, the name tables and the record containers exist.",
  hint: "A script that trims or merges JSON files may have dropped the section. Check the file as the profiler wrote it.",
  formats: FORMATS,
  check(context) {
    for (const file of readFiles(context, FORMATS)) {
      context.examine(1);
      reportProblems(context, file, "missing-section");
    }
    for (const process of context.tables("process")) {
      requirePositive(context, process, { pid: "pid", init_time: "init_time", fini_time: "fini_time" });
    }
  },
});
