import {
  CHUNK_BITS,
  CHUNK_MASK,
  CHUNK_ROWS,
  type Chunk,
  cellOf,
  type Offsets,
  sameBytes,
  sameChunk,
} from "./chunk.js";
import { type Int, subtract } from "./int.js";

export type Cell = Int | string;

/** The stored form of a column: plain data, so that it can cross between threads. */
export type ColumnData =
  | { type: "int"; chunks: Chunk[] }
  | { type: "float"; chunks: Offsets[] }
  | { type: "text"; chunks: Chunk[]; values: (string | undefined)[] };

/** Stored NaN means a missing cell, so a NaN read from a file is kept as this. */
export const STORED_NAN = -Number.MAX_VALUE;

export function floatCell(stored: number): number | undefined {
  return Number.isNaN(stored) ? undefined : stored === STORED_NAN ? Number.NaN : stored;
}

export interface MinAndMax<T> {
  min: T;
  max: T;
}

/** One field of every record of a table. A cell that the record lacks is undefined. */
export abstract class Column<T> {
  constructor(readonly length: number) {}

  abstract get(row: number): T | undefined;

  /** The smallest and largest cell, if there is any. */
  bounds(): MinAndMax<T> | undefined {
    let bounds: MinAndMax<T> | undefined;
    for (let row = 0; row < this.length; row++) {
      const cell = this.get(row);
      if (cell === undefined || cell === null) continue;
      bounds ??= { min: cell, max: cell };
      if (cell < bounds.min) bounds.min = cell;
      if (cell > bounds.max) bounds.max = cell;
    }
    return bounds;
  }

  /** The different values, in order of first appearance. */
  distinct(): Set<T> {
    const values = new Set<T>();
    let last: T | undefined;
    for (let row = 0; row < this.length; row++) {
      const cell = this.get(row);
      if (cell !== last && cell !== undefined) values.add(cell);
      last = cell;
    }
    return values;
  }

  /** The rows that have no cell. @internal */
  *gaps(): Iterable<number> {
    for (let row = 0; row < this.length; row++) if (this.get(row) === undefined) yield row;
  }

  /** @internal */
  hasGaps(): boolean {
    for (const _ of this.gaps()) return true;
    return false;
  }

  /** A view of each cell through `convert`, which on a text column runs once per different value. */
  map<U>(convert: (cell: T) => U | undefined): Column<U> {
    return computedColumn(this.length, (row) => {
      const cell = this.get(row);
      return cell === undefined ? undefined : convert(cell);
    });
  }

  /** Unpacks the chunk of numbers that begins at row `from`, in their stored form, which is quicker than `get`. @internal */
  unpack(from: number, into: Float64Array): void {
    const rows = Math.min(CHUNK_ROWS, this.length - from);
    for (let at = 0; at < rows; at++) {
      const cell = this.get(from + at);
      into[at] = Number.isNaN(cell) ? STORED_NAN : Number(cell);
    }
  }

  /** True if the storage alone shows both to be equal; false settles nothing. @internal */
  isCopyOf(other: Column<unknown>): boolean {
    return other === this;
  }
}

class IntColumn extends Column<Int> {
  constructor(
    length: number,
    readonly chunks: readonly Chunk[],
  ) {
    super(length);
  }

  get(row: number): Int | undefined {
    return cellOf(this.chunks[row >>> CHUNK_BITS]!, row & CHUNK_MASK);
  }

  override bounds(): MinAndMax<Int> | undefined {
    let bounds: MinAndMax<Int> | undefined;
    for (const { min, max, missing, offsets, cells } of this.chunks) {
      if (missing > 0 && !offsets && !cells) continue;
      bounds ??= { min, max };
      if (min < bounds.min) bounds.min = min;
      if (max > bounds.max) bounds.max = max;
    }
    return bounds;
  }

  override distinct(): Set<Int> {
    const bounds = this.bounds();
    return bounds && bounds.min === bounds.max ? new Set([bounds.min]) : super.distinct();
  }

  override unpack(from: number, into: Float64Array): void {
    const { min, offsets } = this.chunks[from >>> CHUNK_BITS]!;
    if (!offsets || typeof min !== "number") {
      super.unpack(from, into);
      return;
    }
    into.set(offsets);
    if (min !== 0) for (let at = 0; at < offsets.length; at++) into[at]! += min;
  }

  override gaps(): Iterable<number> {
    return this.chunks.some((chunk) => chunk.missing > 0) ? super.gaps() : [];
  }

  override isCopyOf(other: Column<unknown>): boolean {
    return (
      other instanceof IntColumn &&
      other.length === this.length &&
      this.chunks.every((chunk, index) => sameChunk(chunk, other.chunks[index]!))
    );
  }
}

class FloatColumn extends Column<number> {
  constructor(
    length: number,
    private readonly chunks: readonly Offsets[],
  ) {
    super(length);
  }

  get(row: number): number | undefined {
    return floatCell(this.chunks[row >>> CHUNK_BITS]![row & CHUNK_MASK]!);
  }

  override unpack(from: number, into: Float64Array): void {
    into.set(this.chunks[from >>> CHUNK_BITS]!);
  }

  override isCopyOf(other: Column<unknown>): boolean {
    return (
      other instanceof FloatColumn &&
      other.length === this.length &&
      this.chunks.every((chunk, index) => sameBytes(chunk, other.chunks[index]!))
    );
  }
}

class PooledColumn<T> extends Column<T> {
  constructor(
    readonly codes: IntColumn,
    private readonly values: readonly (T | undefined)[],
  ) {
    super(codes.length);
  }

  get(row: number): T | undefined {
    const code = this.codes.get(row);
    return code === undefined ? undefined : this.values[code as number];
  }

  override distinct(): Set<T> {
    return new Set(this.values.filter((value) => value !== undefined));
  }

  override unpack(from: number, into: Float64Array): void {
    const { values } = this;
    this.codes.unpack(from, into);
    const rows = Math.min(CHUNK_ROWS, this.length - from);
    for (let at = 0; at < rows; at++)
      into[at] = (into[at]! >= 0 ? (values[into[at]! | 0] as number | undefined) : undefined) ?? Number.NaN;
  }

  override gaps(): Iterable<number> {
    return this.values.includes(undefined) ? super.gaps() : this.codes.gaps();
  }

  override map<U>(convert: (cell: T) => U | undefined): Column<U> {
    return new PooledColumn(
      this.codes,
      this.values.map((value) => (value === undefined ? undefined : convert(value))),
    );
  }

  override isCopyOf(other: Column<unknown>): boolean {
    return (
      other instanceof PooledColumn &&
      this.values.every((value, code) => value === other.values[code]) &&
      this.codes.isCopyOf(other.codes)
    );
  }
}

class ComputedColumn<T> extends Column<T> {
  constructor(
    length: number,
    readonly get: (row: number) => T | undefined,
  ) {
    super(length);
  }
}

class InheritedColumn<T> extends Column<T> {
  constructor(
    private readonly owners: Column<Cell>,
    private readonly cells: Column<T>,
  ) {
    super(owners.length);
  }

  get(row: number): T | undefined {
    return this.cells.get(this.owners.get(row) as number);
  }

  override gaps(): Iterable<number> {
    return this.cells.hasGaps() ? super.gaps() : [];
  }

  override isCopyOf(other: Column<unknown>): boolean {
    return (
      other instanceof InheritedColumn &&
      this.cells.isCopyOf(other.cells) &&
      this.owners.isCopyOf(other.owners)
    );
  }
}

/**
 * Reads cells as their distance from `origin`, and a missing one as NaN. That is exact within 2^53 of the origin,
 * and much quicker than `get` for times beyond 2^53, as no bigint is made.
 */
export function distancesFrom(column: Column<Int>, origin: Int): (row: number) => number {
  const exact = (row: number) => {
    const cell = column.get(row);
    return cell === undefined ? Number.NaN : Number(subtract(cell, origin));
  };
  if (!(column instanceof IntColumn)) return exact;
  const { chunks } = column;
  const bases = Float64Array.from(chunks, ({ min, offsets, missing }) =>
    offsets || missing === 0 ? Number(subtract(min, origin)) : Number.NaN,
  );
  if (chunks.some(({ cells }) => cells) || bases.some((base) => Math.abs(base) > Number.MAX_SAFE_INTEGER))
    return exact;
  const offsets = chunks.map((chunk) => chunk.offsets);
  return (row) => {
    const chunk = row >>> CHUNK_BITS;
    const ofChunk = offsets[chunk];
    return ofChunk ? bases[chunk]! + ofChunk[row & CHUNK_MASK]! : bases[chunk]!;
  };
}

/** Reads cells as numbers from 0, or NaN, which are quicker to compare. Rows with one number have one cell. */
export function codesOf(
  column: Column<Cell>,
): { codeOf: (row: number) => number; count: number } | undefined {
  const codes = column instanceof PooledColumn ? column.codes : column;
  const bounds = codes instanceof IntColumn ? codes.bounds() : undefined;
  const count = bounds && Number(subtract(bounds.max, bounds.min)) + 1;
  if (!bounds || !count || count > Number.MAX_SAFE_INTEGER) return undefined;
  return { codeOf: distancesFrom(codes as IntColumn, bounds.min), count };
}

/** For each row, the cell of the row that owns it in another table. */
export function inheritedColumn<T>(owners: Column<Cell>, cells: Column<T>): Column<T> {
  return new InheritedColumn(owners, cells);
}

/** A column that takes no memory: each cell is worked out when asked for. */
export function computedColumn<T>(length: number, get: (row: number) => T | undefined): Column<T> {
  return new ComputedColumn(length, get);
}

export function openColumn(data: ColumnData, length: number): Column<Cell> {
  if (data.type === "float") return new FloatColumn(length, data.chunks);
  const ints = new IntColumn(length, data.chunks);
  return data.type === "int" ? ints : new PooledColumn(ints, data.values);
}
