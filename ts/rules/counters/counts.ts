import { defineRule } from "../rule.js";
import { reportStage } from "./values/verdicts.js";

export const counts = defineRule({
  id: "counters/counts",
  description:
    "No counter value is negative or wrapped, and a count of events is whole. Where a formula or an average can cause it, this is a warning.",
  hint: "A derived counter that subtracts goes below 0 when its inputs disagree. A hardware count does not, so see what rewrote the file.",
  undermines: ["counters"],
  needs: ["counter_value"],
  check: (context) => void reportStage(context, "counts"),
});
