import { CHUNK_MASK, CHUNK_ROWS } from "./chunk.js";
import type { Cell } from "./column.js";
import { ColumnWriter, type Copied, type Cursor } from "./column-writer.js";
import { type ColumnName, columnType, type Domain } from "./domains/index.js";
import type { Addressing, TableData } from "./table.js";

/** V8 keeps an array of up to 64 bytes in its own heap, which is much quicker to allocate. */
const FIRST_CAPACITY = 8;

/** The cells of one record. */
export type Cells = { [C in ColumnName]?: Cell | undefined };

/** Fills a table row by row: set the cells through the writers, then end the row. */
export class TableBuilder {
  length = 0;
  /** To be cleared when a record of the file could not be kept. */
  complete = true;
  private readonly cursor: Cursor = { slot: 0, capacity: FIRST_CAPACITY, sealedChunks: 0 };
  private readonly named = new Map<ColumnName, ColumnWriter>();
  private readonly positions = new ColumnWriter("int", this.cursor);
  private readonly parentRows = new ColumnWriter("int", this.cursor);
  private readonly writers = [this.positions];

  /** With a `parent`, each row belongs to a row of that table and inherits its columns. */
  constructor(
    readonly domain: Domain,
    private readonly addressing: Addressing,
    private readonly parent?: Domain,
  ) {
    if (parent) this.writers.push(this.parentRows);
  }

  writer(name: ColumnName): ColumnWriter {
    let writer = this.named.get(name);
    if (!writer) {
      writer = new ColumnWriter(columnType(name), this.cursor);
      this.named.set(name, writer);
      this.writers.push(writer);
    }
    return writer;
  }

  /** `position` is the row's line, offset, row id or array index, as the table's addressing has it. */
  endRow(position: number, parentRow = 0): void {
    this.positions.setSmall(position);
    if (this.parent !== undefined) this.parentRows.setSmall(parentRow);
    this.length++;
    if (++this.cursor.slot === this.cursor.capacity) this.makeRoom();
  }

  /** Adds the rows of a table that was built apart, and whose positions and parent rows count from these. */
  append(table: TableData, position: number, parentRow = 0): void {
    const { cursor } = this;
    for (const name of Object.keys(table.columns)) this.writer(name as ColumnName);
    const sources = new Map<ColumnWriter, Copied>([
      [this.positions, { data: table.positions, shift: position }],
    ]);
    if (this.parent) sources.set(this.parentRows, { data: table.parent?.rows, shift: parentRow });
    for (const [name, writer] of this.named) {
      const data = table.columns[name];
      const codes =
        data?.type === "text"
          ? Int32Array.from(data.values, (text) => (text === undefined ? 0 : writer.pool.codeOf(text)))
          : undefined;
      sources.set(writer, { data, codes });
    }
    for (let row = 0; row < table.length; ) {
      const count = Math.min(
        table.length - row,
        cursor.capacity - cursor.slot,
        CHUNK_ROWS - (row & CHUNK_MASK),
      );
      for (const [writer, source] of sources) writer.copy(source, row, count);
      row += count;
      cursor.slot += count;
      if (cursor.slot === cursor.capacity) this.makeRoom();
    }
    this.length += table.length;
    this.complete &&= table.complete;
  }

  private makeRoom(): void {
    const { cursor } = this;
    if (cursor.capacity < CHUNK_ROWS) {
      cursor.capacity = Math.min(cursor.capacity * 8, CHUNK_ROWS);
      for (const writer of this.writers) writer.grow();
    } else {
      for (const writer of this.writers) writer.seal(CHUNK_ROWS);
      cursor.sealedChunks++;
      cursor.slot = 0;
    }
  }

  /** Empties the open row, and returns the cells that it had. */
  takeRow(): [ColumnName, Cell | undefined][] {
    const cells = Array.from(this.named, ([name, writer]): [ColumnName, Cell | undefined] => [
      name,
      writer.peek(),
    ]);
    for (const writer of this.writers) writer.setSmall(Number.NaN);
    return cells;
  }

  /** Sets the cells and ends the row in one step, where speed does not matter. */
  addRow(cells: Cells, position: number, parentRow?: number): void {
    for (const name in cells) this.writer(name as ColumnName).set(cells[name as ColumnName]);
    this.endRow(position, parentRow);
  }

  finish(): TableData {
    const { domain, length, addressing, complete } = this;
    const columns: TableData["columns"] = {};
    for (const [name, writer] of this.named) {
      const data = writer.finish();
      if (data) columns[name] = data;
    }
    const parent = this.parent && { domain: this.parent, rows: this.parentRows.finish() };
    return { domain, length, addressing, complete, columns, positions: this.positions.finish(), parent };
  }
}

/** Adds a column to a finished table, for what can be looked up only once the whole file is read. */
export function addColumn(
  table: TableData,
  name: ColumnName,
  cellAt: (row: number) => Cell | undefined,
): void {
  const builder = new TableBuilder(table.domain, table.addressing);
  const writer = builder.writer(name);
  for (let row = 0; row < table.length; row++) {
    writer.set(cellAt(row));
    builder.endRow(0);
  }
  const data = writer.finish();
  if (data) table.columns[name] = data;
  else delete table.columns[name];
}

/** Adds a column of text that follows from another. The two share their storage. */
export function addMappedText(
  table: TableData,
  name: ColumnName,
  from: ColumnName,
  convert: (text: string) => string | undefined,
): void {
  const source = table.columns[from];
  if (source?.type !== "text") return;
  const values = source.values.map((text) => (text === undefined ? undefined : convert(text)));
  if (values.some((text) => text !== undefined)) table.columns[name] = { ...source, values };
}
