import { plain } from "../reporters/plain.js";

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

export function printLines(lines: readonly string[], stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(lines.map((line) => `${plain(line)}\n`).join(""));
}

export function aligned(rows: readonly (readonly (string | number)[])[]): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((width, row) => Math.max(width, String(row[column]).length), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, column) => (column < row.length - 1 ? String(cell).padEnd(widths[column]!) : cell))
      .join("  ")
      .trimEnd(),
  );
}
