import { DISPATCH_DOMAINS } from "../../model/domains/index.js";
import { LEGACY_FORMATS, SDK_FORMATS, traitsOf } from "../../model/format.js";
import { defineRule } from "../rule.js";
import { conflict } from "../shared/conflict.js";
import { agentColumn, lanesOf } from "../shared/lanes.js";
import { forEachOddRow } from "../shared/minority.js";
import { dispatchesWith } from "../shared/tables.js";

/** Other tools number the queues of each agent on their own. */
const FORMATS = [...SDK_FORMATS, ...LEGACY_FORMATS];

export const queueAgent = defineRule({
  id: "kernel/queue-agent",
  description:
    "All dispatches of a queue are on one agent. In rocprof v1 and v2 output, two agents are a warning.",
  hint: "Queue ids start again in every process, so rows of several runs or ranks may have been joined.",
  undermines: ["kernel-counts"],
  needs: DISPATCH_DOMAINS,
  formats: FORMATS,
  dependsOn: ["cross/same-run"],
  yieldsTo: ["cross/records", "agents/references", "kernel/ids"],
  check(context) {
    for (const table of dispatchesWith(context.profile, "queue")) {
      const agents = table.column(agentColumn(table));
      const isSdk = traitsOf(table.file).conventions === "sdk";
      // Without their ids, the processes of one file cannot be told apart.
      if (!agents || !FORMATS.includes(table.file.format) || !(isSdk || table.column("pid"))) continue;
      context.examine(table.length);
      const nameOf = (row: number) => table.cell("agent", row) ?? agents.get(row);
      forEachOddRow(lanesOf(table, "queue"), agents, (row, usual) => {
        const message = `it is on agent ${nameOf(row)}, but its queue, ${table.cell("queue", row)}, belongs to agent ${nameOf(usual)}`;
        context.report({
          ...conflict(message, { table, row }, { table, row: usual }),
          severity: isSdk ? "error" : "warning",
        });
      });
    }
  },
});
