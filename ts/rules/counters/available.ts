import { whyUnavailable } from "../../counters/requests.js";
import { architecturesOf } from "../../model/agents.js";
import { traitsOf } from "../../model/format.js";
import type { Int } from "../../model/int.js";
import type { Table } from "../../model/table.js";
import { defineRule, type RuleContext, type Violation } from "../rule.js";
import { definitionOptions, definitionsOf, NO_ARCHITECTURE } from "./shared/definitions.js";

/** rocprofiler-compute defines a counter for each channel, and a sum for each level. Its join numbers repeats. */
const OF_THE_TOOL = /(\[\d+\]|_ACCUM|_\d+)$/;

const namesCounters = (table: Table) => table.column("counter") !== undefined;

/** One finding for each counter, at its first value on an agent that `isJudged`. */
function reportFirstUses(
  context: RuleContext,
  table: Table,
  faults: Map<string, Violation>,
  isJudged: (agent: Int | undefined) => boolean,
): void {
  const suspects = table.column("counter")!.map((name) => (faults.has(name) ? name : undefined));
  const agents = table.column("agent");
  for (let row = 0; row < table.length && faults.size > 0; row++) {
    const name = suspects.get(row);
    if (name === undefined || !faults.has(name) || !isJudged(agents?.get(row))) continue;
    context.report({ ...faults.get(name)!, at: { table, row } });
    faults.delete(name);
  }
}

export const available = defineRule({
  id: "counters/available",
  description: "Every collected counter exists on the architecture of its GPU.",
  hint: "If the run used extra counters, or another release of ROCm, name its files with --catalogue.",
  undermines: ["counters"],
  options: definitionOptions,
  needs: ["counter_value"],
  async check(context) {
    const { profile, options } = context;
    for (const table of profile.preferred("counter_value", namesCounters)) {
      const collected = [...table.column("counter")!.distinct()];
      const definitions = await definitionsOf(context, collected);
      const { needsCatalogue, catalogue } = definitions;
      const agents = profile.companion(table, "agent");
      const hasOwnDefinitions = agents !== undefined && traitsOf(agents.file).bringsCounters;
      const severity = hasOwnDefinitions ? "warning" : definitions.catalogueSeverity;
      const architectures = architecturesOf(table, profile, options.architecture);
      const named = [...new Set(architectures.values())].filter((name) => name !== undefined);
      if (needsCatalogue && (!catalogue || named.length === 0)) {
        if (catalogue) context.skip(NO_ARCHITECTURE);
        else
          context.skip(
            definitions.whyNoCatalogue,
            "give --catalogue with the profiler's counter definitions, to check names and derived counters",
          );
        continue;
      }
      context.examine(table.length);
      for (const architecture of named) {
        if (needsCatalogue && !catalogue!.architectureFor(architecture)) {
          const message = `the catalogue has no counters for ${architecture}`;
          context.report({ message, severity, at: { file: table.file.name } });
          continue;
        }
        const faults = new Map<string, Violation>();
        for (const name of collected.filter((other) => !definitions.ownDefinition(architecture, other))) {
          if (definitions.defines(name)) {
            if (traitsOf(profile.preferred("counter")[0]!.file).listsCounters === "once") continue;
            const message = `the run defines it for another architecture, but not for ${architecture}`;
            faults.set(name, { message });
          } else {
            const message = whyUnavailable(name, catalogue!, [architecture]);
            const isOfTool =
              hasOwnDefinitions && !whyUnavailable(name.replace(OF_THE_TOOL, ""), catalogue!, [architecture]);
            if (message && !isOfTool) faults.set(name, { message, severity });
          }
        }
        reportFirstUses(context, table, faults, (agent) => architectures.get(agent) === architecture);
      }
    }
  },
});
