import { listFew } from "../../support/wording.js";
import { defineRule } from "../rule.js";
import { NOT_COUNTING, whyDead } from "./values/dead-hint.js";
import { deadIn, surveyOf, valueTables } from "./values/verdicts.js";

const MAX_NAMED = 12;

export const allZero = defineRule({
  id: "counters/all-zero",
  description: "Not every counter value is 0, unless all count what a kernel may leave unused, such as LDS.",
  severity: "warning",
  hint: NOT_COUNTING,
  undermines: ["counters"],
  needs: ["counter_value"],
  check(context) {
    for (const table of valueTables(context.profile, context.skip)) {
      context.examine(table.length);
      const survey = surveyOf(table, context.profile);
      const counters = survey.isAllZero ? deadIn(survey) : [];
      if (counters.length === 0 || table.parent?.column("grid_size")?.bounds()?.max === 0) continue;
      context.summarize(`no counter value is above 0, of ${table.length}`);
      context.hint(whyDead([survey]));
      const message = `every value of ${listFew(counters, MAX_NAMED)} is 0`;
      context.report({ message, at: table.locate(0), counters, dead: true });
    }
  },
});
