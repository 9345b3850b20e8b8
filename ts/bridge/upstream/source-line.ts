import type { Table } from "../../model/table.js";

/** The number that ends a sample's comment, or 0. */
export function sourceLine(table: Table, row: number): number {
  return Number(/:(\d+)$/.exec(table.cell("comment", row) ?? "")?.[1] ?? 0);
}
