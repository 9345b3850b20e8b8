import { SDK_FORMATS } from "../../model/format.js";
import { defineRule } from "../rule.js";

const TYPES: Readonly<Record<string, string>> = { HOST: "CPU", DEVICE: "GPU" };

export const directionAgents = defineRule({
  id: "copy/direction-agents",
  description:
    "HOST and DEVICE in a copy's direction agree with the types of its source and destination, unless both are one GPU, as under OpenMP. Between two GPUs it is a warning.",
  hint: "The list of agents may be from another machine, or source and destination are swapped.",
  undermines: [],
  needs: ["memory_copy"],
  formats: SDK_FORMATS,
  check(context) {
    context.skip("no file of the run lists the agents");
    for (const table of context.tables()) {
      const directions = table
        .column("name")
        ?.map((name) => /(HOST|DEVICE)_TO_(HOST|DEVICE)$/.exec(name) ?? undefined);
      const [sources, destinations] = [table.column("src_agent_type"), table.column("dst_agent_type")];
      if (!directions || !destinations) continue;
      context.scan(table, (row) => {
        const direction = directions.get(row);
        if (!direction) return undefined;
        const [source, destination] = [sources?.get(row), destinations.get(row)];
        // OpenMP names its GPU as both agents, and the profiler then asks where the memory is.
        const isOnGpu = source === "GPU" && destination === "GPU";
        if (isOnGpu && table.cell("src_agent", row) === table.cell("dst_agent", row)) return undefined;
        const severity = isOnGpu ? "warning" : "error";
        if (source && source !== TYPES[direction[1]!])
          return { message: `its source, agent ${table.cell("src_agent", row)}, is a ${source}`, severity };
        if (!destination || destination === TYPES[direction[2]!]) return undefined;
        return {
          message: `its destination, agent ${table.cell("dst_agent", row)}, is a ${destination}`,
          severity,
        };
      });
    }
  },
});
