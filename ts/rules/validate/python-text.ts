// Tests run patterns over the validators' output, so values are spelt as upstream's Python spells them.

export function floatText(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e16))
    return value.toExponential().replace(/(?<=e[+-])\d$/, "0$&");
  return Number.isInteger(value) ? value.toFixed(1) : String(value);
}

/** `%<width>.<digits>f`. An exact half goes to the even digit, where `toFixed` rounds it up. */
export function fixed(value: number, digits: number, width = 0): string {
  const isHalf = Math.abs((value * 2 ** (digits + 1)) % 2) === 1;
  const rounded = isHalf ? (2 * Math.round((value * 10 ** digits) / 2)) / 10 ** digits : value;
  return (Number.isFinite(value) ? rounded.toFixed(digits) : floatText(value)).padStart(width);
}

export function listText(items: readonly string[]): string {
  return `[${items.map((item) => `'${item}'`).join(", ")}]`;
}
