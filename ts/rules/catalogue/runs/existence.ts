import { CatalogueError } from "../../../counters/errors.js";
import { type CounterRequest, readRequests, whyUnavailable } from "../../../counters/requests.js";
import type { Int } from "../../../model/int.js";
import type { Profile } from "../../../model/profile.js";
import type { Table } from "../../../model/table.js";
import { UsageError } from "../../../support/errors.js";
import type { RuleContext, Violation } from "../../rule.js";
import type { RunOptions } from "../options.js";
import { agentsOf, architectureOf } from "./agents.js";
import { Definitions, NO_ARCHITECTURE } from "./definitions.js";

/** The architecture of each agent that collected counters. */
function architecturesOf(
  table: Table,
  profile: Profile,
  fallback?: string,
): Map<Int | undefined, string | undefined> {
  const agents = agentsOf(table, profile);
  const used = [...((table.parent ?? table).column("agent")?.distinct() ?? [])];
  return new Map(
    (used.length > 0 ? used : [undefined]).map((id) => [id, architectureOf(agents.get(id)) ?? fallback]),
  );
}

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

export async function checkCollected(context: RuleContext<RunOptions>): Promise<void> {
  const { profile, options } = context;
  const definitions = new Definitions(profile, options);
  for (const table of profile.preferred(
    "counter_value",
    (values) => values.column("counter") !== undefined,
  )) {
    const collected = [...table.column("counter")!.distinct()];
    const needsCatalogue = !collected.every((name) => definitions.defines(name));
    if (needsCatalogue) await definitions.loadCatalogue();
    const { catalogue, catalogueSeverity: severity } = definitions;
    const architectures = architecturesOf(table, profile, options.architecture);
    const named = [...new Set(architectures.values())].filter((name) => name !== undefined);
    if (needsCatalogue && (!catalogue || named.length === 0)) {
      context.skip(catalogue ? NO_ARCHITECTURE : definitions.whyNoCatalogue);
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
          // rocpd lists a counter once, under the first GPU that has it.
          if (profile.preferred("counter")[0]!.file.format === "rocpd") continue;
          faults.set(name, {
            message: `the run defines it for another architecture, but not for ${architecture}`,
          });
        } else {
          const message = whyUnavailable(name, catalogue!, [architecture]);
          if (message) faults.set(name, { message, severity });
        }
      }
      reportFirstUses(context, table, faults, (agent) => architectures.get(agent) === architecture);
    }
  }
}

async function requestsOf({ options: { input }, tables }: RuleContext<{ input?: string | undefined }>) {
  const requests: Pick<CounterRequest, "name" | "location">[] = tables("counter_request").flatMap((table) =>
    Array.from({ length: table.length }, (_, row) => ({
      name: table.cell("name", row)!,
      location: table.locate(row),
    })),
  );
  if (input === undefined) return requests;
  try {
    return [...requests, ...(await readRequests({ path: input, name: input }))];
  } catch (error) {
    throw error instanceof CatalogueError ? new UsageError(error.message) : error;
  }
}

/** Those that collected counters, or else all the run's GPUs. Undefined if it names none. */
function runArchitectures(profile: Profile): string[] | undefined {
  const used = profile
    .tables("counter_value")
    .flatMap((table) => [...architecturesOf(table, profile).values()]);
  const all = profile
    .tables("agent")
    .flatMap((table) => [...agentsOf(table, profile).values()].map(architectureOf));
  const named = [used, all].map((names) => [...new Set(names)].filter((name) => name !== undefined));
  return named.find((names) => names.length > 0);
}

export async function checkRequested(
  context: RuleContext<RunOptions & { input?: string | undefined }>,
): Promise<void> {
  const { profile, options } = context;
  const definitions = new Definitions(profile, options);
  const requests = await requestsOf(context);
  const architectures =
    runArchitectures(profile) ?? (options.architecture ? [options.architecture] : undefined);
  if (!requests.every(({ name }) => definitions.defines(name))) await definitions.loadCatalogue();
  const { catalogue, catalogueSeverity: severity } = definitions;
  for (const { name, location: at } of requests) {
    if (definitions.defines(name)) {
      context.examine(1);
    } else if (definitions.listsEverything()) {
      context.examine(1);
      context.report({ message: `${name} is not among the counters that the run lists for its GPUs`, at });
    } else if (catalogue) {
      context.examine(1);
      const message = whyUnavailable(name, catalogue, architectures);
      if (message) context.report({ message, severity, at });
    } else {
      context.skip(definitions.whyNoCatalogue);
    }
  }
}
