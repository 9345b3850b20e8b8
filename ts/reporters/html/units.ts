export function showNumber(value: number | bigint): string {
  return value.toLocaleString("en");
}
