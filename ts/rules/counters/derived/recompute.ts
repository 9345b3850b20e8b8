import { agentsOf, architectureOf } from "../../../model/agents.js";
import { traitsOf } from "../../../model/format.js";
import type { Int } from "../../../model/int.js";
import { NO_ROW } from "../../../model/row-index.js";
import type { Table } from "../../../model/table.js";
import { shorten } from "../../../support/wording.js";
import { DRIFT_OF_PASSES } from "../../shared/counter-values.js";
import {
  type DefinitionContext,
  type Definitions,
  definitionsOf,
  NO_ARCHITECTURE,
} from "../shared/definitions.js";
import { DispatchValues } from "../shared/dispatch-values.js";
import { judgeInstances, judgeSums } from "./judges.js";
import { CannotRecompute, GpuCounters } from "./recipe.js";

const MAX_REASONS = 3;
const MAX_INPUT_LOCATIONS = 4;

/** A tree with one level for each counter, so that dispatches with the same counters share their checks. */
interface Branch {
  present?: Branch;
  absent?: Branch;
  checks?: (() => void)[];
}

/** How a table that joins passes is judged. */
export interface AcrossPasses {
  /** The share by which a value may be off. */
  tolerance: number;
  /** Whether these counters have been judged together already. */
  areJudged?(values: Table, names: readonly string[]): boolean;
}

/** Counts of cycles can differ severalfold between executions, and a join may hold only some channels of a counter. */
const DOES_NOT_REPEAT = /^GRBM_|CYCLE|BUSY|ACTIVE|WAIT|STALL|IDLE|LEVEL|LATENCY|ACCUM|GATE|\[/i;

class Recomputation {
  /** Why each derived counter could not be recomputed, for some dispatch at least. */
  readonly obstacles = new Map<string, string>();

  constructor(
    private readonly context: DefinitionContext,
    private readonly definitions: Definitions,
    private readonly across?: AcrossPasses,
  ) {}

  check(table: Table): void {
    const { context, definitions } = this;
    const agents = agentsOf(table, context.profile);
    const agentIds = table.column("agent");
    const gpus = new Map<Int | undefined, { gpu: GpuCounters; root: Branch }>();
    for (const id of [...((table.parent ?? table).column("agent")?.distinct() ?? []), undefined]) {
      const agent = id === undefined ? undefined : agents.get(id);
      const architecture = architectureOf(agent) ?? context.options.architecture;
      gpus.set(id, { gpu: new GpuCounters(definitions, architecture, agent), root: {} });
    }
    const collected = table.column("counter")!.distinct();
    const names = [...collected];
    const dispatch = new DispatchValues(table, names);
    // Most runs leave here: not even a dispatch with every counter would have anything to recompute.
    const known = [...gpus].filter(([id]) => id !== undefined || gpus.size === 1);
    if (known.flatMap(([, { gpu }]) => this.checksOf(gpu, dispatch, collected)).length === 0) return;
    const { rows } = dispatch;
    const isPresent = (_: string, slot: number) => rows[slot] !== NO_ROW;
    dispatch.forEach((row) => {
      const { gpu, root } = gpus.get(agentIds?.get(row))!;
      let branch = root;
      for (let slot = 0; slot < rows.length; slot++) {
        if (rows[slot] === NO_ROW) branch = branch.absent ??= {};
        else branch = branch.present ??= {};
      }
      branch.checks ??= this.checksOf(gpu, dispatch, new Set(names.filter(isPresent)));
      for (const check of branch.checks) check();
    });
  }

  private checksOf(gpu: GpuCounters, dispatch: DispatchValues, collected: ReadonlySet<string>) {
    return [...collected].flatMap((name) => {
      try {
        return gpu.definition(name)?.kind === "derived"
          ? (this.checkOf(name, gpu, dispatch, collected) ?? [])
          : [];
      } catch (error) {
        if (!(error instanceof CannotRecompute)) throw error;
        if (!this.obstacles.has(name)) this.obstacles.set(name, error.message);
        return [];
      }
    });
  }

  private checkOf(name: string, gpu: GpuCounters, dispatch: DispatchValues, collected: ReadonlySet<string>) {
    const { context } = this;
    const { table, names, rows } = dispatch;
    const across =
      this.across ?? (traitsOf(table.file).joinsPasses ? { tolerance: DRIFT_OF_PASSES } : undefined);
    const recipe = gpu.recipe(name, collected);
    if (across && recipe.inputs.some((input) => DOES_NOT_REPEAT.test(input))) return undefined;
    if (across?.areJudged?.(table, [name, ...recipe.inputs])) return undefined;
    const slot = names.indexOf(name);
    const hasInstances = table.domain === "counter_instance" && recipe.dialect === "sdk";
    const judge = hasInstances
      ? judgeInstances(slot, recipe, dispatch)
      : judgeSums(slot, recipe, gpu, dispatch);
    const shown = [slot, ...recipe.inputs.slice(0, MAX_INPUT_LOCATIONS).map((input) => names.indexOf(input))];
    const expression = shorten(gpu.definition(name)!.expression);
    const mayMixPasses = traitsOf(table.file).mixesPasses || traitsOf(table.file).averagesPasses;
    const certain = recipe.usesCatalogue ? this.definitions.catalogueSeverity : "error";
    const severity = mayMixPasses || across ? "warning" : certain;
    const doubt = this.across
      ? " with the counters of other passes"
      : mayMixPasses
        ? "; they may be of different passes"
        : "";
    return () => {
      context.examine(1);
      const fault = judge();
      if (!fault) return;
      const [reported, expected] = [dispatch.sums[slot]!, Number(fault.expected)];
      // The 1 is for percentages and other figures that are near 0.
      if (across && Math.abs(reported - expected) <= 1 + across.tolerance * Math.abs(expected)) return;
      const at = shown.map((other) => ({ table, row: rows[other]! }));
      // In the files of rocprof v1 and v2, they may all stand on one line.
      if (!this.across && table.locate(at[0]!.row).line === (table.locate(at.at(-1)!.row).line ?? 0))
        at.length = 1;
      const message = `${fault.reported}, but ${expression} gives ${fault.expected}${doubt}`;
      context.report({ message, severity, at });
    };
  }
}

function whyNothing(definitions: Definitions, context: DefinitionContext, names: readonly string[]): string {
  if (names.every((name) => definitions.defines(name))) return "no derived counter was collected";
  if (!definitions.catalogue) return definitions.whyNoCatalogue;
  const isNamed = context.options.architecture !== undefined || context.profile.tables("agent").length > 0;
  return isNamed ? "no counter that the catalogue defines as derived was collected" : NO_ARCHITECTURE;
}

export async function checkDerived(context: DefinitionContext, across?: AcrossPasses): Promise<void> {
  const { profile } = context;
  if (profile.tables("counter_value").some((table) => table.stores("xcc")))
    return context.skip("each value is that of one XCC, not of the whole dispatch");
  const hasValues = (table: Table) =>
    table.column("counter") !== undefined && table.column("value") !== undefined;
  const instances = profile.preferred("counter_instance", hasValues);
  const tables = instances.length > 0 ? instances : profile.preferred("counter_value", hasValues);
  const names = tables.flatMap((table) => [...table.column("counter")!.distinct()]);
  const definitions = await definitionsOf(context, names, ({ kind }) => kind !== "derived");
  const recomputation = new Recomputation(context, definitions, across);
  for (const table of tables) recomputation.check(table);
  const reasons = Array.from(recomputation.obstacles, ([name, reason]) => `${name}, as ${reason}`);
  if (across && definitions.catalogue)
    return context.skip("no derived counter has its inputs in other passes");
  if (reasons.length === 0) return context.skip(whyNothing(definitions, context, names));
  const more = reasons.length > MAX_REASONS ? `; and ${reasons.length - MAX_REASONS} more` : "";
  context.skip(`the data cannot settle ${reasons.slice(0, MAX_REASONS).join("; ")}${more}`);
}
