import { type Int, subtract, toInt } from "./int.js";

export const CHUNK_BITS = 13;
export const CHUNK_ROWS = 1 << CHUNK_BITS;
export const CHUNK_MASK = CHUNK_ROWS - 1;

export type Offsets = Uint8Array | Uint16Array | Uint32Array | Float64Array;

/** A run of integer cells as distances from their minimum, in the narrowest array that holds them. */
export interface Chunk {
  min: Int;
  max: Int;
  /** Null when every cell equals `min`, or when `cells` is used. NaN marks a missing cell. */
  offsets: Offsets | null;
  /** The cells themselves, when they lie more than 2^53 apart. */
  cells: (Int | undefined)[] | null;
  missing: number;
}

/** In a staging array: the value is too large for a double and stands in the list beside it. */
export const SEE_BIG = Number.POSITIVE_INFINITY;

function allocate(span: number, missing: number, rows: number): Offsets | null {
  if (missing > 0 || span > 0xffffffff) return new Float64Array(rows);
  if (span > 0xffff) return new Uint32Array(rows);
  if (span > 0xff) return new Uint16Array(rows);
  return span > 0 ? new Uint8Array(rows) : null;
}

/** Equal cells always pack to equal bytes, which lets whole columns be compared at memory speed. */
export function packChunk(staged: Float64Array, big: readonly bigint[], rows: number): Chunk {
  let min = Number.POSITIVE_INFINITY;
  let max = Number.NEGATIVE_INFINITY;
  let missing = 0;
  // Many columns hold one value throughout, which comparing the memory with itself, shifted, shows at once.
  const isConstant = rows === CHUNK_ROWS && sameBytes(staged.subarray(0, -1), staged.subarray(1));
  const distinctRows = isConstant ? 1 : rows;
  for (let row = 0; row < distinctRows; row++) {
    const value = staged[row]!;
    if (value < min) min = value;
    if (value > max) max = value;
    if (Number.isNaN(value)) missing++;
  }
  if (missing === distinctRows) return { min: 0, max: 0, offsets: null, cells: null, missing: rows };
  if (!Number.isSafeInteger(max - min)) return packWideChunk(staged, big, rows, missing);
  const offsets = allocate(max - min, missing, rows);
  if (offsets) for (let row = 0; row < rows; row++) offsets[row] = staged[row]! - min;
  return { min, max, offsets, cells: null, missing };
}

/** Most counter values are whole numbers, which need not take 8 bytes each. */
export function packFloats(staged: Float64Array, rows: number): Offsets {
  let max = 1;
  for (let row = 0; row < rows; row++) {
    const value = staged[row]!;
    if (!Object.is(value >>> 0, value)) return staged.slice(0, rows);
    if (value > max) max = value;
  }
  const narrow = allocate(max, 0, rows)!;
  narrow.set(staged.subarray(0, rows));
  return narrow;
}

function packWideChunk(staged: Float64Array, big: readonly bigint[], rows: number, missing: number): Chunk {
  const cells: (Int | undefined)[] = [];
  let min: Int = Number.POSITIVE_INFINITY;
  let max: Int = Number.NEGATIVE_INFINITY;
  for (let row = 0; row < rows; row++) {
    const value = staged[row]!;
    const cell = value === SEE_BIG ? big[row] : Number.isNaN(value) ? undefined : value;
    cells.push(cell);
    if (cell === undefined) continue;
    if (cell < min) min = cell;
    if (cell > max) max = cell;
  }
  const span = subtract(max, min);
  if (typeof span === "bigint") return { min, max, offsets: null, cells, missing };
  const offsets = allocate(span, missing, rows);
  if (offsets) {
    for (let row = 0; row < rows; row++) {
      const cell = cells[row];
      offsets[row] = cell === undefined ? Number.NaN : Number(subtract(cell, min));
    }
  }
  return { min, max, offsets, cells: null, missing };
}

export function cellOf(chunk: Chunk, index: number): Int | undefined {
  const { offsets, min } = chunk;
  if (offsets === null) return chunk.cells ? chunk.cells[index] : chunk.missing > 0 ? undefined : min;
  const offset = offsets[index]!;
  if (Number.isNaN(offset)) return undefined;
  if (typeof min === "number" && typeof chunk.max === "number") return min + offset;
  return toInt(BigInt(min) + BigInt(offset));
}

export function sameBytes(a: ArrayBufferView, b: ArrayBufferView): boolean {
  const bytes = (view: ArrayBufferView) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  return Buffer.compare(bytes(a), bytes(b)) === 0;
}

export function sameChunk(a: Chunk, b: Chunk): boolean {
  if (a.min !== b.min || a.max !== b.max || a.missing !== b.missing) return false;
  if (a.cells) return a.cells.every((cell, index) => cell === b.cells?.[index]);
  return a.offsets && b.offsets ? sameBytes(a.offsets, b.offsets) : a.offsets === b.offsets;
}
