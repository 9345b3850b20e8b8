import { SDK_FORMATS } from "../../model/format.js";
import { defineRule } from "../rule.js";

const TYPES: Readonly<Record<string, string>> = { HOST: "CPU", DEVICE: "GPU" };

export const directionAgents = defineRule({
  id: "copy/direction-agents",
  description: "HOST and DEVICE in a copy's direction agree with the types of its source and destination.",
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
        if (source && source !== TYPES[direction[1]!])
          return `its source, agent ${table.cell("src_agent", row)}, is a ${source}`;
        const isWrong = destination && destination !== TYPES[direction[2]!];
        return isWrong
          ? `its destination, agent ${table.cell("dst_agent", row)}, is a ${destination}`
          : undefined;
      });
    }
  },
});
