/** `sdk` is the language of rocprofv3, `legacy` that of rocprof v1 and v2. */
export type Dialect = "sdk" | "legacy";

export const DIMENSIONS = ["XCC", "AID", "SHADER_ENGINE", "AGENT", "SHADER_ARRAY", "WGP", "INSTANCE"].map(
  (name) => `DIMENSION_${name}`,
);
export const REDUCTIONS = ["sum", "avr", "min", "max"] as const;
export const ACCUMULATE_MODES = ["NONE", "LOW_RES", "HIGH_RES"] as const;

export type Reduction = (typeof REDUCTIONS)[number];
export type Operator = "+" | "-" | "*" | "/";

/** `text` is the node's own stretch of the source. */
export type Expression = { text: string; parenthesized?: true } & (
  | { type: "number"; value: number }
  /** `instance` is the `i` of the legacy `NAME[i]`. */
  | { type: "name"; name: string; instance?: number }
  | { type: "binary"; operator: Operator; left: Expression; right: Expression }
  /** With no dimensions, everything is reduced. */
  | { type: "reduce"; operand: Expression; reduction: Reduction; dimensions: string[] }
  | { type: "select"; operand: Expression; picks: { dimension: string; indexes: number[] }[] }
  | { type: "accumulate"; name: string; mode: (typeof ACCUMULATE_MODES)[number] }
  /** The legacy `sum(NAME,16)`. */
  | { type: "fold"; name: string; reduction: Reduction; instances: number }
);

export type Node<T extends Expression["type"]> = Extract<Expression, { type: T }>;

/** Every node, operands before their operator. */
export function nodesOf(expression: Expression, nodes: Expression[] = []): Expression[] {
  if (expression.type === "binary") nodesOf(expression.right, nodesOf(expression.left, nodes));
  else if ("operand" in expression) nodesOf(expression.operand, nodes);
  nodes.push(expression);
  return nodes;
}

export function namesIn(expression: Expression): string[] {
  return [...new Set(nodesOf(expression).flatMap((node) => ("name" in node ? [node.name] : [])))];
}

/** What the profilers make of a literal: its leading digits, as a 32-bit integer. */
export function profilerLiteral({ text }: Node<"number">, dialect: Dialect): number {
  const digits = BigInt(/^\d*/.exec(text)![0]);
  return Number(dialect === "sdk" ? BigInt.asIntN(32, digits) : BigInt.asUintN(32, digits));
}

export function isAdditive(node: Expression): node is Node<"binary"> {
  return node.type === "binary" && (node.operator === "+" || node.operator === "-");
}

/** A sum as the legacy evaluator groups it, from the right: `a-b-c` becomes `a-(b-c)`. */
export function groupedFromRight(sum: Node<"binary">): Node<"binary"> {
  let grouped = sum;
  for (let left = sum.left; isAdditive(left) && !left.parenthesized; left = grouped.left) {
    const text = `${written(left.right)}${grouped.operator}${written(grouped.right)}`;
    const right: Expression = { ...grouped, left: left.right, text, parenthesized: true };
    grouped = { ...left, right, text: `${written(left.left)}${left.operator}(${text})` };
  }
  return grouped;
}

function written(node: Expression): string {
  return node.parenthesized ? `(${node.text})` : node.text;
}
