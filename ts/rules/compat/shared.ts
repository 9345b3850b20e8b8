import type { Table } from "../../model/table.js";
import { sumOf } from "../../support/statistics.js";
import type { RuleContext } from "../rule.js";
import { readableFiles } from "../shared/problems.js";
import { shownTrace } from "../shared/shown-trace.js";

/** The number that ends a sample's comment, or 0. */
export function sourceLine(table: Table, row: number): number {
  return Number(/:(\d+)$/.exec(table.cell("comment", row) ?? "")?.[1] ?? 0);
}

export type Key = (table: Table, row: number) => unknown;

/** How many different keys the rows have; one without a key does not count. Without `key`, how many rows. */
export function countDistinct(tables: readonly Table[], key?: Key): number {
  if (!key) return sumOf(tables, (table) => table.length);
  const keys = new Set<unknown>();
  for (const table of tables) for (let row = 0; row < table.length; row++) keys.add(key(table, row));
  return keys.size - Number(keys.has(undefined));
}

/** Each trace of the run, which counts as examined, with the annotations of all its slices. */
export function annotatedTraces(context: RuleContext): { at: { file: string }; tables: Table[] }[] {
  const files = readableFiles(context, ["perfetto"]);
  context.examine(files.length);
  return files.map((file) => ({
    at: { file: file.name },
    tables: shownTrace(file).tables("slice_argument"),
  }));
}
