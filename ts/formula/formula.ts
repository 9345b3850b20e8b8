import type { Int } from "../model/int.js";
import { ARITHMETIC, NUMBER_FUNCTIONS, ORDERINGS } from "./operators.js";
import { asType, canonical, Misuse, TYPE_NAMES, type Value, type ValueType } from "./value.js";

export type Reader = (row: number) => Value;

/** What a formula reads: a column of a record or, with `aggregate`, a figure of a group. */
export interface Input {
  readonly text: string;
  readonly type: ValueType;
  readonly aggregate?: { name: string; of: Formula | undefined; percent: number };
  /** Under `has()`, where its absence is an answer and no fault. */
  readonly isProbed?: boolean;
}

/** Checked for types once, and then bound to the columns of each table. */
export interface Formula {
  readonly text: string;
  readonly type: ValueType;
  readonly inputs: readonly Input[];
  readonly constant?: Value;
  /** What `and` or `or` joins. */
  readonly parts?: readonly Formula[];
  /** Set if the whole formula is one comparison. */
  readonly sides?: { left: Formula; operator: string; right: Formula };
  bind(open: (input: Input) => Reader): Reader;
}

export function constant(value: Exclude<Value, undefined>, text: string): Formula {
  const type = typeof value === "string" ? "text" : typeof value === "boolean" ? "truth" : "number";
  return { text, type, inputs: [], constant: value, bind: () => () => value };
}

export function reading(input: Input): Formula {
  return { text: input.text, type: input.type, inputs: [input], bind: (open) => open(input) };
}

export function demand(type: ValueType, formula: Formula): Formula {
  if (formula.type === type) return formula;
  throw new Misuse(`${formula.text} is ${TYPE_NAMES[formula.type]}, where ${TYPE_NAMES[type]} is needed`);
}

/** Whatever is worked out from a missing value is missing. */
export function unary<A extends Value>(type: ValueType, of: Formula, apply: (a: A) => Value): Formula {
  return {
    text: of.text,
    type,
    inputs: of.inputs,
    bind(open) {
      const read = of.bind(open);
      return (row) => {
        const value = read(row);
        return value === undefined ? undefined : apply(value as A);
      };
    },
  };
}

function pair(
  type: ValueType,
  left: Formula,
  right: Formula,
  join: (a: Reader, b: Reader) => Reader,
): Formula {
  return {
    text: `${left.text} … ${right.text}`,
    type,
    inputs: [...left.inputs, ...right.inputs],
    bind: (open) => join(left.bind(open), right.bind(open)),
  };
}

export function binary<A extends Value>(
  type: ValueType,
  left: Formula,
  right: Formula,
  apply: (a: A, b: A) => Value,
): Formula {
  return pair(type, left, right, (readLeft, readRight) => (row) => {
    const a = readLeft(row);
    const b = readRight(row);
    return a === undefined || b === undefined ? undefined : apply(a as A, b as A);
  });
}

export function arithmetic(operator: string, left: Formula, right: Formula): Formula {
  const apply = ARITHMETIC[operator as keyof typeof ARITHMETIC];
  return binary<Int>("number", demand("number", left), demand("number", right), apply);
}

/** `true or missing` is true, and `false and missing` is false. */
export function logical(operator: string, left: Formula, right: Formula): Formula {
  const decisive = operator === "or";
  const joined = pair(
    "truth",
    demand("truth", left),
    demand("truth", right),
    (readLeft, readRight) => (row) => {
      const a = readLeft(row);
      if (a === decisive) return a;
      const b = readRight(row);
      return b === decisive || a !== undefined ? b : undefined;
    },
  );
  return { ...joined, parts: [left, right] };
}

/** The figures that a formula works out from its inputs, and then compares. */
export function computedSides({ parts = [], sides }: Formula): Formula[] {
  const compared = sides ? [sides.left, sides.right] : parts.flatMap(computedSides);
  const computed = compared.filter(({ inputs, text }) => inputs.length > 0 && inputs[0]!.text !== text);
  return [...new Set(computed)];
}

export function constantText(formula: Formula): string {
  if (typeof formula.constant === "string") return formula.constant;
  throw new Misuse(`text in quotes is needed in place of ${formula.text}`);
}

export function comparison(operator: string, left: Formula, right: Formula): Formula {
  const ordering = ORDERINGS[operator];
  if (ordering) return binary("truth", demand("number", left), demand("number", right), ordering);
  const wanted = operator === "==";
  if (right.constant === undefined) {
    return binary(
      "truth",
      left,
      demand(left.type, right),
      (a, b) => (canonical(a) === canonical(b)) === wanted,
    );
  }
  const other = asType(right.constant, left.type, left.text);
  return unary("truth", left, (value) => (canonical(value) === other) === wanted);
}

export function membership(subject: Formula, items: readonly Formula[]): Formula {
  const values = new Set(
    items.map((item) => asType(item.constant ?? constantText(item), subject.type, subject.text)),
  );
  return unary("truth", subject, (value) => values.has(canonical(value)));
}

function presence(of: Formula): Formula {
  return {
    text: of.text,
    type: "truth",
    inputs: of.inputs.map((input) => (input.aggregate ? input : { ...input, isProbed: true })),
    bind(open) {
      const read = of.bind(open);
      return (row) => read(row) !== undefined;
    },
  };
}

export interface FormulaFunction {
  arity: number;
  apply(...args: Formula[]): Formula;
}

/** The functions that need nothing but their arguments. */
export const PURE_FUNCTIONS: Record<string, FormulaFunction> = {
  has: { arity: 1, apply: presence },
  ...Object.fromEntries(
    Object.entries(NUMBER_FUNCTIONS).map(([name, apply]) => [
      name,
      { arity: 1, apply: (of: Formula) => unary("number", demand("number", of), apply) },
    ]),
  ),
};
