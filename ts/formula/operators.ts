import { add, type Int, multiply, subtract, toInt } from "../model/int.js";
import { isWhole } from "./value.js";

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
