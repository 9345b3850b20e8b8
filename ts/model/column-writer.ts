import {
  CHUNK_BITS,
  CHUNK_MASK,
  CHUNK_ROWS,
  type Chunk,
  cellOf,
  type Offsets,
  packChunk,
  packFloats,
  SEE_BIG,
} from "./chunk.js";
import { type Cell, type ColumnData, floatCell, STORED_NAN } from "./column.js";
import type { ColumnType } from "./domains/index.js";
import type { Int } from "./int.js";
import { TextPool } from "./text-pool.js";

/** Where the open row stands. One is shared by the writers of a table. */
export interface Cursor {
  /** The open row's index in the staging arrays. */
  slot: number;
  capacity: number;
  sealedChunks: number;
}

/** A column that is being appended, with what is added to its numbers, or its text's codes in the new pool. */
export interface Copied {
  data: ColumnData | undefined;
  shift?: number;
  codes?: Int32Array | undefined;
}

/** Takes one column's cell of the open row. A cell that is never set is missing. */
export class ColumnWriter {
  readonly pool = new TextPool();
  private staged: Float64Array;
  private big: bigint[] = [];
  private readonly packed: Chunk[] = [];
  private readonly floats: Offsets[] = [];
  private cells = 0;
  private readonly used: boolean[] = [];
  private lastText: string | undefined = undefined;
  private lastCode = 0;

  constructor(
    readonly type: ColumnType,
    private readonly cursor: Cursor,
  ) {
    this.staged = new Float64Array(cursor.capacity).fill(Number.NaN);
    for (let chunk = 0; chunk < cursor.sealedChunks; chunk++) this.seal(CHUNK_ROWS);
  }

  /** For a safe integer, or a code of this writer's pool. */
  setSmall(value: number): void {
    this.staged[this.cursor.slot] = value;
  }

  setInt(value: Int): void {
    if (typeof value === "number") {
      this.setSmall(value);
    } else {
      this.setSmall(SEE_BIG);
      this.big[this.cursor.slot] = value;
    }
  }

  setFloat(value: number): void {
    this.setSmall(Number.isNaN(value) ? STORED_NAN : value);
  }

  setText(text: string): void {
    if (text !== this.lastText) {
      this.lastText = text;
      this.lastCode = this.pool.codeOf(text);
    }
    this.setSmall(this.lastCode);
  }

  setBytes(view: DataView, start: number, end: number): void {
    this.setSmall(this.pool.codeOfBytes(view, start, end));
  }

  set(cell: Cell | undefined): void {
    if (cell === undefined) this.setSmall(Number.NaN);
    else if (this.type === "text") this.setText(String(cell));
    else if (this.type === "float") this.setFloat(Number(cell));
    else this.setInt(cell as Int);
  }

  /** What `setSmall` was given for the open row, or NaN. */
  peekSmall(): number {
    return this.staged[this.cursor.slot]!;
  }

  /** The cell of any row so far, in a column of numbers. */
  numberAt(row: number): Int | undefined {
    const chunk = row >>> CHUNK_BITS;
    const slot = row & CHUNK_MASK;
    if (chunk === this.cursor.sealedChunks) return this.peek(slot) as Int | undefined;
    return this.type === "float" ? floatCell(this.floats[chunk]![slot]!) : cellOf(this.packed[chunk]!, slot);
  }

  /** The open row's cell. */
  peek(slot = this.cursor.slot): Cell | undefined {
    const value = this.staged[slot]!;
    if (Number.isNaN(value)) return undefined;
    if (this.type === "text") return this.pool.values[value];
    if (this.type === "float") return floatCell(value);
    return value === SEE_BIG ? this.big[slot] : value;
  }

  /** Sets `count` cells, from the open row on, to those of a finished column that stand in one chunk of it. */
  copy({ data, shift = 0, codes }: Copied, row: number, count: number): void {
    const staged = this.staged.subarray(this.cursor.slot, this.cursor.slot + count);
    const chunk = data?.chunks[row >>> CHUNK_BITS];
    const from = row & CHUNK_MASK;
    if (!chunk) {
      staged.fill(Number.NaN);
    } else if (!("offsets" in chunk)) {
      staged.set(chunk.subarray(from, from + count));
    } else if (chunk.cells || typeof chunk.min === "bigint" || typeof chunk.max === "bigint") {
      for (let index = 0; index < count; index++) {
        const cell = cellOf(chunk, from + index) ?? Number.NaN;
        staged[index] = typeof cell === "number" ? cell : SEE_BIG;
        if (typeof cell === "bigint") this.big[this.cursor.slot + index] = cell;
      }
    } else if (!chunk.offsets) {
      staged.fill(chunk.missing > 0 ? Number.NaN : (codes?.[chunk.min] ?? chunk.min + shift));
    } else {
      staged.set(chunk.offsets.subarray(from, from + count));
      const base = chunk.min + shift;
      for (let index = 0; index < count; index++) {
        const value = staged[index]! + base;
        staged[index] = codes && value >= 0 ? codes[value | 0]! : value;
      }
    }
  }

  grow(): void {
    const staged = new Float64Array(this.cursor.capacity).fill(Number.NaN);
    staged.set(this.staged);
    this.staged = staged;
  }

  seal(rows: number): void {
    if (this.type === "float") {
      const chunk = packFloats(this.staged, rows);
      if (this.cells === 0 && !chunk.every(Number.isNaN)) this.cells = rows;
      this.floats.push(chunk);
    } else {
      const chunk = packChunk(this.staged, this.big, rows);
      this.cells += rows - chunk.missing;
      this.packed.push(chunk);
      if (this.type === "text") this.noteUsedCodes(chunk.offsets ? rows : 1);
    }
    this.staged.fill(Number.NaN);
    this.big = [];
  }

  /** Undefined if no cell was ever set. */
  finish(): ColumnData | undefined {
    if (this.cursor.slot > 0) this.seal(this.cursor.slot);
    if (this.cells === 0) return undefined;
    if (this.type === "float") return { type: "float", chunks: this.floats };
    if (this.type === "int") return { type: "int", chunks: this.packed };
    const values = this.pool.values.map((text, code) => (this.used[code] ? text : undefined));
    return { type: "text", chunks: this.packed, values };
  }

  /** A scanner that starts a row over may have pooled text that no cell holds in the end. */
  private noteUsedCodes(rows: number): void {
    const { staged, used } = this;
    while (used.length < this.pool.values.length) used.push(false);
    if (used.length < rows && !used.includes(false)) return;
    for (let row = 0; row < rows; row++) if (staged[row]! >= 0) used[staged[row]! | 0] = true;
  }
}
