import { defineRule } from "../rule.js";
import { OTHER_WORK } from "./values/blame.js";
import { lawOptions } from "./values/options.js";
import { reportStage } from "./values/verdicts.js";

const MAX_HINTS = 3;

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
    const hints = new Set<string>();
    reportStage(context, "laws", context.options, (hint) => hints.add(hint));
    if (hints.size > 0) context.hint([...hints].slice(0, MAX_HINTS).join(" "));
    context.skip("no law is about the counters that were collected");
  },
});
