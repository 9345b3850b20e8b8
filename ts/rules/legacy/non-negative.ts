import { LEGACY_FORMATS } from "../../model/format.js";
import { faultOfCount, isWellKnown } from "../counters/values/counts.js";
import { parseName } from "../counters/values/names.js";
import { defineRule } from "../rule.js";
import { WRAPPED } from "../shared/counter-values.js";

export const nonNegative = defineRule({
  id: "legacy/non-negative",
  description:
    "No counter value of rocprof v1 or v2 is below 0. Where it wrapped, or a formula can cause it, this is a warning.",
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
        const name = parseName(table.cell("counter", row) ?? "");
        return faultOfCount(name, value, isWellKnown(name), table.file);
      });
    }
  },
});
