import { AGENT_ROLES, parseAgentLabel } from "../model/agent-label.js";
import type { Column } from "../model/column.js";
import type { Int } from "../model/int.js";
import type { Profile, Source } from "../model/profile.js";
import type { Table } from "../model/table.js";

/** `Agent 2` is a logical node id or a node id, as `--agent-index` was set. No file says which. */
type Numbering = "logical_node_id" | "node_id";

interface Agent {
  id: Int | undefined;
  type: string | undefined;
}

const keyOf = (by: string, number: Int | undefined, type?: string) => `${by} ${type} ${number}`;

/** The agents by each way in which a label can name one. Of two with one number, the first counts. */
function indexAgents(agents: Table, numbering: Numbering): Map<string, Agent> {
  const columns = {
    handle: "handle",
    node: "node_id",
    logical: "logical_node_id",
    index: numbering,
  } as const;
  const index = new Map<string, Agent>();
  const ordinals = new Map<string | undefined, number>();
  for (let row = 0; row < agents.length; row++) {
    const agent = { id: agents.cell("logical_node_id", row), type: agents.cell("agent_type", row) };
    // The CSV has no index by type, but lists the agents in its order.
    const ordinal = ordinals.get(agent.type) ?? 0;
    ordinals.set(agent.type, ordinal + 1);
    const keys = [
      keyOf("type", agents.cell("logical_node_type_id", row) ?? ordinal, agent.type),
      ...Object.entries(columns).map(([by, column]) => keyOf(by, agents.cell(column, row))),
    ];
    for (const key of keys) if (!index.has(key)) index.set(key, agent);
  }
  return index;
}

function resolve(labels: Column<string>, agents: Table | undefined, numbering: Numbering): Column<Agent> {
  const index = agents && indexAgents(agents, numbering);
  return labels.map((text) => {
    const label = parseAgentLabel(text);
    if (!label) return undefined;
    const type = label.by === "type" ? label.type : undefined;
    if (index) return index.get(keyOf(label.by, label.number, type));
    return label.by === "handle" ? undefined : { id: label.number, type };
  });
}

/** How many of a source's different agent cells make sense under a numbering. */
function fitOf(numbering: Numbering, source: Source, profile: Profile): number {
  let fit = 0;
  for (const table of source.tables) {
    for (const role of AGENT_ROLES) {
      if (!table.stores(role.label)) continue;
      const linked = profile
        .tables(table.domain)
        .find((other) => other.stores(role.label) && other.column(role.id));
      const usedElsewhere = linked?.column(role.id)?.distinct();
      const runsKernels = table.column("kernel_id") !== undefined;
      for (const agent of resolve(
        table.column(role.label)!,
        profile.companion(table, "agent"),
        numbering,
      ).distinct()) {
        fit +=
          1 + Number(runsKernels && agent.type === "GPU") + Number(usedElsewhere?.has(agent.id!) ?? false);
      }
    }
  }
  return fit;
}

function chooseNumbering(source: Source, profile: Profile): Numbering {
  const [agents] = profile.tables("agent");
  const nodeIds = agents?.column("node_id");
  if (!nodeIds || agents?.column("logical_node_id")?.isCopyOf(nodeIds)) return "logical_node_id";
  const isAbsolute = fitOf("node_id", source, profile) > fitOf("logical_node_id", source, profile);
  return isAbsolute ? "node_id" : "logical_node_id";
}

/** Gives every agent reference, however its file spells it, the agent's logical node id and type. */
export function linkAgents(profile: Profile): void {
  for (const source of profile.sources) {
    const numbering = chooseNumbering(source, profile);
    for (const table of source.tables) {
      for (const role of AGENT_ROLES) {
        if (!table.stores(role.label)) continue;
        const agents = resolve(table.column(role.label)!, profile.companion(table, "agent"), numbering);
        table.attach(
          role.id,
          agents.map((agent) => agent.id),
        );
        const types = agents.map((agent) => agent.type);
        if (!table.stores(role.type) && types.distinct().size > 0) table.attach(role.type, types);
      }
    }
  }
}
