import { describeLocation, type RuleFinding } from "../../counters/errors.js";
import { plain } from "../../reporters/plain.js";

export function printLines(lines: readonly string[], stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(lines.map((line) => `${plain(line)}\n`).join(""));
}

/** `file:line:` first, as editors and CI logs link it. */
export function findingLines({ rule, severity, message, locations }: RuleFinding): string[] {
  const [first, ...others] = locations.map((at) =>
    at.line ? `${at.file}:${at.line}` : describeLocation(at),
  );
  return [`${first}: ${severity}: ${message} [${rule}]`, ...others.map((place) => `  see also ${place}`)];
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
