import { defineRule } from "../rule.js";

export const references = defineRule({
  id: "counters/references",
  description: "Every value's counter id is defined.",
  needs: ["counter_value"],
  formats: ["json", "rocpd", "sdk-json"],
  check(context) {
    for (const table of context.tables()) {
      const ids = table.column("counter_id");
      if (!ids) continue;
      const defined = context.profile.sourceOf(table).table("counter")?.column("counter_id")?.distinct();
      context.scan(table, (row) =>
        defined?.has(ids.get(row)!) ? undefined : `no counter has the id ${ids.get(row)}`,
      );
    }
  },
});
