import type { Int } from "./int.js";
import type { Profile } from "./profile.js";
import { type Row, rowNumbers, type Table } from "./table.js";

/** The agents that go with a table, by logical node id. */
export function agentsOf(table: Table, profile: Profile): Map<Int | undefined, Row> {
  const agents = profile.companion(table, "agent");
  const rows = rowNumbers(agents).map((row) => ({ table: agents!, row }));
  return new Map(rows.map((agent) => [agent.table.cell("logical_node_id", agent.row), agent]));
}

/** Undefined for an agent that is no GPU. */
export function architectureOf(agent: Row | undefined): string | undefined {
  const name = agent?.table.cell("name", agent.row);
  return name?.startsWith("gfx") ? name : undefined;
}

/** The architecture of each agent that collected the counters of a table. */
export function architecturesOf(table: Table, profile: Profile, fallback?: string) {
  const agents = agentsOf(table, profile);
  const used = [...((table.parent ?? table).column("agent")?.distinct() ?? [])];
  const ids = used.length > 0 ? used : [undefined];
  return new Map(ids.map((id) => [id, architectureOf(agents.get(id)) ?? fallback]));
}
