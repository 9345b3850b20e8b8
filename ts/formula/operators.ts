import { RE2JS } from "re2js";
import { add, type Int, multiply, subtract, toInt } from "../model/int.js";
import { messageOf } from "../support/errors.js";
import { isWhole, Misuse } from "./value.js";

type Arithmetic = (a: Int, b: Int) => Int | undefined;

function exactly(onWhole: Arithmetic, onFractions: (a: number, b: number) => number): Arithmetic {
  return (a, b) => (isWhole(a) && isWhole(b) ? onWhole(a, b) : onFractions(Number(a), Number(b)));
}

function divide(a: Int, b: Int): Int {
  if (typeof a === "number" && typeof b === "number") return a / b;
  const [quotient, rest] = [BigInt(a) / BigInt(b), BigInt(a) % BigInt(b)];
  return rest === 0n ? toInt(quotient) : Number(quotient) + Number(rest) / Number(b);
}

function remainder(a: Int, b: Int): Int {
  return typeof a === "number" && typeof b === "number" ? a % b : toInt(BigInt(a) % BigInt(b));
}

function unlessByZero(apply: Arithmetic): Arithmetic {
  return (a, b) => (b === 0 ? undefined : apply(a, b));
}

export const ARITHMETIC = {
  "+": exactly(add, (a, b) => a + b),
  "-": exactly(subtract, (a, b) => a - b),
  "*": exactly(multiply, (a, b) => a * b),
  "/": unlessByZero(exactly(divide, (a, b) => a / b)),
  "%": unlessByZero(exactly(remainder, (a, b) => a % b)),
};

export const ORDERINGS: Record<string, (a: Int, b: Int) => boolean> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

export const NUMBER_FUNCTIONS: Record<string, (value: Int) => Int> = {
  abs: (value) => (value < 0 ? -value : value),
  floor: (value) => (typeof value === "bigint" ? value : Math.floor(value)),
  ceil: (value) => (typeof value === "bigint" ? value : Math.ceil(value)),
};

const MAX_REMEMBERED = 10_000;

/** Searches text for a user's pattern, in linear time and once for each different text. */
export function searcher(pattern: string): (text: string) => boolean {
  let expression: RE2JS;
  try {
    expression = RE2JS.compile(pattern);
  } catch (error) {
    const advice = /^[*?]/.test(pattern)
      ? "; it is a regular expression, in which .* stands for any text"
      : "";
    throw new Misuse(messageOf(error).replace("error parsing regexp", "bad pattern") + advice);
  }
  const known = new Map<string, boolean>();
  return (text) => {
    let found = known.get(text);
    if (found === undefined) {
      if (known.size === MAX_REMEMBERED) known.clear();
      found = expression.test(text);
      known.set(text, found);
    }
    return found;
  };
}
