import { AGENT_ROLES } from "../../model/agent-label.js";
import { DISPATCH_DOMAINS } from "../../model/domains/index.js";
import { SDK_FORMATS, traitsOf } from "../../model/format.js";
import { isFree } from "../../model/kinds.js";
import type { Table } from "../../model/table.js";
import { quote } from "../../support/wording.js";
import { defineRule } from "../rule.js";

const ON_GPU = [...DISPATCH_DOMAINS, "scratch_memory"] as const;

function judgeRole(
  table: Table,
  role: (typeof AGENT_ROLES)[number],
): ((row: number) => string | undefined) | undefined {
  const [labels, ids, types] = [table.column(role.label), table.column(role.id), table.column(role.type)];
  const needsGpu = ON_GPU.some((domain) => domain === table.domain);
  if (ids && !ids.hasGaps() && (!needsGpu || [...(types?.distinct() ?? [])].every((type) => type === "GPU")))
    return undefined;
  const frees = table.column("operation")?.map(isFree);
  return (row) => {
    const label = labels?.get(row);
    if (frees?.get(row)) return undefined;
    // An allocation without an agent is alloc/fields' to report, and a missing field structure's.
    if (label === undefined)
      return table.domain === "memory_allocation" || !table.complete ? undefined : "it names no agent";
    if (ids?.get(row) === undefined)
      return `its ${role.id.replace("_", " ")} is ${quote(label)}, which is not among the run's agents`;
    const type = types?.get(row);
    return needsGpu && type !== undefined && type !== "GPU"
      ? `its agent ${ids.get(row)} is a ${type}, not a GPU`
      : undefined;
  };
}

export const references = defineRule({
  id: "agents/references",
  description:
    "Every agent that a record names exists, and those of kernels, counters and scratch memory are GPUs.",
  hint: "The list of agents may be from another machine, or from a run with other visible devices.",
  undermines: [],
  needs: [...ON_GPU, "memory_copy", "memory_allocation"],
  formats: SDK_FORMATS,
  check(context) {
    context.skip(
      "no file of the run lists the agents",
      "keep the run's agent_info.csv with it, to check records against their GPU",
    );
    for (const table of context.tables()) {
      if (!context.profile.companion(table, "agent")?.complete) continue;
      const roles = table.domain === "memory_copy" ? AGENT_ROLES.slice(1) : AGENT_ROLES.slice(0, 1);
      const present = roles.filter(
        (role) => table.column(role.label) || traitsOf(table.file).alwaysNamesAgent,
      );
      const judges = present.flatMap((role) => judgeRole(table, role) ?? []);
      if (judges.length > 0) context.scan(table, (row) => judges[0]!(row) ?? judges[1]?.(row));
      else if (present.length > 0) context.examine(table.length);
    }
  },
});
