import { didYouMean } from "../support/suggest.js";
import { count, quote } from "../support/wording.js";
import type { Catalogue } from "./catalogue/catalogue.js";
import { ExpressionError } from "./errors.js";
import { compute, DivisionByZero, type Position, type Values } from "./expression/compute.js";
import { dependencyOrder } from "./expression/order.js";
import { parseExpression } from "./expression/parse.js";
import { DIMENSIONS, type Dialect, type Expression, namesIn } from "./expression/syntax.js";

/** One value, one per instance, or a grid of them whose first dimension is the outermost. */
export type CounterInput =
  number | readonly number[] | { dimensions: Readonly<Record<string, number>>; values: readonly number[] };

export interface CounterRecord {
  value: number;
  position: Position;
}

export interface EvaluateOptions {
  /** With `architecture`, where derived counters are looked up. */
  catalogue?: Catalogue | undefined;
  architecture?: string | undefined;
  /** By default the catalogue's, or else `sdk`. */
  dialect?: Dialect | undefined;
  /** Swap operands, truncate literals and group sums as the profiler does, not as the expression reads. */
  asProfiler?: boolean | undefined;
}

function dimensionNamed(name: string): string {
  const full = name.toUpperCase().replace(/^(?!DIMENSION_)/, "DIMENSION_");
  if (DIMENSIONS.includes(full)) return full;
  throw new ExpressionError(`there is no dimension ${quote(name)}; there are ${DIMENSIONS.join(", ")}`);
}

function toValues(name: string, input: CounterInput): Values {
  const isGrid = typeof input === "object" && input !== null && "dimensions" in input;
  const values = [isGrid ? input.values : input].flat();
  if (values.length === 0 || !values.every(Number.isFinite)) {
    throw new ExpressionError(`the value of ${name} must be a finite number or a list of them`);
  }
  const dimensions = isGrid ? input.dimensions : values.length > 1 ? { INSTANCE: values.length } : {};
  const sizes = Object.entries(dimensions ?? {}).map(([key, size]) => [dimensionNamed(key), size] as const);
  const cells = sizes.reduce((product, [, size]) => product * size, 1);
  if (cells !== values.length || !sizes.every(([, size]) => Number.isInteger(size) && size > 0)) {
    throw new ExpressionError(
      `${name} has ${count(values.length, "value")}, but its dimensions make ${cells}`,
    );
  }
  let positions: Position[] = [{}];
  for (const [dimension, size] of sizes) {
    positions = positions.flatMap((outer) =>
      Array.from({ length: size }, (_, at) => ({ ...outer, [dimension]: at })),
    );
  }
  return { values, positions };
}

/** The derived counters that `root` needs and that have no value, each after those it uses. */
function stepsOf(root: Expression, known: ReadonlyMap<string, Values>, options: EvaluateOptions) {
  const { catalogue, architecture } = options;
  if (!catalogue) return [];
  if (architecture === undefined)
    throw new ExpressionError("a catalogue needs an architecture to go with it");
  catalogue.requireArchitecture(architecture);
  const treeOf = (name: string) => {
    if (known.has(name)) return undefined;
    const counter = catalogue.counter(architecture, name);
    if (counter)
      return counter.kind === "derived" ? parseExpression(counter.expression, catalogue.dialect) : undefined;
    const names = catalogue.counters(architecture).map((other) => other.name);
    throw new ExpressionError(`${architecture} has no counter ${name}${didYouMean(name, names)}`);
  };
  return dependencyOrder(namesIn(root), treeOf, (cycle) => {
    throw new ExpressionError(`${cycle[0]} is defined by itself: ${cycle.join(" -> ")}`);
  });
}

/** Evaluates an expression, which may be just a derived counter's name. Throws `ExpressionError`. */
export function evaluate(
  expression: string,
  inputs: Readonly<Record<string, CounterInput>> = {},
  options: EvaluateOptions = {},
): CounterRecord[] {
  const dialect = options.dialect ?? options.catalogue?.dialect ?? "sdk";
  const known = new Map(
    Object.entries(inputs).map(([key, input]) => [key.replace(/\s/g, ""), toValues(key, input)]),
  );
  const environment = { dialect, asProfiler: options.asProfiler, lookUp: (key: string) => known.get(key) };
  const root = parseExpression(expression, dialect);
  try {
    for (const [name, step] of stepsOf(root, known, options)) known.set(name, compute(step, environment));
    const { values, positions } = compute(root, environment);
    return values.map((value, index) => ({ value, position: { ...positions![index] } }));
  } catch (error) {
    if (error instanceof DivisionByZero) return [{ value: 0, position: {} }];
    throw error;
  }
}
