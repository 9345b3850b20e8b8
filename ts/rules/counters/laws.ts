import { defineRule } from "../rule.js";
import { lawOptions } from "./values/options.js";
import { reportStage } from "./values/verdicts.js";

export const laws = defineRule({
  id: "counters/laws",
  description:
    "The counters of a dispatch obey the laws of the hardware: their ranges, rates, sums and fit to the grid. An L2 hit rate above 100% is an error.",
  severity: "warning",
  hint: "Other work on the GPU is counted too, so collect again on an idle one. If the counters are of separate passes, collect them in one.",
  undermines: ["counters"],
  options: lawOptions,
  needs: ["counter_value"],
  dependsOn: ["counters/derived"],
  check(context) {
    reportStage(context, "laws", context.options);
    context.skip("no law is about the counters that were collected");
  },
});
