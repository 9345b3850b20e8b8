import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parse } from "csv-parse/sync";
import { messageOf } from "../support/errors.js";
import { statOrNothing } from "../support/stat.js";
import { offer } from "../support/suggest.js";
import { binary, constant, constantText, demand, type Formula, type FormulaFunction } from "./formula.js";
import { Misuse, parseNumber } from "./value.js";

export function sizeOfFile(path: string): number | undefined {
  const stats = statOrNothing(path);
  return stats?.isFile() ? stats.size : undefined;
}

export function sha256Of(path: string): string {
  return createHash("sha256").update(readFileSync(path)).digest("hex");
}

function fileNamed(name: Formula, folder: string): string {
  const path = resolve(folder, constantText(name));
  if (sizeOfFile(path) === undefined) throw new Misuse(`there is no file ${path}`);
  return path;
}

function readCsv(path: string): string[][] {
  try {
    const lenient = { relax_column_count: true, skip_records_with_empty_values: true, trim: true };
    return parse(readFileSync(path), { bom: true, delimiter: [",", ";", "\t"], ...lenient });
  } catch (error) {
    throw new Misuse(`${path}: ${messageOf(error)}`);
  }
}

/** The number in a CSV file of the user's, in the first row that has a key. */
function cellOf(path: string, keyColumn: string, key: Formula, column: Formula): Formula {
  const rows = readCsv(path).map((cells) => cells.map((cell) => cell.toLowerCase()));
  const headerAt = rows.findIndex((cells) => cells.includes(keyColumn.toLowerCase()));
  if (headerAt < 0)
    throw new Misuse(`${path} has no column "${keyColumn}"${offer(keyColumn, rows[0] ?? [])}`);
  const header = rows[headerAt]!;
  const keyAt = header.indexOf(keyColumn.toLowerCase());
  const byKey = new Map(
    rows
      .slice(headerAt + 1)
      .reverse()
      .map((cells) => [cells[keyAt], cells]),
  );
  return binary("number", key, demand("text", column), (wanted, name) =>
    parseNumber(byKey.get(String(wanted).toLowerCase())?.[header.indexOf(String(name).toLowerCase())] ?? ""),
  );
}

/** The functions that read a file, whose path is relative to `folder`. */
export function fileFunctions(folder: string): Record<string, FormulaFunction> {
  return {
    sha256: { arity: 1, apply: (file) => constant(sha256Of(fileNamed(file, folder)), "sha256") },
    cell: {
      arity: 4,
      apply: (file, keyColumn, key, column) =>
        cellOf(fileNamed(file, folder), constantText(keyColumn), key, column),
    },
  };
}
