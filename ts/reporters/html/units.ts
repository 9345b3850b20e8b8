const UNITS = [
  { size: 1e9, name: "s" },
  { size: 1e6, name: "ms" },
  { size: 1e3, name: "µs" },
];

export function showNumber(value: number | bigint): string {
  return value.toLocaleString("en");
}

export function showDuration(nanoseconds: number, digits = 3): string {
  const { size, name } = UNITS.find((unit) => Math.abs(nanoseconds) >= unit.size) ?? { size: 1, name: "ns" };
  return `${(nanoseconds / size).toLocaleString("en", { maximumSignificantDigits: digits })} ${name}`;
}
