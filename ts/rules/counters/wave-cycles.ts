import { defineRule } from "../rule.js";
import { reportStage } from "./values/verdicts.js";

export const waveCycles = defineRule({
  id: "counters/wave-cycles",
  description: "A dispatch that ran waves also counted wave cycles.",
  severity: "warning",
  hint: "SQ_WAVE_CYCLES is not counting on this GPU, so occupancy and all else derived from it is wrong.",
  undermines: ["counters"],
  needs: ["counter_value"],
  check(context) {
    reportStage(context, "wave-cycles");
    context.skip("the run did not collect SQ_WAVES with SQ_WAVE_CYCLES");
  },
});
