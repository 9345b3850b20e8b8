import { defineRule } from "../rule.js";
import { surveyOf, valueTables } from "./values/verdicts.js";

export const finite = defineRule({
  id: "counters/finite",
  description: "Counter values are finite numbers.",
  hint: "A derived counter does this when its divisor is 0. Collect its inputs too, to see which.",
  undermines: ["counters"],
  needs: ["counter_value", "slice_counter"],
  check(context) {
    const { profile } = context;
    const scanned = new Set(valueTables(profile));
    for (const table of context.tables()) {
      const values = table.column("value");
      if (!values) continue;
      if (scanned.has(table) && !table.column("counter")!.hasGaps() && surveyOf(table, profile).isFinite) {
        context.examine(table.length);
        continue;
      }
      context.scan(table, (row) =>
        Number.isFinite(values.get(row) ?? 0) ? undefined : `the value is ${values.get(row)}`,
      );
    }
  },
});
