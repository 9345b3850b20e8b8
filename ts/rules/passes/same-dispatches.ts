import { defineRule } from "../rule.js";
import { passesOf } from "./shared/context.js";
import { comparedLineups, dispatchDifferences } from "./shared/differences.js";

export const sameDispatches = defineRule({
  id: "passes/same-dispatches",
  description: "Every pass has the same dispatches, of the same kernels.",
  severity: "warning",
  hint: "Each pass runs the program anew, so fix whatever varies: seeds, autotuning, a cache that the first run fills. Until then, do not combine counters of two passes.",
  undermines: ["kernel-counts", "counters"],
  acrossPasses: true,
  dependsOn: ["passes/joined"],
  check(context) {
    for (const lineup of comparedLineups(context)) {
      for (const difference of dispatchDifferences(lineup, passesOf(context))) context.report(difference);
    }
  },
});
