import { architectureOf } from "../model/agents.js";
import { DISPATCH_DOMAINS, RECORD_DOMAINS } from "../model/domains/index.js";
import type { Profile } from "../model/profile.js";
import type { Contents } from "../model/report.js";
import { rowNumbers } from "../model/table.js";
import { groupBy } from "../support/group-by.js";
import { sumOf } from "../support/statistics.js";

function gpusOf(profile: Profile): Contents["gpus"] {
  const [agents] = profile.preferred("agent");
  if (!agents) return [];
  const [kernels] = profile.tables(...DISPATCH_DOMAINS);
  const used = kernels?.column("agent")?.distinct();
  const all = rowNumbers(agents).filter((row) => agents.cell("agent_type", row) !== "CPU");
  const busy = all.filter((row) => used?.has(agents.cell("logical_node_id", row)!));
  const models = (busy.length > 0 ? busy : all).map((row) => {
    const name = agents.cell("name", row);
    const architecture = architectureOf({ table: agents, row });
    return {
      name: agents.cell("product_name", row) || name || "unnamed GPU",
      ...(architecture && { architecture }),
    };
  });
  return groupBy(models, (model) => JSON.stringify(model)).map((alike) => ({
    ...alike[0]!,
    count: alike.length,
  }));
}

export function contentsOf(profile: Profile): Contents {
  const counts = RECORD_DOMAINS.map((domain) => {
    const rows = sumOf(profile.preferred(domain), (table) => table.length);
    return [domain, rows] as const;
  });
  return { gpus: gpusOf(profile), records: Object.fromEntries(counts.filter(([, rows]) => rows > 0)) };
}

export function counterNamesOf(profile: Profile): string[] {
  const values = profile.tables("counter_value");
  return [...new Set(values.flatMap((table) => [...(table.column("counter")?.distinct() ?? [])]))];
}
