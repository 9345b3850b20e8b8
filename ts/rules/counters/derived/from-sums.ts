import { OPERATIONS, reduceValues } from "../../../counters/expression/compute.js";
import type { Expression, Node } from "../../../counters/expression/syntax.js";
import type { DispatchValues } from "../shared/dispatch-values.js";
import { CannotRecompute, type GpuCounters, keysOf, type Recipe } from "./recipe.js";

/** An expression's values, summed. If it may have several, terms of one `group` have equally many. */
interface Term {
  sum: () => number;
  group?: string | undefined;
}

function needsInstances({ text }: Expression): CannotRecompute {
  return new CannotRecompute(`${text} needs each instance's value, which only JSON and rocpd keep`);
}

/** Compiles a recipe for a file that has only each counter's sum over its instances. */
export class SumProgram {
  private readonly terms = new Map<string, Term>();
  private readonly steps: (() => number)[] = [];
  private readonly results: Float64Array;
  private dividedByZero = false;
  /** True if the counter itself is one value, not a sum. */
  readonly isSingle: boolean;

  constructor(
    private readonly recipe: Recipe,
    gpu: GpuCounters,
    { names, sums }: DispatchValues,
  ) {
    for (const [name, value] of recipe.constants) this.terms.set(name, { sum: () => value });
    for (const name of recipe.inputs) {
      const slot = names.indexOf(name);
      const isSingle = recipe.dialect === "legacy" || gpu.isSingle(name);
      const group = isSingle ? undefined : gpu.definition(name)?.block || name;
      this.terms.set(name, { sum: () => sums[slot]!, group });
    }
    const results = new Float64Array(recipe.steps.size);
    let last: Term | undefined;
    for (const [name, tree] of recipe.steps) {
      last = this.compile(tree);
      const step = this.steps.push(last.sum) - 1;
      this.terms.set(name, { sum: () => results[step]!, group: last.group });
    }
    this.results = results;
    this.isSingle = last!.group === undefined;
  }

  run(): number {
    const { steps, results } = this;
    this.dividedByZero = false;
    for (let step = 0; step < steps.length; step++) results[step] = steps[step]!();
    return this.dividedByZero && this.recipe.dialect === "legacy" ? 0 : results[steps.length - 1]!;
  }

  private compile(node: Expression): Term {
    if (node.type === "number") return { sum: () => node.value };
    if (node.type === "binary") return this.combine(node);
    if (node.type === "select") throw needsInstances(node);
    if (node.type === "reduce") {
      const operand = this.compile(node.operand);
      if (operand.group === undefined) return operand;
      if (node.reduction !== "sum") throw needsInstances(node);
      return { sum: operand.sum, group: node.dimensions.length > 0 ? node.text : undefined };
    }
    const terms = keysOf(node).map((key) => this.terms.get(key)!);
    if (node.type !== "fold") return terms[0]!;
    const values = () => terms.map(({ sum }) => sum());
    return { sum: () => reduceValues(values(), node.reduction) };
  }

  /** From sums, only what is linear in the values can be worked out. */
  private combine(node: Node<"binary">): Term {
    const { operator } = node;
    const { sum: left, group: a } = this.compile(node.left);
    const { sum: right, group: b } = this.compile(node.right);
    const isLinear = operator === "*" ? !a || !b : operator === "/" ? !b : a === b;
    if (!isLinear) throw needsInstances(node);
    const operation = OPERATIONS[operator];
    const sum = () => {
      const second = right();
      if (second === 0 && operator === "/") this.dividedByZero = true;
      return operation(left(), second);
    };
    return { sum, group: a ?? b };
  }
}
