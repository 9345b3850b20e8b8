import { ExpressionError } from "../errors.js";
import { dependencyOrder } from "../expression/order.js";
import { parseExpression } from "../expression/parse.js";
import type { Dialect, Expression } from "../expression/syntax.js";
import { CONSTANTS } from "./constants.js";
import type { Definition } from "./file.js";

const parsed = new WeakMap<Definition, { dialect: Dialect; tree: Expression | ExpressionError }>();

/** The names of one architecture, and how its derived counters depend on each other. */
export class Scope {
  /** The first definition of each name. */
  readonly firsts = new Map<string, Definition>();
  /** Those of them that no constant hides. */
  readonly definitions = new Map<string, Definition>();
  /** The derived counters that parse, each after those it uses. */
  readonly trees: Map<string, Expression>;
  readonly cycles: string[][] = [];

  constructor(
    readonly all: readonly Definition[],
    readonly dialect: Dialect,
  ) {
    for (const definition of all) {
      if (!this.firsts.has(definition.name)) this.firsts.set(definition.name, definition);
      if (!this.has(definition.name)) this.definitions.set(definition.name, definition);
    }
    const treeOf = (name: string) => {
      const definition = this.definitions.get(name);
      const tree = definition && this.treeOf(definition);
      return tree instanceof ExpressionError ? undefined : tree;
    };
    // Of cycles that share a name only the first is kept, as mending it often mends them all.
    const tangled = new Set<string>();
    this.trees = dependencyOrder(this.definitions.keys(), treeOf, (cycle) => {
      if (cycle.some((name) => tangled.has(name))) return;
      for (const name of cycle) tangled.add(name);
      this.cycles.push(cycle);
    });
  }

  /** A definition is parsed once, for all its architectures. */
  treeOf(definition: Definition): Expression | ExpressionError | undefined {
    const { dialect } = this;
    if (definition.expression && parsed.get(definition)?.dialect !== dialect) {
      try {
        parsed.set(definition, { dialect, tree: parseExpression(definition.expression, dialect) });
      } catch (error) {
        if (!(error instanceof ExpressionError)) throw error;
        parsed.set(definition, { dialect, tree: error });
      }
    }
    return parsed.get(definition)?.tree;
  }

  isConstant(name: string): boolean {
    return CONSTANTS[this.dialect].includes(name);
  }

  has(name: string): boolean {
    return this.definitions.has(name) || this.isConstant(name);
  }
}
