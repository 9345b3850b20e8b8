import { type Int, toInt } from "../model/int.js";
import { quote } from "../support/wording.js";

/** Undefined is a cell that the record lacks, or anything worked out from one. */
export type Value = Int | string | boolean | undefined;

export type ValueType = "number" | "text" | "truth";

export const TYPE_NAMES = { number: "a number", text: "text", truth: "true or false" } as const;

/** A mistake in a formula or a condition. The caller catches it and adds its place in the config. */
export class Misuse extends Error {}

const NANOSECOND_DIGITS: Record<string, number> = { ns: 0, us: 3, ms: 6, s: 9 };
const NUMBER = /^(-?\d+)(?:\.(\d+))?(?:e([+-]?\d{1,3}))? ?(ns|us|ms|s)?$/i;

/** `12`, `0xff`, `1_000`, `1.5e9` or `200us`, which is in nanoseconds. A whole number is exact. */
export function parseNumber(spelling: string): Int | undefined {
  const text = spelling.trim().replaceAll("_", "");
  if (/^0x[\da-f]+$/i.test(text)) return toInt(BigInt(text));
  const match = NUMBER.exec(text);
  if (!match) return undefined;
  const [, whole, fraction = "", exponent = "0", unit = "ns"] = match;
  const shift = Number(exponent) + NANOSECOND_DIGITS[unit.toLowerCase()]! - fraction.length;
  const digits = whole + fraction;
  return shift >= 0 ? toInt(BigInt(digits) * 10n ** BigInt(shift)) : Number(`${digits}e${shift}`);
}

export function isWhole(value: Int): boolean {
  return typeof value === "bigint" || Number.isInteger(value);
}

/** One spelling for equal values, so that they can be keys: a large counter value is a double, a large id is not. */
export function canonical(value: Value): Value {
  if (typeof value === "bigint") return toInt(value);
  const isLarge = typeof value === "number" && Number.isInteger(value) && !Number.isSafeInteger(value);
  return isLarge ? BigInt(value) : value;
}

/** A value that the user gave, as the type of what it is compared with. JSON spells large integers as text. */
export function asType(given: Value, type: ValueType, subject: string): Value {
  if (type === "text") return String(given);
  const value = type === "number" && typeof given === "string" ? parseNumber(given) : given;
  if (
    value === undefined ||
    typeof value === "string" ||
    (typeof value === "boolean") !== (type === "truth")
  ) {
    const advice = /^\s*[<>]/.test(String(given)) ? "; write a range with min, max, above or below" : "";
    throw new Misuse(`${subject} is ${TYPE_NAMES[type]}, and ${showValue(given)} is not${advice}`);
  }
  return canonical(value);
}

export function showValue(value: Value, subject = ""): string {
  if (value === undefined) return "missing";
  if (typeof value === "string") return quote(value);
  const isBits = typeof value !== "boolean" && isWhole(value) && /^[\w.]*(address|mask)$/.test(subject);
  return isBits ? `0x${value.toString(16)}` : String(value);
}
