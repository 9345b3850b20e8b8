import type { Cell, Column } from "./column.js";
import { low32 } from "./int.js";

export const NO_ROW = -1;

function hashText(text: string): number {
  let hash = text.length;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash, 31) + text.charCodeAt(at);
  return hash;
}

/** Consecutive ids land in neighbouring slots, which keeps a walk in id order inside the cache. All higher bits are mixed. */
function hashKey(columns: readonly Column<Cell>[], row: number): number {
  let hash = 0;
  for (let index = 0; index < columns.length; index++) {
    const cell = columns[index]!.get(row) ?? 0;
    const bits = typeof cell === "string" ? hashText(cell) : low32(cell);
    const high = typeof cell === "string" ? 0 : Number(cell) / 2 ** 32;
    const mixed = Math.imul((bits >>> 12) ^ Math.imul(high, 0xc2b2ae35), 0x85ebca6b);
    hash = (Math.imul(hash, 0x9e3779b1) + bits + (mixed ^ (mixed >>> 15))) | 0;
  }
  return hash;
}

function sameKey(
  a: readonly Column<Cell>[],
  rowA: number,
  b: readonly Column<Cell>[],
  rowB: number,
): boolean {
  for (let index = 0; index < a.length; index++)
    if (a[index]!.get(rowA) !== b[index]!.get(rowB)) return false;
  return true;
}

/** Finds the rows that have a key, in file order, for 8 to 12 bytes a row. */
export class RowIndex {
  private readonly heads: Int32Array;
  private readonly links: Int32Array;

  /** With `skip`, the rows whose entry in it is not 0 are left out. */
  constructor(
    private readonly key: readonly Column<Cell>[],
    skip?: Uint8Array,
  ) {
    const length = key[0]!.length;
    this.heads = new Int32Array(2 ** Math.ceil(Math.log2(length + 1))).fill(NO_ROW);
    this.links = new Int32Array(length);
    for (let row = length - 1; row >= 0; row--) {
      if (skip?.[row]) continue;
      const slot = this.slotOf(key, row);
      this.links[row] = this.heads[slot]!;
      this.heads[slot] = row;
    }
  }

  /** The first row whose key equals that of `row` in `probe`, or NO_ROW. */
  first(probe: readonly Column<Cell>[], row: number): number {
    return this.seek(this.heads[this.slotOf(probe, row)]!, probe, row);
  }

  /** The next row with the same key as `row`, or NO_ROW. */
  next(row: number): number {
    return this.seek(this.links[row]!, this.key, row);
  }

  remove(row: number): void {
    const slot = this.slotOf(this.key, row);
    let before = this.heads[slot]!;
    if (before === row) {
      this.heads[slot] = this.links[row]!;
      return;
    }
    while (this.links[before] !== row) before = this.links[before]!;
    this.links[before] = this.links[row]!;
  }

  private slotOf(columns: readonly Column<Cell>[], row: number): number {
    return hashKey(columns, row) & (this.heads.length - 1);
  }

  private seek(from: number, probe: readonly Column<Cell>[], row: number): number {
    let candidate = from;
    while (candidate !== NO_ROW && !sameKey(this.key, candidate, probe, row))
      candidate = this.links[candidate]!;
    return candidate;
  }
}

const indexes = new WeakMap<Column<Cell>, RowIndex>();

/** The index of one column, built once and shared by the rules. */
export function indexOf(column: Column<Cell>): RowIndex {
  let index = indexes.get(column);
  if (!index) {
    index = new RowIndex([column]);
    indexes.set(column, index);
  }
  return index;
}
