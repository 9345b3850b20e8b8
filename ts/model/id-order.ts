import { type Column, distancesFrom } from "./column.js";
import { type Int, subtract } from "./int.js";

/** Ids count up, with gaps. Up to this many to a row, an array over all of them is quicker than a hash or a sort. */
export const MAX_IDS_PER_ROW = 4;

/** The rows of a column of ids, by id. Rows with one id keep their order, and those without any come first. */
export interface IdOrder {
  rowAt(position: number): number;
  /** True if every row has an id of its own. */
  isUnique: boolean;
}

// Each long loop has a function of its own, as V8 compiles it while it runs, and again for each loop that follows.

type IdOf = (row: number) => number;

function countIds(idOf: IdOf, rows: number, span: number): Uint32Array {
  const counts = new Uint32Array(span);
  for (let row = 0; row < rows; row++) counts[idOf(row) >>> 0]!++;
  return counts;
}

/** Turns each id's count into its first position, and returns how many of the ids occur. */
function addUp(counts: Uint32Array): number {
  let [position, different] = [0, 0];
  for (let id = 0; id < counts.length; id++) {
    const count = counts[id]!;
    counts[id] = position;
    position += count;
    different += count > 0 ? 1 : 0;
  }
  return different;
}

function placeRows(idOf: IdOf, next: Uint32Array, rows: Uint32Array): void {
  for (let row = 0; row < rows.length; row++) rows[next[idOf(row) >>> 0]!++] = row;
}

function findOrder(ids: Column<Int>): IdOrder {
  const bounds = ids.bounds();
  if (!bounds || isIncreasing(ids)) return { rowAt: inFileOrder, isUnique: !ids.hasGaps() };
  const idOf = distancesFrom(ids, bounds.min);
  const span = Number(subtract(bounds.max, bounds.min)) + 1;
  const rows = new Uint32Array(ids.length);
  const rowAt = (position: number) => rows[position]!;
  if (!ids.hasGaps() && span <= MAX_IDS_PER_ROW * ids.length) {
    const next = countIds(idOf, ids.length, span);
    const isUnique = addUp(next) === ids.length;
    placeRows(idOf, next, rows);
    return { rowAt, isUnique };
  }
  const key = (row: number) => (Number.isNaN(idOf(row)) ? -1 : idOf(row));
  for (let row = 0; row < rows.length; row++) rows[row] = row;
  rows.sort((a, b) => key(a) - key(b) || a - b);
  return {
    rowAt,
    isUnique: rows.every((row, position) => key(row) > (position > 0 ? key(rows[position - 1]!) : -1)),
  };
}

export const inFileOrder = (position: number): number => position;

const orders = new WeakMap<Column<Int>, IdOrder>();

/** Worked out once, and shared by the rules. */
export function idOrder(ids: Column<Int>): IdOrder {
  if (!orders.has(ids)) orders.set(ids, findOrder(ids));
  return orders.get(ids)!;
}

function rises(column: Column<Int>): boolean {
  let last: Int = Number.NEGATIVE_INFINITY;
  for (let row = 0; row < column.length; row++) {
    const cell = column.get(row);
    if (cell === undefined || cell <= last) return false;
    last = cell;
  }
  return true;
}

const increasing = new WeakMap<Column<Int>, boolean>();

/** True if each cell is above the one before, which rules out repeats without an index. */
export function isIncreasing(column: Column<Int>): boolean {
  if (!increasing.has(column)) increasing.set(column, rises(column));
  return increasing.get(column)!;
}
