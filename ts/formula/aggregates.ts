import { compareInts, type Int } from "../model/int.js";
import { percentile, standardDeviation } from "../support/statistics.js";
import { ARITHMETIC } from "./operators.js";
import type { Value, ValueType } from "./value.js";
import { ValueSets } from "./value-sets.js";

/** Folds the values of each numbered group into one. It is not given the missing ones. */
export interface Fold {
  add(group: number, value: Value): void;
  result(group: number): Value;
}

function reducing<T extends Value = Int>(combine: (a: T, b: T) => T | undefined): Fold {
  const results: (T | undefined)[] = [];
  return {
    add(group, value) {
      const before = results[group];
      results[group] = before === undefined ? (value as T) : combine(before, value as T);
    },
    result: (group) => results[group],
  };
}

function counting(): Fold {
  const sums = reducing(ARITHMETIC["+"]);
  return {
    add: (group, value) => sums.add(group, Number(value)),
    result: (group) => sums.result(group) ?? 0,
  };
}

function averaging(): Fold {
  const [sums, counts] = [reducing(ARITHMETIC["+"]), counting()];
  return {
    add(group, value) {
      sums.add(group, value);
      counts.add(group, true);
    },
    result: (group) => ARITHMETIC["/"]((sums.result(group) ?? 0) as Int, counts.result(group) as number),
  };
}

function distinguishing(): Fold {
  const sets = new ValueSets();
  return { add: (group, value) => void sets.add(group, value), result: (group) => sets.of(group).size };
}

/** For a figure that needs all values. They are kept as distances from the first, which doubles hold exactly. */
function keeping(figure: (distances: Float64Array, first: Int) => Value): Fold {
  const firsts: Int[] = [];
  const later = new Map<number, number[]>();
  return {
    add(group, value) {
      const first = firsts[group];
      if (first === undefined) firsts[group] = value as Int;
      else if (later.has(group)) later.get(group)!.push(distance(value as Int, first));
      else later.set(group, [0, distance(value as Int, first)]);
    },
    result: (group) =>
      firsts[group] === undefined
        ? undefined
        : figure(Float64Array.from(later.get(group) ?? [0]), firsts[group]),
  };
}

const distance = (value: Int, first: Int) => Number(ARITHMETIC["-"](value, first));

const ranking = (percent: number) =>
  keeping((distances, first) => ARITHMETIC["+"](first, percentile(distances.sort(), percent)));

interface Aggregate {
  takes?: ValueType;
  /** It has a second argument, from 0 to 100. */
  takesPercent?: true;
  /** It gives one of the values, chosen by the order of the records. */
  picksByOrder?: true;
  start(percent: number): Fold;
}

export const AGGREGATES: Record<string, Aggregate> = {
  count: { takes: "truth", start: counting },
  sum: { takes: "number", start: () => reducing(ARITHMETIC["+"]) },
  min: { takes: "number", start: () => reducing((a, b) => (compareInts(b, a) < 0 ? b : a)) },
  max: { takes: "number", start: () => reducing((a, b) => (compareInts(b, a) > 0 ? b : a)) },
  mean: { takes: "number", start: averaging },
  median: { takes: "number", start: () => ranking(50) },
  percentile: { takes: "number", takesPercent: true, start: ranking },
  stddev: { takes: "number", start: () => keeping(standardDeviation) },
  first: { picksByOrder: true, start: () => reducing<Value>((earlier) => earlier) },
  last: { picksByOrder: true, start: () => reducing<Value>((_, later) => later) },
  distinct: { start: distinguishing },
};
