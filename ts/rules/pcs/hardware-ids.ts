import { SAMPLE_DOMAINS } from "../../model/domains/sampling.js";
import { indexOf, NO_ROW } from "../../model/row-index.js";
import { defineRule } from "../rule.js";
import { conflict } from "../shared/conflict.js";

const LIMITS = [
  ["chiplet", "num_xcc"],
  ["simd", "simd_per_cu"],
  ["wave_slot", "max_waves_per_simd"],
] as const;

export const hardwareIds = defineRule({
  id: "pcs/hardware-ids",
  description: "A PC sample's chiplet, SIMD and wave slot exist on its agent.",
  hint: "The sample was decoded for another architecture, or the list of agents is from another machine.",
  undermines: [],
  needs: SAMPLE_DOMAINS,
  formats: ["json"],
  check(context) {
    context.skip("no sample can be traced to its agent");
    for (const table of context.tables()) {
      const agents = context.profile.companion(table, "agent");
      const [ids, agentIds] = [table.column("agent"), agents?.column("logical_node_id")];
      if (!ids || !agents || !agentIds) continue;
      const [index, probe] = [indexOf(agentIds), [ids]];
      context.scan(table, (row) => {
        const agent = index.first(probe, row);
        if (agent === NO_ROW) return undefined;
        // From gfx10 on, SIMDs are numbered within a workgroup processor, which is two compute units.
        const units = /^gfx1\d{3}/.test(agents.cell("name", agent) ?? "") ? 2 : 1;
        for (const [name, property] of LIMITS) {
          const [id, amount] = [table.cell(name, row), agents.cell(property, agent)];
          if (id === undefined || !amount || id < Number(amount) * (name === "simd" ? units : 1)) continue;
          const message = `its ${name.replace("_", " ")} is ${id}, but its agent has ${property} ${amount}`;
          return conflict(message, { table, row }, { table: agents, row: agent });
        }
        return undefined;
      });
    }
  },
});
