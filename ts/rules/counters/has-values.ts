import { defineRule } from "../rule.js";

export const hasValues = defineRule({
  id: "counters/has-values",
  description: "Each dispatch of a counter collection has a value.",
  hint: "rocprofv3 leaves out a dispatch that gave no value, so these were lost afterwards.",
  undermines: ["counters"],
  needs: ["counter_collection"],
  formats: ["json"],
  yieldsTo: ["structure/record-fields"],
  check(context) {
    for (const table of context.tables()) {
      const values = context.profile.sourceOf(table).table("counter_value");
      const isFilled = new Uint8Array(table.length);
      for (let row = 0; values && row < values.length; row++) isFilled[values.parentRow(row)] = 1;
      context.scan(table, (row) => (isFilled[row] ? undefined : "its list of counter values is empty"));
    }
  },
});
