import { CONSTANTS } from "../catalogue/constants.js";
import type { Definition } from "../catalogue/source.js";
import { ExpressionError } from "../errors.js";
import { dependencyOrder } from "../expression/order.js";
import { parseExpression } from "../expression/parse.js";
import { type Dialect, type Expression, namesIn } from "../expression/syntax.js";

const parsed = new WeakMap<Definition, { dialect: Dialect; tree: Expression | ExpressionError }>();

/** A definition is parsed once, for all its architectures. */
export function treeOf(definition: Definition, dialect: Dialect): Expression | ExpressionError {
  if (parsed.get(definition)?.dialect !== dialect) {
    try {
      parsed.set(definition, { dialect, tree: parseExpression(definition.expression, dialect) });
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      parsed.set(definition, { dialect, tree: error });
    }
  }
  return parsed.get(definition)!.tree;
}

/** The names of one architecture, and how its derived counters depend on each other. */
export class Scope {
  readonly definitions = new Map<string, Definition>();
  /** The derived counters that parse, each after those it uses. */
  readonly trees = new Map<string, Expression>();
  readonly cycles: string[][] = [];

  constructor(
    definitions: readonly Definition[],
    readonly dialect: Dialect,
  ) {
    const trees = new Map<string, Expression>();
    for (const definition of definitions) {
      if (this.has(definition.name)) continue;
      this.definitions.set(definition.name, definition);
      const tree = definition.expression && treeOf(definition, dialect);
      if (tree && !(tree instanceof ExpressionError)) trees.set(definition.name, tree);
    }
    const uses = (name: string) => namesIn(trees.get(name)!).filter((used) => trees.has(used));
    // Cycles that share a name are one tangle, and mending the first often mends them all.
    const tangled = new Set<string>();
    const order = dependencyOrder(trees.keys(), uses, (cycle) => {
      if (cycle.some((name) => tangled.has(name))) return;
      for (const name of cycle) tangled.add(name);
      this.cycles.push(cycle);
    });
    for (const name of order) this.trees.set(name, trees.get(name)!);
  }

  isConstant(name: string): boolean {
    return CONSTANTS[this.dialect].includes(name);
  }

  has(name: string): boolean {
    return this.definitions.has(name) || this.isConstant(name);
  }
}
