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

// Each loop below writes one kind of array, and nothing follows it. Otherwise V8 keeps discarding its code.

const bounds = new Float64Array(2);

/** Counts the missing cells, and leaves the smallest and the largest of the others in `bounds`. */
function measure(staged: Float64Array, rows: number): number {
  let min = Number.POSITIVE_INFINITY;
  let max = Number.NEGATIVE_INFINITY;
  let missing = 0;
  for (let row = 0; row < rows; row++) {
    const value = staged[row]!;
    if (value < min) bounds[0] = min = value;
    if (value > max) bounds[1] = max = value;
    missing += Number.isNaN(value) ? 1 : 0;
  }
  return missing;
}

const narrowed = new Uint32Array(CHUNK_ROWS);

function narrow(staged: Float64Array, rows: number, min: number): void {
  for (let row = 0; row < rows; row++) narrowed[row] = staged[row]! - min;
}

function shift(offsets: Float64Array, staged: Float64Array, min: number): void {
  for (let row = 0; row < offsets.length; row++) offsets[row] = staged[row]! - min;
}

/** The largest cell if all are whole numbers of 32 bits, and otherwise -1. */
function largestWhole(staged: Float64Array, rows: number): number {
  let max = 0;
  for (let row = 0; row < rows; row++) {
    const value = staged[row]!;
    if (!Object.is(value >>> 0, value)) return -1;
    if (value > max) max = value;
  }
  return max;
}

function packOffsets(
  staged: Float64Array,
  rows: number,
  min: number,
  span: number,
  missing: number,
): Offsets | null {
  const offsets = allocate(span, missing, rows);
  if (offsets instanceof Float64Array) {
    shift(offsets, staged, min);
  } else if (offsets) {
    narrow(staged, rows, min);
    offsets.set(narrowed.subarray(0, rows));
  }
  return offsets;
}

/** Equal cells always pack to equal bytes, which lets whole columns be compared at memory speed. */
export function packChunk(staged: Float64Array, big: readonly bigint[], rows: number): Chunk {
  // Many columns hold one value throughout, which comparing the memory with itself, shifted, shows at once.
  const isConstant = rows === CHUNK_ROWS && sameBytes(staged.subarray(0, -1), staged.subarray(1));
  const distinctRows = isConstant ? 1 : rows;
  bounds[0] = Number.POSITIVE_INFINITY;
  bounds[1] = Number.NEGATIVE_INFINITY;
  const missing = measure(staged, distinctRows);
  const min = bounds[0];
  const max = bounds[1];
  if (missing === distinctRows) return { min: 0, max: 0, offsets: null, cells: null, missing: rows };
  if (!Number.isSafeInteger(max - min)) return packWideChunk(staged, big, rows, missing);
  return { min, max, offsets: packOffsets(staged, rows, min, max - min, missing), cells: null, missing };
}

/** Most counter values are whole numbers, which need not take 8 bytes each. */
export function packFloats(staged: Float64Array, rows: number): Offsets {
  const max = largestWhole(staged, rows);
  return max < 0 ? staged.slice(0, rows) : packOffsets(staged, rows, 0, max || 1, 0)!;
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
