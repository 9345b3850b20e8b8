import { SDK_FORMATS } from "../../model/format.js";
import type { Int } from "../../model/int.js";
import { defineRule } from "../rule.js";

export const logicalIds = defineRule({
  id: "agents/logical-ids",
  description: "The logical node ids of n agents are exactly 0 to n - 1.",
  hint: "A row of the list of agents was lost or doubled, as when files are filtered or joined.",
  undermines: [],
  needs: ["agent"],
  formats: SDK_FORMATS,
  check(context) {
    for (const agents of context
      .tables()
      .filter((table) => table.complete && table.column("logical_node_id"))) {
      const seen = new Set<Int>();
      context.scan(agents, (row) => {
        const id = agents.cell("logical_node_id", row);
        if (id === undefined) return undefined;
        if (seen.has(id)) return `logical node id ${id} is also an earlier agent's`;
        seen.add(id);
        return id < 0 || id >= agents.length
          ? `logical node id ${id} is outside 0 to ${agents.length - 1}`
          : undefined;
      });
    }
  },
});
