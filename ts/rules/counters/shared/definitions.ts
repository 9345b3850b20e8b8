import * as z from "zod/mini";
import type { Catalogue } from "../../../counters/catalogue/catalogue.js";
import { AGENT_CONSTANTS } from "../../../counters/catalogue/constants.js";
import type { Counter } from "../../../counters/catalogue/counter.js";
import { installedCatalogue } from "../../../counters/catalogue/locate.js";
import { CatalogueError } from "../../../counters/errors.js";
import { agentsOf, architectureOf } from "../../../model/agents.js";
import { traitsOf } from "../../../model/format.js";
import type { Severity } from "../../../model/report.js";
import { UsageError } from "../../../support/errors.js";
import type { RuleContext } from "../../rule.js";
import { oncePerRun } from "../../shared/once-per-run.js";

/** `catalogue` is a catalogue, then any files of extra counters. `architecture` is for a run that lists no agents. */
export const definitionOptions = z.object({
  catalogue: z.optional(z.union([z.string(), z.array(z.string())])),
  architecture: z.optional(z.string()),
});

export type DefinitionContext = RuleContext<z.infer<typeof definitionOptions>>;

export const NO_ARCHITECTURE = "the run does not name its GPU's architecture; set the option `architecture`";

export type Definition = Pick<Counter, "kind" | "block" | "expression"> & { isOwn?: true };

/** By name, then architecture, which is undefined where the run does not tell it. */
type OwnDefinitions = Map<string, Map<string | undefined, Definition>>;

const ownDefinitions = oncePerRun((profile) => {
  const own: OwnDefinitions = new Map();
  for (const table of profile.preferred("counter")) {
    const agents = agentsOf(table, profile);
    for (let row = 0; row < table.length; row++) {
      const name = table.cell("name", row) ?? "";
      const expression = table.cell("expression", row) ?? "";
      const isConstant = table.cell("is_constant", row) || AGENT_CONSTANTS.includes(name);
      const kind = isConstant ? "constant" : expression ? "derived" : "basic";
      const architecture = architectureOf(agents.get(table.cell("agent", row)));
      const definition = { kind, block: table.cell("block", row) ?? "", expression, isOwn: true } as const;
      own.set(name, (own.get(name) ?? new Map()).set(architecture, definition));
    }
  }
  return own;
});

/** What a run's counters mean: as the run itself says, or else as a catalogue does. */
export class Definitions {
  needsCatalogue = false;
  catalogue: Catalogue | undefined;
  /** An installed catalogue may be of another release than the run, so what rests on it is only a warning. */
  catalogueSeverity: Severity = "error";
  whyNoCatalogue = "no catalogue defines its counters; give --catalogue, or set ROCM_PATH";

  constructor(private readonly own: OwnDefinitions) {}

  async loadCatalogue({ profile, options: { catalogue: given } }: DefinitionContext): Promise<void> {
    this.needsCatalogue = true;
    // What is installed is the SDK's, whose counters are not those of rocprof v1 and v2.
    const isLegacy = profile.files.some((file) => traitsOf(file).conventions === "legacy");
    const paths = given ?? (isLegacy ? undefined : installedCatalogue());
    if (paths === undefined) return;
    try {
      this.catalogue = await (await import("../../../counters/catalogue/load.js")).loadCatalogue(paths);
      if (given === undefined) this.catalogueSeverity = "warning";
    } catch (error) {
      if (!(error instanceof CatalogueError)) throw error;
      if (given !== undefined) throw new UsageError(error.message);
      this.whyNoCatalogue = `the installed catalogue is damaged: ${error.message}`;
    }
  }

  ownDefinition(architecture: string | undefined, name: string): Definition | undefined {
    const byArchitecture = this.own.get(name);
    if (architecture === undefined && byArchitecture?.size === 1) return [...byArchitecture.values()][0];
    return byArchitecture?.get(architecture) ?? byArchitecture?.get(undefined);
  }

  /** True if the run itself defines the counter, on whichever architecture, as what `accepts` takes. */
  defines(name: string, accepts: (definition: Definition) => boolean = () => true): boolean {
    const definitions = this.own.get(name);
    return definitions !== undefined && [...definitions.values()].every(accepts);
  }

  /** Older releases list every counter of the GPU, constants included; newer ones only those asked for. */
  listsEverything(): boolean {
    return AGENT_CONSTANTS.filter((name) => this.own.has(name)).length > AGENT_CONSTANTS.length / 2;
  }

  definition(architecture: string | undefined, name: string): Definition | undefined {
    const own = this.ownDefinition(architecture, name);
    return own ?? (architecture === undefined ? undefined : this.catalogue?.counter(architecture, name));
  }
}

/** A catalogue is loaded only if the run does not itself define each of `names` as what `accepts` takes. */
export async function definitionsOf(
  context: DefinitionContext,
  names: readonly string[],
  accepts?: (definition: Definition) => boolean,
): Promise<Definitions> {
  const definitions = new Definitions(ownDefinitions(context.profile));
  if (!names.every((name) => definitions.defines(name, accepts))) await definitions.loadCatalogue(context);
  return definitions;
}
