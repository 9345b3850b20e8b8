import { compareInts, type Int } from "../model/int.js";
import { ARITHMETIC } from "./operators.js";
import type { Value, ValueType } from "./value.js";

/** Folds the values of a group's records into one. It is not given the missing ones. */
export interface Fold {
  add(value: Value): void;
  result(): Value;
}

function reducing(combine: (a: Int, b: Int) => Int | undefined, start?: Int): Fold {
  let result = start;
  return {
    add(value) {
      result = result === undefined ? (value as Int) : combine(result, value as Int);
    },
    result: () => result,
  };
}

function counting(): Fold {
  let count = 0;
  return {
    add(value) {
      if (value) count++;
    },
    result: () => count,
  };
}

function averaging(): Fold {
  const sum = reducing(ARITHMETIC["+"], 0);
  let count = 0;
  return {
    add(value) {
      sum.add(value);
      count++;
    },
    result: () => ARITHMETIC["/"](sum.result() as Int, count),
  };
}

function distinguishing(): Fold {
  const values = new Set<Value>();
  return { add: (value) => void values.add(value), result: () => values.size };
}

export const AGGREGATES: Record<string, { takes?: ValueType; start(): Fold }> = {
  count: { takes: "truth", start: counting },
  sum: { takes: "number", start: () => reducing(ARITHMETIC["+"]) },
  min: { takes: "number", start: () => reducing((a, b) => (compareInts(b, a) < 0 ? b : a)) },
  max: { takes: "number", start: () => reducing((a, b) => (compareInts(b, a) > 0 ? b : a)) },
  mean: { takes: "number", start: averaging },
  distinct: { start: distinguishing },
};
