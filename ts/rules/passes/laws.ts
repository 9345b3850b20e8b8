import { lawOptions } from "../counters/values/options.js";
import { reportLawsAcrossPasses } from "../counters/values/verdicts.js";
import { defineRule } from "../rule.js";
import { passesOf, sharePassIn, whyNoMerge } from "./shared/context.js";

export const laws = defineRule({
  id: "passes/laws",
  description:
    "Counters of different passes obey the laws of `counters/laws`, within the wider margins that separate executions need.",
  severity: "warning",
  hint: "The passes did different work, or other work shared the GPU in one of them. Collect these counters in one pass.",
  undermines: ["counters"],
  options: lawOptions,
  inheritsOptionsOf: "counters/laws",
  acrossPasses: true,
  dependsOn: ["passes/joined"],
  check(context) {
    context.skip(whyNoMerge(passesOf(context)) ?? "no law is about counters that only different files have");
    for (const values of context.tables("counter_value")) {
      const sharePass = sharePassIn(values);
      if (sharePass) reportLawsAcrossPasses(context, values, sharePass, context.options);
    }
  },
});
