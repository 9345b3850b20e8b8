import type { Cell, Column } from "../../model/column.js";
import type { ColumnName } from "../../model/domains/index.js";
import { NO_ROW, RowIndex } from "../../model/row-index.js";
import type { Table } from "../../model/table.js";
import type { CellComparison } from "./comparison.js";

/** Among rows with one key, an equal one is sought this far, so that no input makes the join quadratic. */
const MAX_CANDIDATES = 64;

export interface JoinResult {
  /** Rows of A and B, in turn, that are of one record but differ. */
  differing: number[];
  /** By row, 1 if it has a partner or needs none. */
  doneA: Uint8Array;
  doneB: Uint8Array;
}

export function keyColumns(table: Table, names: readonly ColumnName[]): Column<Cell>[] | undefined {
  const columns = names.map((name) => table.column(name));
  return columns.includes(undefined) ? undefined : (columns as Column<Cell>[]);
}

/** Pairs two tables as multisets. Equal rows pair first, so that one fault never drags its neighbours in. */
export function join(
  comparison: CellComparison,
  keys: readonly (readonly ColumnName[])[],
  doneA: Uint8Array,
  doneB: Uint8Array,
): JoinResult {
  const { a, b } = comparison;
  // Most formats keep one order.
  for (let row = 0; row < Math.min(a.length, b.length); row++) {
    if (!doneA[row] && !doneB[row] && comparison.agrees(row, row)) doneA[row] = doneB[row] = 1;
  }
  const differing: number[] = [];
  for (const mustAgree of [true, false]) {
    for (const names of keys) {
      const [keyA, keyB] = [keyColumns(a, names), keyColumns(b, names)];
      if (!keyA || !keyB || !doneA.includes(0) || !doneB.includes(0)) continue;
      const index = new RowIndex(keyB, doneB);
      for (let rowA = doneA.indexOf(0); rowA >= 0; rowA = doneA.indexOf(0, rowA + 1)) {
        const first = index.first(keyA, rowA);
        const rowB = mustAgree ? findEqual(comparison, index, rowA, first) : first;
        if (rowB === NO_ROW) continue;
        index.remove(rowB);
        doneA[rowA] = doneB[rowB] = 1;
        if (!mustAgree && !comparison.agrees(rowA, rowB)) differing.push(rowA, rowB);
      }
    }
  }
  return { differing, doneA, doneB };
}

function findEqual(comparison: CellComparison, index: RowIndex, rowA: number, first: number): number {
  for (
    let rowB = first, tries = 0;
    rowB !== NO_ROW && tries < MAX_CANDIDATES;
    rowB = index.next(rowB), tries++
  ) {
    if (comparison.agrees(rowA, rowB)) return rowB;
  }
  return NO_ROW;
}
