import { type Int, toInt } from "../../model/int.js";

const MAX_DIGITS = 40;

/** An integer, also as a data frame writes it (`12.0`) while that is still exact. */
export function parseInteger(text: string): Int | undefined {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  const match = text.length <= MAX_DIGITS ? /^\s*\+?(-?\d+)([.,]0{1,2})?\s*$/.exec(text) : null;
  const value = match ? toInt(BigInt(match[1]!)) : undefined;
  return match?.[2] && typeof value === "bigint" ? undefined : value;
}

/** A comma is a decimal point only where it is not the separator. */
export function parseDecimal(text: string, separator: string): number | undefined {
  const spelt = (separator === "," ? text : text.replace(",", ".")).trim().toLowerCase();
  if (/^[+-]?nan$/.test(spelt)) return Number.NaN;
  if (/^[+-]?inf(inity)?$/.test(spelt))
    return spelt.startsWith("-") ? Number.NEGATIVE_INFINITY : Number.POSITIVE_INFINITY;
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/.test(spelt) ? Number(spelt) : undefined;
}

/** Half a unit of the last printed digit. */
export function precisionOf(text: string): number {
  const [, fraction = "", exponent = "0"] = /^\s*[+-]?\d*(?:[.,](\d*))?(?:e([+-]?\d+))?/i.exec(text) ?? [];
  return 0.5 * 10 ** (Number(exponent) - fraction.length);
}

/** Completes "Start_Timestamp is "8.1E+14", ...". */
export function whyNotInteger(text: string): string {
  const isRounded = /^\s*-?\d{1,40}([.,]\d{1,40}e\+?\d+|e\+?\d+|(?<=\d{16})[.,]0+)\s*$/i.test(text);
  return isRounded
    ? "a rounded number: lost precision, as when a spreadsheet saves the file"
    : "not an integer";
}
