import { AGENT_CONSTANTS } from "../../../counters/catalogue/constants.js";
import { ExpressionError } from "../../../counters/errors.js";
import { dependencyOrder } from "../../../counters/expression/order.js";
import { parseExpression } from "../../../counters/expression/parse.js";
import { isSingle } from "../../../counters/expression/shape.js";
import { type Dialect, type Expression, nodesOf } from "../../../counters/expression/syntax.js";
import type { ColumnName } from "../../../model/domains/index.js";
import type { Row } from "../../../model/table.js";
import type { Definition, Definitions } from "../shared/definitions.js";

/** The data cannot tell whether a derived counter is right. The message says why. */
export class CannotRecompute extends Error {}

/** How to work out one derived counter from others that a dispatch has. */
export interface Recipe {
  dialect: Dialect;
  /** The derived counters on the way, each after those it uses, and last the counter itself. */
  steps: Map<string, Expression>;
  constants: Map<string, number>;
  /** Collected counters. */
  inputs: string[];
  usesCatalogue: boolean;
}

/** The names that a node reads, as the output spells them. */
export function keysOf(node: Expression): string[] {
  if (node.type === "fold") return Array.from({ length: node.instances }, (_, at) => `${node.name}[${at}]`);
  if (node.type === "name" && node.instance !== undefined) return [`${node.name}[${node.instance}]`];
  if (node.type === "accumulate" && node.mode !== "NONE") {
    throw new CannotRecompute(`only the hardware can work out ${node.text}`);
  }
  return "name" in node ? [node.name] : [];
}

/** The counters of one GPU. */
export class GpuCounters {
  constructor(
    private readonly definitions: Definitions,
    private readonly architecture: string | undefined,
    private readonly agent: Row | undefined,
  ) {}

  definition(name: string): Definition | undefined {
    return this.definitions.definition(this.architecture, name);
  }

  /** Throws `CannotRecompute`. */
  recipe(target: string, collected: ReadonlySet<string>): Recipe {
    const inputs: string[] = [];
    const constants = new Map<string, number>();
    const treeOf = (name: string) => {
      const isInput = name !== target && collected.has(name);
      const tree = isInput ? undefined : this.treeOf(name);
      if (isInput) inputs.push(name);
      else if (!tree) constants.set(name, this.constant(name));
      return tree;
    };
    const onCycle = ([name]: string[]) => {
      throw new CannotRecompute(`${name} is defined by itself`);
    };
    const steps = dependencyOrder([target], treeOf, onCycle, (tree) => nodesOf(tree).flatMap(keysOf));
    const usesCatalogue = [...steps.keys()].some((name) => !this.definition(name)!.isOwn);
    return { dialect: this.dialectOf(this.definition(target)!), steps, constants, inputs, usesCatalogue };
  }

  /** True if the counter has one value on every GPU, so that its sum is that value. */
  isSingle(counter: string): boolean {
    const singles = new Set<string>();
    const trees = dependencyOrder([counter], this.treeOf.bind(this), () => {});
    const isSingleName = (name: string) =>
      trees.has(name) ? singles.has(name) : AGENT_CONSTANTS.includes(name);
    for (const [name, tree] of trees) if (isSingle(tree, isSingleName)) singles.add(name);
    return isSingleName(counter);
  }

  private dialectOf({ isOwn }: Definition): Dialect {
    return isOwn ? "sdk" : this.definitions.catalogue!.dialect;
  }

  private treeOf(name: string): Expression | undefined {
    const definition = this.definition(name);
    if (definition?.kind !== "derived") return undefined;
    try {
      return parseExpression(definition.expression, this.dialectOf(definition));
    } catch (error) {
      throw error instanceof ExpressionError ? new CannotRecompute(error.message) : error;
    }
  }

  private constant(name: string): number {
    if (!AGENT_CONSTANTS.includes(name)) {
      const isConstant = this.definition(name)?.kind === "constant";
      const reason = isConstant ? `the run does not give ${name}` : `${name} was not collected with it`;
      throw new CannotRecompute(reason);
    }
    const column = (name === "domain" ? "pci_domain" : name) as ColumnName;
    const value = this.agent?.table.cell(column, this.agent.row);
    if (value === undefined) throw new CannotRecompute(`the run does not give its GPU's ${name}`);
    return Number(value);
  }
}
