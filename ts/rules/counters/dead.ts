import { count } from "../../support/wording.js";
import { defineRule } from "../rule.js";
import { NOT_COUNTING, whyDead } from "./values/dead-hint.js";
import { reportStage } from "./values/verdicts.js";

export const dead = defineRule({
  id: "counters/dead",
  description: "Beside counters that count, none is 0 that any working kernel must move.",
  severity: "warning",
  hint: NOT_COUNTING,
  undermines: ["counters"],
  needs: ["counter_value"],
  check(context) {
    const surveys = reportStage(context, "dead");
    for (const { dead, names, zeros } of surveys) {
      for (const [slot, { stage, reason, at }] of dead) {
        if (stage !== "dead") continue;
        const extent = zeros[slot] === 1 ? "" : ` in all ${count(zeros[slot]!, "dispatch", "dispatches")}`;
        context.report({
          message: `is 0${extent}, though ${reason}`,
          at,
          counters: [names[slot]!.text],
          dead: true,
        });
      }
    }
    context.hint(whyDead(surveys));
    context.skip("a kernel may leave each of the collected counters at 0");
  },
});
