import { FORMATS_WITH_DEFINITIONS, traitsOf } from "../../model/format.js";
import type { Int } from "../../model/int.js";
import type { Table } from "../../model/table.js";
import { defineRule } from "../rule.js";

/** Empty where the file does not say which agents have a counter. */
function idsByAgent(counters: Table | undefined): Map<Int | undefined, Set<Int | undefined>> {
  const ids = new Map<Int | undefined, Set<Int | undefined>>();
  if (!counters || traitsOf(counters.file).listsCounters !== "per-agent") return ids;
  for (let row = 0; row < counters.length; row++) {
    const agent = counters.cell("agent", row);
    if (agent !== undefined)
      ids.set(agent, (ids.get(agent) ?? new Set<Int | undefined>()).add(counters.cell("counter_id", row)));
  }
  return ids;
}

export const references = defineRule({
  id: "counters/references",
  description: "Every value's counter id is defined, for its agent.",
  hint: "Counter ids differ between agents and releases, so values cannot be moved from one file into another.",
  undermines: ["counters"],
  needs: ["counter_value"],
  formats: FORMATS_WITH_DEFINITIONS,
  check(context) {
    for (const table of context.tables()) {
      const ids = table.column("counter_id");
      if (!ids) continue;
      const counters = context.profile.sourceOf(table).table("counter");
      const defined = counters?.column("counter_id")?.distinct();
      const byAgent = idsByAgent(counters);
      const agents = table.column("agent");
      context.scan(table, (row) => {
        const id = ids.get(row)!;
        if (!defined?.has(id)) return `no counter has the id ${id}`;
        const agent = agents?.get(row);
        if (byAgent.get(agent)?.has(id) ?? true) return undefined;
        return `the counter id ${id} is not defined for agent ${agent}`;
      });
    }
  },
});
