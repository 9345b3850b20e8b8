import { groupBy } from "../../support/group-by.js";
import { count, quote } from "../../support/wording.js";
import { ExpressionError } from "../errors.js";
import {
  type Dialect,
  type Expression,
  groupedFromRight,
  isAdditive,
  type Node,
  type Operator,
  profilerLiteral,
  type Reduction,
} from "./syntax.js";

/** Where a value was counted, by dimension. A dimension that is left out is at 0. */
export type Position = Readonly<Record<string, number>>;

/** One value per hardware instance. Profiler output gives no positions. */
export interface Values {
  values: readonly number[];
  positions?: readonly Position[] | undefined;
}

export interface Environment {
  dialect: Dialect;
  /** Make the profiler's mistakes. */
  asProfiler?: boolean | undefined;
  /** `key` is a name, `NAME[i]`, or `accumulate(NAME,MODE)`. */
  lookUp(key: string): Values | undefined;
}

/** In the legacy dialect this makes the whole metric 0, however deep it happens. */
export class DivisionByZero extends Error {}

export const OPERATIONS: Record<Operator, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => (b === 0 ? 0 : a / b),
};

const ORIGIN: readonly Position[] = [{}];

export function single(value: number): Values {
  return { values: [value], positions: ORIGIN };
}

export function reduceValues(values: readonly number[], reduction: Reduction): number {
  if (reduction === "min") return values.reduce((a, b) => Math.min(a, b));
  if (reduction === "max") return values.reduce((a, b) => Math.max(a, b));
  const sum = values.reduce(OPERATIONS["+"], 0);
  return reduction === "sum" ? sum : sum / values.length;
}

function without(position: Position, dimensions: readonly string[]): Position {
  return Object.fromEntries(Object.entries(position).filter(([name]) => !dimensions.includes(name)));
}

function positionsOf({ positions }: Values, node: Expression): readonly Position[] {
  if (!positions) throw new ExpressionError(`${quote(node.text)} needs the position of each value`);
  return positions;
}

function reduce(node: Node<"reduce">, operand: Values): Values {
  if (operand.values.length === 0) return operand;
  if (node.dimensions.length === 0) return single(reduceValues(operand.values, node.reduction));
  const cells = positionsOf(operand, node).map((full, at) => ({ at, rest: without(full, node.dimensions) }));
  const groups = groupBy(cells, ({ rest }) => JSON.stringify(rest));
  const operands = groups.map((group) => group.map(({ at }) => operand.values[at]!));
  const values = operands.map((group) => reduceValues(group, node.reduction));
  return { values, positions: groups.map(([first]) => first!.rest) };
}

function select(node: Node<"select">, operand: Values): Values {
  const dimensions = node.picks.map((pick) => pick.dimension);
  const picks = node.picks.filter((pick, index) => dimensions.indexOf(pick.dimension) === index);
  const positions = positionsOf(operand, node);
  const isKept = (_: unknown, index: number) =>
    picks.every(({ dimension, indexes }) => indexes.includes(positions[index]![dimension] ?? 0));
  return {
    values: operand.values.filter(isKept),
    positions: positions.filter(isKept).map((position) => without(position, dimensions)),
  };
}

function combine(written: Node<"binary">, environment: Environment): Values {
  const { dialect, asProfiler } = environment;
  const node =
    asProfiler && dialect === "legacy" && isAdditive(written) ? groupedFromRight(written) : written;
  let left = compute(node.left, environment);
  let right = compute(node.right, environment);
  const [a, b] = [left.values.length, right.values.length];
  if (a === 0 || b === 0 || (a !== b && a > 1 && b > 1)) {
    throw new ExpressionError(`${quote(node.text)} combines ${count(a, "value")} with ${b}`);
  }
  if (asProfiler && a < b) [left, right] = [right, left];
  if (dialect === "legacy" && node.operator === "/" && right.values.includes(0)) throw new DivisionByZero();
  const operation = OPERATIONS[node.operator];
  const longer = right.values.length > left.values.length ? right : left;
  const at = ({ values }: Values, index: number) => values[values.length === 1 ? 0 : index]!;
  return {
    values: longer.values.map((_, index) => operation(at(left, index), at(right, index))),
    positions: longer.positions,
  };
}

function given(key: string, environment: Environment): Values {
  const values = environment.lookUp(key);
  if (!values) throw new ExpressionError(`no value is given for ${key}`);
  return values;
}

function instanceOf(name: string, instance: number, environment: Environment): number {
  const key = `${name}[${instance}]`;
  return environment.lookUp(name)?.values[instance] ?? given(key, environment).values[0]!;
}

export function compute(node: Expression, environment: Environment): Values {
  switch (node.type) {
    case "number":
      return single(environment.asProfiler ? profilerLiteral(node, environment.dialect) : node.value);
    case "name":
      if (node.instance === undefined) return given(node.name, environment);
      return single(instanceOf(node.name, node.instance, environment));
    case "accumulate":
      return given(node.mode === "NONE" ? node.name : `accumulate(${node.name},${node.mode})`, environment);
    case "binary":
      return combine(node, environment);
    case "reduce":
      return reduce(node, compute(node.operand, environment));
    case "select":
      return select(node, compute(node.operand, environment));
    case "fold": {
      const values = Array.from({ length: node.instances }, (_, at) =>
        instanceOf(node.name, at, environment),
      );
      return single(reduceValues(node.reduction === "max" ? [0, ...values] : values, node.reduction));
    }
  }
}
