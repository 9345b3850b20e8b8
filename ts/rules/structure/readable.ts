import { whyUnread } from "../../model/file.js";
import type { Aspect } from "../../model/report.js";
import { defineRule } from "../rule.js";
import { reportProblems } from "../shared/problems.js";

export const readable = defineRule({
  id: "structure/readable",
  description: "No file is empty, cut off, malformed or unreadable.",
  hint: "A profiler that is killed, crashes at exit or runs out of disk leaves a cut-off file.",
  check(context) {
    // Kernels that another file holds are judged there.
    const undermines: Aspect[] =
      context.profile.tables("kernel_dispatch").length > 0 ? [] : ["kernel-counts", "durations", "order"];
    const isUnread = context.profile.files.every(whyUnread);
    for (const file of context.profile.files) {
      context.examine(1);
      reportProblems(context, file, "damaged", { undermines });
      reportProblems(context, file, "foreign", { severity: "warning" });
      // Beside a file that is read, the rules that lack it say so.
      if (isUnread) reportProblems(context, file, "unavailable", { severity: "warning" });
    }
    const damaged = context.profile.files.filter((file) => file.problems.damaged).length;
    if (damaged > 0)
      context.summarize(`${damaged} of ${context.profile.files.length} files could not be read`);
  },
});
