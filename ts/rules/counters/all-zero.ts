import { list, shorten } from "../../support/wording.js";
import { defineRule } from "../rule.js";
import { isAllZero } from "../shared/counter-values.js";

export const allZero = defineRule({
  id: "counters/all-zero",
  description: "Not every counter value is 0, where the kernels had work to do.",
  severity: "warning",
  hint: "On Radeon GPUs most counters read 0 unless the power state is stable: `amd-smi set --perf-level stable_std`.",
  undermines: ["counters"],
  needs: ["counter_value"],
  check(context) {
    for (const table of context.profile.preferred("counter_value")) {
      context.examine(table.length);
      if (!isAllZero(table) || table.column("grid_size")?.bounds()?.max === 0) continue;
      const names = shorten(list([...(table.column("counter")?.distinct() ?? [])]));
      context.summarize(`no counter value is above 0, of ${table.length}`);
      context.report({ message: `every value of ${names} is 0`, at: table.locate(0) });
    }
  },
});
