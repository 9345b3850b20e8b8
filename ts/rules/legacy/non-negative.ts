import { LEGACY_FORMATS } from "../../model/format.js";
import { defineRule } from "../rule.js";
import { WRAPPED } from "../shared/counter-values.js";

export const nonNegative = defineRule({
  id: "legacy/non-negative",
  description: "No counter value of rocprof v1 or v2 is below 0. One that wrapped around 2^64 is a warning.",
  hint: "A derived counter that subtracts does this when its inputs disagree, as with other work on the GPU.",
  undermines: ["counters"],
  needs: ["counter_value"],
  formats: LEGACY_FORMATS,
  check(context) {
    for (const table of context.tables()) {
      const values = table.column("value")!;
      context.scan(table, (row) => {
        const value = values.get(row)!;
        // What is not finite is counters/finite's to report.
        if ((value >= 0 && value < WRAPPED) || !Number.isFinite(value)) return undefined;
        if (value < 0) return `the value is ${value}`;
        return {
          message: `the value is ${value}, a negative number that lost its sign`,
          severity: "warning",
        };
      });
    }
  },
});
