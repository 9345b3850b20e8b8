import { defineRule } from "../rule.js";
import { whyDead } from "./values/dead-hint.js";
import { reportStage } from "./values/verdicts.js";

export const waves = defineRule({
  id: "counters/waves",
  description: "The waves counted for a dispatch are as many as its grid needs.",
  severity: "warning",
  hint: "Other work on the GPU, preemption, or counters that cover only part of the chip can cause this.",
  undermines: ["counters"],
  needs: ["counter_value"],
  check(context) {
    const surveys = reportStage(context, "waves");
    const isDead = surveys.some(({ dead }) => [...dead.values()].some(({ stage }) => stage === "waves"));
    if (isDead) context.hint(whyDead(surveys));
    context.skip("the run did not collect SQ_WAVES");
  },
});
