// What upstream's `transpose-all-agents` program must give.
import { defineRule } from "../rule.js";
import { sourceLine } from "./shared.js";

const CAN_BE_SAMPLED = /^gfx9(0a$|[45])/;
const KERNEL = { file: "transpose-all-agents.cpp", first: 137, last: 145 };

export const allAgents = defineRule({
  id: "compat/all-agents",
  description: "Every GPU that can be sampled was, on the lines of upstream's transpose kernel.",
  needs: ["pc_sample_host_trap", "pc_sample_stochastic"],
  offByDefault: true,
  hint: "It knows only that program, as upstream's suite runs it.",
  check({ records, tables, scan, report }) {
    const agentOf = new Map<number, bigint | undefined>();
    for (const kernel of records("kernel_dispatch")) agentOf.set(Number(kernel.dispatch_id), kernel.agent);
    const sampled = new Set<bigint | undefined>();
    for (const table of tables()) {
      scan(table, (row) => {
        const dispatch = Number(table.cell("dispatch_id", row));
        if (dispatch === 0) return undefined;
        if (!agentOf.has(dispatch)) return `dispatch ${dispatch} is not in the kernel trace`;
        sampled.add(agentOf.get(dispatch));
        if (!table.cell("comment", row)?.includes(KERNEL.file)) return undefined;
        const line = sourceLine(table, row);
        if (line >= KERNEL.first && line <= KERNEL.last) return undefined;
        return `line ${line} is outside the kernel, which is on ${KERNEL.first} to ${KERNEL.last}`;
      });
    }
    for (const agent of records("agent")) {
      const isExpected = CAN_BE_SAMPLED.test(agent.name ?? "");
      if (isExpected === sampled.has(agent.logical_node_id)) continue;
      report({
        message: isExpected ? "it has no sample" : "it has samples, but cannot be sampled",
        at: agent,
      });
    }
  },
});
