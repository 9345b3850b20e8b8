export function showNumber(value: number | bigint): string {
  return value.toLocaleString("en");
}

/** `1,265`, `13K` */
export function showBriefly(value: number): string {
  return value.toLocaleString("en", { notation: value < 10_000 ? "standard" : "compact" });
}

/** `1,265 violations` */
export function showCount(amount: number, noun: string, plural = `${noun}s`): string {
  return `${showNumber(amount)} ${amount === 1 ? noun : plural}`;
}

/** `35.0%`: as many decimals in each row of a table. */
export function showPercent(fraction: number | undefined, digits = 1): string {
  return fraction === undefined ? "" : `${(100 * fraction).toFixed(digits)}%`;
}
