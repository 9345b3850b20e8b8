import { sameStretch } from "../../model/bytes.js";
import type { Cell } from "../../model/column.js";
import type { ColumnWriter } from "../../model/column-writer.js";
import type { ProblemKind } from "../../model/problem.js";
import type { Spelling } from "../../model/text-pool.js";
import { MAX_CELLS } from "../../support/limits.js";
import { quote } from "../../support/wording.js";
import { ByteCursor } from "../byte-cursor.js";
import type { ByteWindow } from "../byte-window.js";
import { DamagedFile, type Reading, tooMany } from "../reader.js";
import { noteBadUtf8 } from "../text-bytes.js";
import { parseDecimal, parseInteger, precisionOf, whyNotInteger } from "./cells.js";
import type { Header } from "./header.js";
import { splitAroundCell, splitRow } from "./split.js";

/** Where one column of the file goes. */
export interface Slot {
  writer: ColumnWriter | undefined;
  /** Takes half a unit of the number's last printed digit. */
  precision?: ColumnWriter | undefined;
  /** An earlier column whose number stands for this one's text. */
  id?: ColumnWriter | undefined;
  /** Spellings of "no value" that are no fault in this column. */
  blanks?: readonly string[];
  /** Reads a cell that is not a plain number, where the column allows more spellings than its type. */
  parse?: (text: string) => Cell | undefined;
}

export interface RowSink {
  /** One per column of the header. */
  readonly slots: readonly Slot[];
  /** The column whose text the profiler writes unescaped, or -1. */
  readonly freeText: number;
  /** How many leading columns mostly repeat the row above. Where they do, their cells are not set. */
  readonly leading?: number;
  /** The cells of a row are set. */
  keep(line: number, repeatsLeading?: boolean): void;
  /** A row or a cell could not be read. */
  markIncomplete(): void;
  /** For a last line that does not end: whether its cells show that it was cut. */
  looksCut(): boolean;
}

const QUOTE = 0x22;
const CR = 0x0d;

const TIME_HEADING = /_Timestamp$|[a-z]Ns$/;

/** A name with line breaks in it may span this many lines. */
const MAX_LINES_PER_ROW = 100;

/** The text that may be split in vain for such names. In a file of broken rows, each would be joined to the next 99. */
const JOIN_ALLOWANCE = 4 * 1024 * 1024;

interface ParsedRow {
  cells: readonly string[];
  values: (Cell | undefined)[];
  /** The first column whose cell is not of its type, or -1. */
  unreadable: number;
}

const GUESSES = 1024;

/** What the quick path knows of a column. */
class CleanColumn {
  readonly writer: ColumnWriter | undefined;
  readonly id: ColumnWriter | undefined;
  readonly isInteger: boolean;
  readonly isNumber: boolean;
  /**
   * The quoted text that came last time with the same id or, without one, below the same text.
   * Comparing a long name with a right guess is several times as quick as finding its end and looking it up.
   */
  readonly guesses: (Spelling | undefined)[];
  lastCode = 0;

  constructor({ writer, id }: Slot) {
    this.writer = writer;
    this.id = id;
    this.isInteger = writer?.type === "int";
    this.isNumber = this.isInteger || writer?.type === "float";
    this.guesses = new Array(this.isNumber ? 0 : GUESSES).fill(undefined);
  }
}

/** Feeds the rows below a header to a sink: clean rows straight from the bytes, the others by way of strings. */
export class RowScanner extends ByteCursor {
  /** The number of the line at the cursor. */
  line: number;
  private joinAllowance = JOIN_ALLOWANCE;
  private parsed: ParsedRow | undefined;
  private readonly separator: number;
  private readonly newline: number;
  private readonly columns: CleanColumn[];
  private readonly needsStrings: boolean;

  constructor(
    window: ByteWindow,
    private readonly header: Header,
    private readonly sink: RowSink,
    private readonly reading: Reading,
  ) {
    super(window);
    this.line = header.line + 1;
    this.pos = Math.min(header.end, window.end);
    this.separator = header.separator.charCodeAt(0);
    this.newline = header.newline;
    this.columns = sink.slots.map((slot) => new CleanColumn(slot));
    this.needsStrings = sink.slots.some((slot) => slot.precision);
  }

  /** Scans the rows that start before this offset in the file. */
  async scanAll(until = Number.POSITIVE_INFINITY): Promise<void> {
    const { window } = this;
    for (;;) {
      const wholeLines = window.end === 0 ? 0 : this.bytes.lastIndexOf(this.newline, window.end - 1) + 1;
      this.scanLines(Math.min(wholeLines, until - window.base) | 0);
      const isThere = window.base + this.pos >= until;
      if (window.finished && !isThere) break;
      noteBadUtf8(window, this.pos, this.reading);
      if (isThere) return;
      await this.slide(this.pos);
    }
    if (this.pos < window.end) this.scanOddRow();
    noteBadUtf8(window, window.end, this.reading);
  }

  private scanLines(limit: number): void {
    const { leading = 0 } = this.sink;
    // The bytes of the leading cells in the row above, if that was clean.
    let [above, length] = [0, 0];
    while (this.pos < limit) {
      const start = this.pos;
      const repeats =
        length > 0 && start + length < limit && sameStretch(this.view, above, this.view, start, length);
      if (repeats) {
        this.pos += length;
      } else if (leading > 0) {
        above = start;
        length = this.scanCleanCells(0, leading) ? this.pos - start : -1;
      }
      if (
        !this.needsStrings &&
        length >= 0 &&
        this.scanCleanCells(leading, this.columns.length) &&
        this.passLineEnd()
      ) {
        this.sink.keep(this.line++, repeats);
      } else {
        length = 0;
        this.pos = start;
        if (!this.scanOddRow()) return;
      }
    }
  }

  private scanCleanCells(from: number, to: number): boolean {
    const { bytes, columns, separator } = this;
    let pos = this.pos;
    for (let index = from; index < to; index++) {
      if (index > 0 && bytes[pos++] !== separator) return false;
      const column = columns[index]!;
      const digit = bytes[pos]! - 0x30;
      // Half the cells of a kernel's row are one digit.
      if (column.isNumber && digit >= 0 && digit <= 9 && bytes[pos + 1] === separator) {
        column.writer!.setSmall(digit);
        pos++;
        continue;
      }
      this.pos = pos;
      if (!(column.isNumber ? this.scanNumber(column) : this.scanText(column))) return false;
      pos = this.pos;
    }
    this.pos = pos;
    return true;
  }

  private passLineEnd(): boolean {
    const { bytes } = this;
    if (bytes[this.pos] === CR && this.newline !== CR) this.pos++;
    return bytes[this.pos++] === this.newline;
  }

  private scanNumber({ writer, isInteger }: CleanColumn): boolean {
    const start = this.pos;
    if (isInteger) {
      const plain = this.digits(0);
      if (this.pos > start && this.pos - start <= 16 && plain <= Number.MAX_SAFE_INTEGER) {
        writer!.setSmall(plain);
        return true;
      }
      this.pos = start;
    }
    const value = isInteger ? this.integer() : this.decimal();
    if (value !== undefined) writer!.setInt(value);
    return value !== undefined;
  }

  private scanText(column: CleanColumn): boolean {
    const { bytes, view, separator } = this;
    const { writer, guesses } = column;
    if (bytes[this.pos] !== QUOTE) {
      const start = this.pos;
      let end = start;
      while (bytes[end] !== separator && bytes[end]! >= 0x20) end++;
      if (bytes[start] === 0x20 || (end > start && bytes[end - 1] === 0x20)) return false;
      this.pos = end;
      writer?.setBytes(view, start, end);
      return true;
    }
    const start = this.pos + 1;
    const clue = (column.id === undefined ? column.lastCode : column.id.peekSmall()) & (GUESSES - 1);
    const guess = guesses[clue];
    if (
      guess !== undefined &&
      start + guess.length < this.window.end &&
      bytes[start + guess.length] === QUOTE &&
      sameStretch(view, start, guess.bytes, 0, guess.length)
    ) {
      this.pos = start + guess.length + 1;
      column.lastCode = guess.code;
      writer!.setSmall(guess.code);
      return true;
    }
    let end = this.findSpecial(start);
    while (bytes[end] === 0x5c) end = this.findSpecial(end + 1);
    if (bytes[end] !== QUOTE) return false;
    this.pos = end + 1;
    if (!writer) return true;
    writer.setBytes(view, start, end);
    column.lastCode = writer.peekSmall() | 0;
    guesses[clue] = writer.pool.lastSpelling;
    return true;
  }

  /** Returns false, with the cursor unmoved, if the row may go on beyond the window. */
  private scanOddRow(): boolean {
    const { window, header } = this;
    const start = this.pos;
    const firstEnd = this.lineEnd(start);
    const first = this.textUntil(start, firstEnd);
    let cells = splitRow(first, header.separator);
    if (cells && cells.length > MAX_CELLS) throw tooMany(MAX_CELLS, "cells in one row", { line: this.line });
    let end = firstEnd;
    let lines = 1;
    let joined = 0;
    let recovered = cells?.every((cell) => cell === "") ? [] : this.splitWhole(first, cells);
    // Only a row that leaves a quote open, or is too short, can go on in the next line.
    const mayGoOn = first.includes('"') && (cells?.length ?? 0) < header.names.length;
    while (!recovered && mayGoOn && lines < MAX_LINES_PER_ROW && joined < this.joinAllowance) {
      const next = this.lineEnd(end + 1);
      if (next >= window.end && !window.finished) return false;
      if (end + 1 >= window.end || this.isOwnRow(this.textUntil(end + 1, next))) break;
      end = next;
      lines++;
      joined += end - start;
      recovered = this.splitWhole(this.textUntil(start, end));
    }
    if (!recovered) [end, lines, this.joinAllowance] = [firstEnd, 1, this.joinAllowance - joined];
    cells = recovered ?? cells;
    const isLast = end >= window.end;
    if (recovered?.length === 0) {
      // An empty row.
    } else if (cells?.length === header.names.length) {
      this.keepCells(cells, isLast, recovered !== undefined && this.wasUnescaped(start, end, recovered));
    } else if (isLast && (cells?.length ?? 0) < header.names.length) {
      throw this.truncated();
    } else {
      const width = cells ? `has ${cells.length} cells` : "has a quote that never closes";
      this.badRow(`the row ${width}, where the header has ${header.names.length} names`);
    }
    this.pos = Math.min(end + 1, window.end);
    this.line += lines;
    return true;
  }

  /** Where the name comes first, its last line has all the cells of a row, but only the closing quote. */
  private isOwnRow(text: string): boolean {
    const first = this.splitWhole(text)?.[0];
    return first !== undefined && (text.startsWith('"') || !first.endsWith('"'));
  }

  /** The cells of a whole row, with a number wherever the last one is due. */
  private splitWhole(text: string, escaped = splitRow(text, this.header.separator)): string[] | undefined {
    const { separator, names } = this.header;
    const { freeText } = this.sink;
    const raw = () => (freeText >= 0 ? splitAroundCell(text, separator, names.length, freeText) : undefined);
    const ifFits = (cells: string[] | undefined) =>
      cells?.length === names.length && this.parseRow(cells).unreadable < 0 ? cells : undefined;
    // The profiler quotes its header and no number. A program that does otherwise also escapes quotes.
    const isProfilers = this.header.isQuoted && !text.endsWith('"');
    return isProfilers ? (ifFits(raw()) ?? ifFits(escaped)) : (ifFits(escaped) ?? ifFits(raw()));
  }

  private wasUnescaped(start: number, end: number, cells: readonly string[]): boolean {
    const text = cells[this.sink.freeText];
    if (!text?.includes('"')) return false;
    return splitRow(this.textUntil(start, end), this.header.separator)?.[this.sink.freeText] !== text;
  }

  private parse(text: string, { writer, parse }: Slot): Cell | undefined {
    if (parse) return parse(text);
    if (writer?.type === "int") return parseInteger(text);
    return writer?.type === "float" ? parseDecimal(text, this.header.separator) : text;
  }

  /** A row is parsed to see whether it was split rightly, and then kept, so the last one is remembered. */
  private parseRow(cells: readonly string[]): ParsedRow {
    if (this.parsed?.cells === cells) return this.parsed;
    const { slots } = this.sink;
    const values = slots.map((slot, column) => this.parse(cells[column]!, slot));
    const unreadable = values.findIndex(
      (value, column) => value === undefined && !slots[column]!.blanks?.includes(cells[column]!),
    );
    this.parsed = { cells, values, unreadable };
    return this.parsed;
  }

  private keepCells(cells: readonly string[], isLast: boolean, wasUnescaped: boolean): void {
    const { sink, header } = this;
    const { values, unreadable: column } = this.parseRow(cells);
    if (cells.every((cell, index) => cell === header.names[index])) {
      this.badRow("the header stands here again, as when files are joined");
      return;
    }
    sink.slots.forEach((slot, index) => {
      slot.writer?.set(values[index]);
      slot.precision?.set(precisionOf(cells[index]!));
    });
    if (isLast && (column === cells.length - 1 || sink.looksCut())) throw this.truncated();
    if (column >= 0) {
      const why = sink.slots[column]!.writer?.type === "int" ? whyNotInteger(cells[column]!) : "not a number";
      const isSound = (index: number) =>
        values[index] !== undefined || sink.slots[index]!.blanks?.includes(cells[index]!);
      const kind = header.names.every((name, index) => isSound(index) || TIME_HEADING.test(name))
        ? "bad-time"
        : "bad-row";
      this.badRow(`${header.names[column]} (column ${column + 1}) is ${quote(cells[column]!)}, ${why}`, kind);
    }
    if (wasUnescaped) {
      const message = `${header.names[sink.freeText]} holds an unescaped quote, which breaks other CSV readers; it was read as ${quote(cells[sink.freeText]!)}`;
      this.reading.problems.add("unescaped-quote", message, { line: this.line });
    }
    sink.keep(this.line);
  }

  private lineEnd(from: number): number {
    const end = this.bytes.subarray(0, this.window.end).indexOf(this.newline, from);
    return end < 0 ? this.window.end : end;
  }

  private textUntil(start: number, end: number): string {
    let last = end;
    while (last > start && this.bytes[last - 1] === CR) last--;
    return this.bytes.toString("utf8", start, last);
  }

  private badRow(message: string, kind: ProblemKind = "bad-row"): void {
    this.reading.problems.add(kind, message, { line: this.line });
    this.sink.markIncomplete();
  }

  private truncated(): DamagedFile {
    return new DamagedFile("truncated: the file ends in the middle of a row", { line: this.line });
  }
}
