import { ZERO_CONSTANTS } from "../../counters/catalogue/constants.js";
import type { Scope } from "../../counters/catalogue/scope.js";
import { isSingle } from "../../counters/expression/shape.js";
import {
  type Expression,
  groupedFromRight,
  isAdditive,
  type Node,
  nodesOf,
  profilerLiteral,
} from "../../counters/expression/syntax.js";
import type { Severity } from "../../model/report.js";
import { quote } from "../../support/wording.js";
import { lintRule } from "./shared/lint.js";

/** It is an error if the value is wrong on every GPU, unless one of AMD's own catalogues has the same fault. */
type Pitfall = [Severity, string];

/** Finds the expressions that the profiler's evaluator computes otherwise than they read. */
class Pitfalls {
  private readonly severalValued = new Set<string>();
  /** The node that each derived counter comes down to, through any aliases. */
  private readonly tops = new Map<string, Expression>();
  /** The basic counters that are accumulated anywhere. */
  private readonly accumulated = new Set<string>();
  /** For each derived counter, the mode in which it reads each of those. */
  private readonly modes = new Map<string, Map<string, string>>();

  constructor(private readonly scope: Scope) {
    for (const { name, block } of scope.definitions.values()) if (block) this.severalValued.add(name);
    for (const node of [...scope.trees.values()].flatMap((tree) => nodesOf(tree))) {
      if (node.type === "accumulate") this.accumulated.add(node.name);
    }
  }

  /** To be called on a counter after those it uses. */
  *of(counter: string, tree: Expression): Iterable<Pitfall | undefined> {
    const nodes = nodesOf(tree);
    for (const node of nodes) if (node.type === "number") yield this.literal(node);
    if (this.scope.dialect === "legacy") {
      yield nodes.filter(isAdditive).map(regrouping).find(Boolean);
      return;
    }
    if (this.isSingle(tree)) this.severalValued.delete(counter);
    else this.severalValued.add(counter);
    this.tops.set(counter, (tree.type === "name" && this.tops.get(tree.name)) || tree);
    yield this.alias(counter, tree);
    yield this.sharedSlot(counter, nodes);
    for (const node of nodes) {
      if (node.type === "binary") yield this.swap(node);
      if (node.type === "accumulate") yield this.accumulation(node);
      if (node.type === "name" && ZERO_CONSTANTS.includes(node.name)) {
        yield ["warning", `the profiler accepts the constant ${node.name} but evaluates it to 0`];
      }
    }
  }

  private isSingle(node: Expression): boolean {
    return isSingle(node, (name) => !this.severalValued.has(name));
  }

  private literal(node: Node<"number">): Pitfall | undefined {
    const read = profilerLiteral(node, this.scope.dialect);
    return read === node.value
      ? undefined
      : ["error", `the profiler reads the number ${node.text} as ${read}`];
  }

  private swap({ operator, left, right, text }: Node<"binary">): Pitfall | undefined {
    if (!"-/".includes(operator) || !this.isSingle(left) || this.isSingle(right)) return undefined;
    const cause = `wherever ${quote(right.text)} has several values; reduce it first`;
    return ["warning", `the profiler swaps the operands of ${quote(text)} ${cause}`];
  }

  private accumulation({ name, mode, text }: Node<"accumulate">): Pitfall | undefined {
    const block = this.scope.definitions.get(name)?.block;
    if (mode === "NONE" || block === "SQ" || !this.scope.has(name)) return undefined;
    return ["error", `${text} stops the profiler: only a basic counter of block SQ can be accumulated`];
  }

  private alias(counter: string, tree: Expression): Pitfall | undefined {
    const top = this.tops.get(counter)!;
    const lost =
      top.type === "select" ? "picks" : top.type === "reduce" && top.dimensions.length > 0 && "dimensions";
    if (top === tree || !lost) return undefined;
    return [
      "error",
      `as a mere alias of ${tree.text} it loses the ${lost} of ${quote(top.text)}; repeat the expression`,
    ];
  }

  private sharedSlot(counter: string, nodes: readonly Expression[]): Pitfall | undefined {
    const modes = new Map<string, string>();
    this.modes.set(counter, modes);
    let clash: string | undefined;
    for (const node of nodes) {
      if (!("name" in node)) continue;
      const own = this.accumulated.has(node.name)
        ? [[node.name, "mode" in node ? node.mode : "NONE"] as const]
        : [];
      for (const [name, mode] of this.modes.get(node.name) ?? own) {
        if (!modes.has(name)) modes.set(name, mode);
        else if (modes.get(name) !== mode) clash ??= name;
      }
    }
    if (!clash) return undefined;
    return [
      "error",
      `reads ${clash} in two modes of accumulation, but the profiler keeps one result for both`,
    ];
  }
}

/** Grouping from the right changes the value once a minus is followed by another term. */
function regrouping(sum: Node<"binary">): Pitfall | undefined {
  const { left } = sum;
  if (!isAdditive(left) || left.parenthesized || left.operator !== "-") return undefined;
  const computed = groupedFromRight(sum).text;
  return ["warning", `the profiler computes ${quote(sum.text)} as ${quote(computed)}; add parentheses`];
}

export const evaluation = lintRule({
  id: "catalogue/evaluation",
  description: "The profiler's evaluator computes each expression as it reads.",
  hint: "`rocprof-check counters eval` shows both values.",
  judge(scope, fault) {
    const pitfalls = new Pitfalls(scope);
    for (const [name, tree] of scope.trees) {
      for (const pitfall of pitfalls.of(name, tree)) {
        if (pitfall) fault(scope.definitions.get(name)!, pitfall[1], { severity: pitfall[0] });
      }
    }
  },
});
