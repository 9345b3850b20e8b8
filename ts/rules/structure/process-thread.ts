import { TRACED_DOMAINS } from "../../model/domains/index.js";
import { SDK_FORMATS, traitsOf } from "../../model/format.js";
import { defineRule } from "../rule.js";
import { commonest, requirePositive } from "../shared/columns.js";
import { requireOwnIds } from "../shared/other-records.js";

export const processThread = defineRule({
  id: "structure/process-thread",
  description: "Thread and process ids are above 0, and one file has one process id.",
  hint: "Each process needs files of its own: put %pid% in the profiler's -o.",
  needs: [...TRACED_DOMAINS, "counter_collection", "other_record"],
  formats: SDK_FORMATS,
  check(context) {
    for (const table of context.tables()) {
      // The driver's events are of no thread, and may be of another process.
      if (table.domain === "other_record") {
        requireOwnIds(context, table, "thread", "the thread id");
        continue;
      }
      requirePositive(context, table, { thread: "the thread id", pid: "the process id" });
      const pids = table.column("pid");
      if (!pids || pids.bounds()?.min === pids.bounds()?.max || traitsOf(table.file).mergesProcesses)
        continue;
      const usual = commonest(pids);
      for (let row = 0; row < table.length; row++) {
        const pid = pids.get(row);
        if (!pid || pid === usual) continue;
        context.report({
          message: `the process id is ${pid}, where the file's other records have ${usual}`,
          at: { table, row },
        });
      }
    }
  },
});
