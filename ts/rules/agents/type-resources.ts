import { SDK_FORMATS } from "../../model/format.js";
import { defineRule } from "../rule.js";

/** Whether an agent of each type has the resource. */
const RESOURCES = {
  CPU: { cpu_cores_count: true, simd_count: false, max_waves_per_simd: false },
  GPU: { cpu_cores_count: false, simd_count: true, max_waves_per_simd: true },
} as const;

export const typeResources = defineRule({
  id: "agents/type-resources",
  description: "A CPU has cores and no SIMDs or waves; a GPU has SIMDs and waves, and no cores.",
  hint: "The driver's topology is wrong, or the columns are shifted. Compare with `rocminfo`.",
  undermines: [],
  needs: ["agent"],
  formats: SDK_FORMATS,
  check(context) {
    for (const agents of context.tables().filter((table) => table.column("simd_count"))) {
      context.scan(agents, (row) => {
        const type = agents.cell("agent_type", row);
        if (type !== "CPU" && type !== "GPU") return undefined;
        for (const name of ["cpu_cores_count", "simd_count", "max_waves_per_simd"] as const) {
          const amount = agents.cell(name, row);
          if (amount !== undefined && amount > 0 !== RESOURCES[type][name])
            return `a ${type} has ${name} ${amount}`;
        }
        return undefined;
      });
    }
  },
});
