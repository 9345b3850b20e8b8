import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { parse } from "csv-parse/sync";
import { messageOf } from "../support/errors.js";
import { offer } from "../support/suggest.js";
import { count } from "../support/wording.js";
import { AGGREGATES } from "./aggregates.js";
import { binary, constant, constantText, demand, type Formula, presence, unary } from "./formula.js";
import { NUMBER_FUNCTIONS } from "./operators.js";
import { Misuse, parseNumber } from "./value.js";

export function sizeOfFile(path: string): number | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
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

const ARITIES: Record<string, number> = { has: 1, abs: 1, floor: 1, ceil: 1, sha256: 1, cell: 4 };

/** The function of this name, which is no aggregate. Files are relative to `folder`. */
export function functionNamed(name: string, folder: string): (args: readonly Formula[]) => Formula {
  if (Object.hasOwn(ARITIES, name)) return (args) => call(name, args, folder);
  const advice = offer(name.replace(/^(avg|average)$/i, "mean"), Object.keys({ ...AGGREGATES, ...ARITIES }));
  throw new Misuse(`there is no function "${name}"${advice}`);
}

function call(name: string, args: readonly Formula[], folder: string): Formula {
  if (args.length !== ARITIES[name]) throw new Misuse(`${name}() takes ${count(ARITIES[name]!, "argument")}`);
  const first = args[0]!;
  if (name === "has") return presence(first);
  if (name === "sha256") return constant(sha256Of(fileNamed(first, folder)), name);
  if (name === "cell") return cellOf(fileNamed(first, folder), constantText(args[1]!), args[2]!, args[3]!);
  return unary("number", demand("number", first), NUMBER_FUNCTIONS[name]!);
}
