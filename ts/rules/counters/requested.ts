import * as z from "zod/mini";
import { CatalogueError } from "../../counters/errors.js";
import { type CounterRequest, readRequests, whyUnavailable } from "../../counters/requests.js";
import { agentsOf, architectureOf, architecturesOf } from "../../model/agents.js";
import type { Profile } from "../../model/profile.js";
import { rowNumbers } from "../../model/table.js";
import { UsageError } from "../../support/errors.js";
import { defineRule, type RuleContext } from "../rule.js";
import { definitionOptions, definitionsOf } from "./shared/definitions.js";

async function requestsOf({ options: { input }, tables }: RuleContext<{ input?: string | undefined }>) {
  const requests: Pick<CounterRequest, "name" | "location">[] = tables("counter_request").flatMap((table) =>
    rowNumbers(table).map((row) => ({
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
  const used = profile.tables("counter_value").flatMap((one) => [...architecturesOf(one, profile).values()]);
  const agents = profile.tables("agent").flatMap((table) => [...agentsOf(table, profile).values()]);
  const all = agents.map(architectureOf);
  const named = [used, all].map((names) => [...new Set(names)].filter((name) => name !== undefined));
  return named.find((names) => names.length > 0);
}

export const requested = defineRule({
  id: "counters/requested",
  description: "Every counter that the profiler's input file asks for exists on the architecture.",
  hint: "`rocprof-check counters list --arch NAME` shows what the architecture has.",
  options: z.extend(definitionOptions, { input: z.optional(z.string()) }),
  async check(context) {
    const { profile, options } = context;
    if (options.input === undefined && context.tables("counter_request").length === 0) {
      return context.skip("no input file was named, as a path or in the option `input`");
    }
    const requests = await requestsOf(context);
    const architectures =
      runArchitectures(profile) ?? (options.architecture ? [options.architecture] : undefined);
    const names = requests.map(({ name }) => name);
    const definitions = await definitionsOf(context, names);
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
        if (message) context.report({ message, severity, at, counters: [name] });
      } else {
        context.skip(definitions.whyNoCatalogue);
      }
    }
  },
});
