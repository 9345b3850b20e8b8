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
import { lintRule, type ReportFault } from "./shared/lint.js";

/** Finds the expressions that the profiler's evaluator computes otherwise than they read. */
class Pitfalls {
  private counter = "";
  private readonly severalValued = new Set<string>();
  /** The node that each derived counter comes down to, through any aliases. */
  private readonly tops = new Map<string, Expression>();
  /** The basic counters that are accumulated anywhere. */
  private readonly accumulated = new Set<string>();
  /** For each derived counter, the mode in which it reads each of those. */
  private readonly modes = new Map<string, Map<string, string>>();

  constructor(
    private readonly scope: Scope,
    private readonly fault: ReportFault,
  ) {
    for (const { name, block } of scope.definitions.values()) if (block) this.severalValued.add(name);
    for (const node of [...scope.trees.values()].flatMap((tree) => nodesOf(tree))) {
      if (node.type === "accumulate") this.accumulated.add(node.name);
    }
  }

  /** To be called on a counter after those it uses. */
  find(counter: string, tree: Expression): void {
    this.counter = counter;
    const nodes = nodesOf(tree);
    for (const node of nodes) if (node.type === "number") this.literal(node);
    if (this.scope.dialect === "legacy") {
      this.regrouping(nodes);
      return;
    }
    if (this.isSingle(tree)) this.severalValued.delete(counter);
    else this.severalValued.add(counter);
    this.alias(counter, tree);
    this.sharedSlot(counter, nodes);
    for (const node of nodes) {
      if (node.type === "binary") this.swap(node);
      if (node.type === "accumulate") this.accumulation(node);
      if (node.type === "name" && ZERO_CONSTANTS.includes(node.name)) {
        this.note("warning", `the profiler accepts the constant ${node.name} but evaluates it to 0`);
      }
    }
  }

  /** It is an error if the value is wrong on every GPU, unless one of AMD's own catalogues has the same fault. */
  private note(severity: Severity, message: string): void {
    this.fault(this.scope.definitions.get(this.counter)!, message, { severity });
  }

  private isSingle(node: Expression): boolean {
    return isSingle(node, (name) => !this.severalValued.has(name));
  }

  private literal(node: Node<"number">): void {
    const read = profilerLiteral(node, this.scope.dialect);
    if (read !== node.value) this.note("error", `the profiler reads the number ${node.text} as ${read}`);
  }

  /** Grouping from the right changes the value once a minus is followed by another term. */
  private regrouping(nodes: readonly Expression[]): void {
    const followsMinus = (left: Expression) =>
      isAdditive(left) && !left.parenthesized && left.operator === "-";
    const sum = nodes.filter(isAdditive).find(({ left }) => followsMinus(left));
    if (!sum) return;
    const computed = quote(groupedFromRight(sum).text);
    this.note("warning", `the profiler computes ${quote(sum.text)} as ${computed}; add parentheses`);
  }

  private swap({ operator, left, right, text }: Node<"binary">): void {
    if (!"-/".includes(operator) || !this.isSingle(left) || this.isSingle(right)) return;
    const cause = `wherever ${quote(right.text)} has several values; reduce it first`;
    this.note("warning", `the profiler swaps the operands of ${quote(text)} ${cause}`);
  }

  private accumulation({ name, mode, text }: Node<"accumulate">): void {
    if (mode === "NONE" || this.scope.definitions.get(name)?.block === "SQ" || !this.scope.has(name)) return;
    this.note("error", `${text} stops the profiler: only a basic counter of block SQ can be accumulated`);
  }

  private alias(counter: string, tree: Expression): void {
    const top = (tree.type === "name" && this.tops.get(tree.name)) || tree;
    this.tops.set(counter, top);
    const lost =
      top.type === "select" ? "picks" : top.type === "reduce" && top.dimensions.length > 0 && "dimensions";
    if (top === tree || !lost) return;
    const loss = `it loses the ${lost} of ${quote(top.text)}`;
    this.note("error", `as a mere alias of ${tree.text} ${loss}; repeat the expression`);
  }

  private sharedSlot(counter: string, nodes: readonly Expression[]): void {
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
    const outcome = "the profiler keeps one result for both";
    if (clash) this.note("error", `reads ${clash} in two modes of accumulation, but ${outcome}`);
  }
}

export const evaluation = lintRule({
  id: "catalogue/evaluation",
  description: "The profiler's evaluator computes each expression as it reads.",
  hint: "`rocprof-check counters eval` shows both values.",
  judge(scope, fault) {
    const pitfalls = new Pitfalls(scope, fault);
    for (const [name, tree] of scope.trees) pitfalls.find(name, tree);
  },
});
