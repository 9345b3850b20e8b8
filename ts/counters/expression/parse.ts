import { MAX_NESTING } from "../../support/limits.js";
import { didYouMean } from "../../support/suggest.js";
import { quote } from "../../support/wording.js";
import {
  ACCUMULATE_MODES,
  DIMENSIONS,
  type Dialect,
  type Expression,
  type Node,
  type Operator,
  REDUCTIONS,
  type Reduction,
} from "./syntax.js";
import { type Token, Tokens } from "./tokens.js";

const FUNCTIONS: Record<Dialect, readonly string[]> = {
  sdk: ["reduce", "select", "accumulate"],
  legacy: REDUCTIONS,
};

/** A position has six bits in a record's id. */
const MAX_POSITION = 63;
const MAX_INSTANCES = 4096;

class Parser {
  private depth = 0;

  constructor(
    private readonly tokens: Tokens,
    private readonly dialect: Dialect,
  ) {}

  whole(): Expression {
    const { tokens } = this;
    const expression = this.sum();
    if (tokens.next.kind === "end") return expression;
    const ignored = `; the profiler would use ${quote(expression.text)} and drop the rest`;
    return tokens.unexpected("an operator", this.dialect === "sdk" ? ignored : "");
  }

  private sum(): Expression {
    if (++this.depth > MAX_NESTING)
      this.tokens.fail(`refused: nested over ${MAX_NESTING} deep`, this.tokens.next);
    const sum = this.chain(["+", "-"], () => this.chain(["*", "/"], () => this.atom()));
    this.depth--;
    return sum;
  }

  private chain(operators: Operator[], operand: () => Expression): Expression {
    const first = this.tokens.next;
    let left = operand();
    for (;;) {
      const operator = operators.find((symbol) => this.tokens.accept(symbol));
      if (!operator) return left;
      const right = operand();
      left = { type: "binary", operator, left, right, text: this.tokens.since(first) };
    }
  }

  private atom(): Expression {
    const { tokens } = this;
    const first = tokens.next;
    if (tokens.accept("(")) {
      const inner = this.sum();
      tokens.expect(")");
      return { ...inner, parenthesized: true };
    }
    if (first.kind === "number")
      return { type: "number", value: Number(tokens.take().text), text: first.text };
    if (first.kind !== "name") {
      tokens.unexpected('a number, a name or "("', first.text === "-" ? "; there is no unary minus" : "");
    }
    const name = tokens.name();
    const isKeyword = this.dialect === "sdk" && FUNCTIONS.sdk.includes(name);
    if (isKeyword || tokens.next.text === "(") return this.call(first);
    if (this.dialect === "sdk" || !tokens.accept("[")) return { type: "name", name, text: name };
    const instance = tokens.integer();
    tokens.expect("]");
    return { type: "name", name, instance, text: tokens.since(first) };
  }

  private call(callee: Token): Expression {
    const { tokens, dialect } = this;
    if (!FUNCTIONS[dialect].includes(callee.text)) {
      const isReduction = (REDUCTIONS as readonly string[]).includes(callee.text);
      const advice = isReduction
        ? `; write reduce(X,${callee.text})`
        : didYouMean(callee.text, FUNCTIONS[dialect]);
      tokens.fail(`unknown function ${quote(callee.text)}`, callee, advice);
    }
    tokens.expect("(");
    const node = dialect === "legacy" ? this.fold(callee) : this.sdkArguments(callee.text);
    tokens.expect(")");
    return { ...node, text: tokens.since(callee) };
  }

  private fold(callee: Token): Expression {
    const { tokens } = this;
    const name = tokens.name();
    tokens.expect(",");
    const count = tokens.next;
    const instances = tokens.integer();
    if (instances < 1 || instances > MAX_INSTANCES)
      tokens.fail(`expected 1 to ${MAX_INSTANCES} instances`, count);
    return { type: "fold", name, reduction: callee.text as Reduction, instances, text: "" };
  }

  private sdkArguments(callee: string): Expression {
    const { tokens } = this;
    if (callee === "accumulate") {
      const name = tokens.name();
      tokens.expect(",");
      return { type: "accumulate", name, mode: tokens.oneOf(ACCUMULATE_MODES), text: "" };
    }
    const operand = this.sum();
    tokens.expect(",");
    if (callee === "select")
      return { type: "select", operand, picks: this.list(() => this.pick()), text: "" };
    const reduction = tokens.oneOf(REDUCTIONS);
    const dimensions = tokens.accept(",") ? this.list(() => this.dimension()) : [];
    return { type: "reduce", operand, reduction, dimensions, text: "" };
  }

  private dimension(): string {
    return this.tokens.accept("DIMENSION_NONE") ? "DIMENSION_NONE" : this.tokens.oneOf(DIMENSIONS);
  }

  private pick(): Node<"select">["picks"][number] {
    const { tokens } = this;
    const dimension = this.dimension();
    tokens.expect("=");
    let first: Token | undefined;
    const indexes = this.list(() => {
      const token = tokens.next;
      first ??= token;
      const index = tokens.integer();
      if (/\s/.test(tokens.since(first))) tokens.fail("the profiler allows no space between indexes", token);
      if (tokens.next.text === ":")
        tokens.fail("the profiler cannot select a range", token, "; list each index");
      if (index > MAX_POSITION)
        tokens.fail(`the profiler cannot select an index above ${MAX_POSITION}`, token);
      return index;
    });
    return { dimension, indexes };
  }

  private list<T>(item: () => T): T[] {
    this.tokens.expect("[");
    const items = [item()];
    while (this.tokens.accept(",")) items.push(item());
    this.tokens.expect("]");
    return items;
  }
}

/** Reads an expression as it is written, operators grouping from the left. Throws `ExpressionError`. */
export function parseExpression(source: string, dialect: Dialect): Expression {
  return new Parser(new Tokens(source, dialect), dialect).whole();
}
