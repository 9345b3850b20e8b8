import { isFree } from "../../model/kinds.js";
import { defineRule } from "../rule.js";

export const freeAgent = defineRule({
  id: "alloc/free-agent",
  description: "A free names no agent.",
  hint: "The SDK does not know whose memory is freed. Only a database may have that filled in afterwards.",
  undermines: [],
  needs: ["memory_allocation"],
  formats: ["json", "csv"],
  yieldsTo: ["structure/csv-shape"],
  check(context) {
    for (const table of context.tables()) {
      context.scan(table, (row) => {
        // ROCm 6.4 writes a bare 0 for none.
        const label = table.cell("agent_label", row) ?? "0";
        return label !== "0" && isFree(table.cell("operation", row) ?? "")
          ? `a free names an agent, ${label}`
          : undefined;
      });
    }
  },
});
