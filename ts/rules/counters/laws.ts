import { defineRule } from "../rule.js";
import { lawOptions } from "./values/options.js";
import { reportStage } from "./values/verdicts.js";

const OTHER_WORK = "Other work on the GPU is counted too, so collect again on an idle one.";

export const laws = defineRule({
  id: "counters/laws",
  description:
    "The counters of a dispatch obey the laws of the hardware: their ranges, rates, sums and fit to the grid. An L2 hit rate above 100% is an error.",
  severity: "warning",
  hint: OTHER_WORK,
  undermines: ["counters"],
  options: lawOptions,
  needs: ["counter_value"],
  dependsOn: ["counters/derived"],
  check(context) {
    if (reportStage(context, "laws", context.options).some(({ spansPasses }) => spansPasses))
      context.hint(
        `The passes that this file joins may have done different work: collect these counters in one. ${OTHER_WORK}`,
      );
    context.skip("no law is about the counters that were collected");
  },
});
