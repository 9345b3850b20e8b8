import { type Column, distancesFrom } from "./column.js";
import type { Int } from "./int.js";

/** Ids count up, with gaps. Up to this many to a row, an array over all of them is quicker than a hash or a sort. */
export const MAX_IDS_PER_ROW = 4;

/** The rows of a column of ids, by id. Rows with one id keep their order, and those without any come first. */
export interface IdOrder {
  rowAt(position: number): number;
  /** True if every row has an id of its own. */
  isUnique: boolean;
}

function sortedRows(ids: Column<Int>, idOf: (row: number) => number): Uint32Array {
  const { min, max } = ids.bounds()!;
  const span = Number(max) - Number(min) + 1;
  const rows = new Uint32Array(ids.length);
  if (ids.hasGaps() || span > MAX_IDS_PER_ROW * ids.length) {
    for (let row = 0; row < rows.length; row++) rows[row] = row;
    const key = (row: number) => (Number.isNaN(idOf(row)) ? -1 : idOf(row));
    return rows.sort((a, b) => key(a) - key(b) || a - b);
  }
  const next = new Uint32Array(span + 1);
  for (let row = 0; row < rows.length; row++) next[idOf(row) + 1]!++;
  for (let id = 1; id <= span; id++) next[id]! += next[id - 1]!;
  for (let row = 0; row < rows.length; row++) rows[next[idOf(row)]!++] = row;
  return rows;
}

function findOrder(ids: Column<Int>): IdOrder {
  const idOf = distancesFrom(ids, ids.bounds()?.min ?? 0);
  const rises = (rowAt: IdOrder["rowAt"]) => {
    let last = -1;
    for (let position = 0; position < ids.length; position++) {
      const id = idOf(rowAt(position));
      if (!(id > last)) return false;
      last = id;
    }
    return true;
  };
  if (rises(inFileOrder) || !ids.bounds()) return { rowAt: inFileOrder, isUnique: !ids.hasGaps() };
  const rows = sortedRows(ids, idOf);
  const rowAt = (position: number) => rows[position]!;
  return { rowAt, isUnique: rises(rowAt) };
}

export const inFileOrder = (position: number): number => position;

const orders = new WeakMap<Column<Int>, IdOrder>();

/** Worked out once, and shared by the rules. */
export function idOrder(ids: Column<Int>): IdOrder {
  if (!orders.has(ids)) orders.set(ids, findOrder(ids));
  return orders.get(ids)!;
}

/** True if each cell is above the one before, which rules out repeats without an index. */
export function isIncreasing(column: Column<Int>): boolean {
  let last: Int = Number.NEGATIVE_INFINITY;
  for (let row = 0; row < column.length; row++) {
    const cell = column.get(row);
    if (cell === undefined || cell <= last) return false;
    last = cell;
  }
  return true;
}
