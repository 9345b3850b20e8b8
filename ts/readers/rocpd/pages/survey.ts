import type { Int } from "../../../model/int.js";
import { quote } from "../../../support/wording.js";
import type { DamagedFile } from "../../reader.js";
import { Cell, FIRST_SIZED_TYPE } from "./cell.js";
import type { Declaration, DeclaredColumn } from "./declaration.js";
import { Page, type PageFile } from "./page-file.js";

/** SQLite's own limit. */
const MAX_DEPTH = 20;
/** The page with this byte is left unused, as locks are taken there. */
const LOCK_BYTE = 2 ** 30;
const NULL_TYPE = 0b1;
const NUMBER_TYPES = 0b11_1111_1110;

/** Rows that follow each other in one page, with the row ids of the first and the last. */
export interface Stretch {
  page: number;
  from: number;
  to: number;
  first: Int;
  last: Int;
}

/** A table or an index that is known to be intact. */
export interface Tree extends Declaration {
  name: string;
  rows: number;
  stretches: Stretch[];
}

export type RowVisitor = (row: Cell) => void;

/** Makes sure that each page of a database is used exactly once, and finds the rows of each tree on the way. */
export class Survey {
  private readonly isUsed: Uint8Array;
  private readonly scratch: Page;

  constructor(readonly file: PageFile) {
    this.isUsed = new Uint8Array(file.pageCount + 1);
    this.scratch = new Page(file);
    const lockPage = LOCK_BYTE / file.pageBytes + 1;
    if (lockPage <= file.pageCount) this.isUsed[lockPage] = 1;
    // A database that shrinks by itself has maps from each page to its parent.
    const hasMaps = file.header.readUInt32BE(52) !== 0;
    for (let map = 2; hasMaps && map <= file.pageCount; map += Math.floor(file.usableBytes / 5) + 1)
      this.isUsed[map === lockPage ? map + 1 : map] = 1;
  }

  /** An index declares no columns. */
  walk(name: string, root: number, declaration: Declaration, onRow?: RowVisitor): Tree {
    const tree: Tree = { ...declaration, name, rows: 0, stretches: [] };
    new TreeWalk(this, tree, onRow).visit(this.claim(root, 1), 0);
    return tree;
  }

  /** To be called after the last tree. */
  finish(): void {
    const { file } = this;
    let free = 0;
    for (let [from, list] = [1, file.header.readUInt32BE(32)]; list !== 0; ) {
      const { view } = this.scratch.load(this.claim(list, from));
      const count = view.getUint32(4);
      if (count > file.usableBytes / 4 - 2) throw file.damage(list, "lists more free pages than it can", 4);
      for (let index = 0; index < count; index++) this.claim(view.getUint32(8 + 4 * index), list);
      free += count + 1;
      [from, list] = [list, view.getUint32(0)];
    }
    const declared = file.header.readUInt32BE(36);
    if (free !== declared) throw file.damage(1, `counts ${declared} free pages, but ${free} are listed`, 36);
    const unused = this.isUsed.indexOf(0, 1);
    if (unused > 0) throw file.damage(unused, "belongs to no table, so rows may be lost");
  }

  claim(page: number, from: number): number {
    const { file } = this;
    if (page < 1 || page > file.pageCount)
      throw file.damage(from, `leads to page ${page}, which does not exist`);
    if (this.isUsed[page]) throw file.damage(from, `leads to page ${page}, which has another use`);
    this.isUsed[page] = 1;
    return page;
  }

  claimOverflow(cell: Cell, page: number): void {
    let [from, next] = [page, cell.firstOverflowPage];
    for (let left = cell.overflowBytes; left > 0; left -= this.file.usableBytes - 4)
      [from, next] = [next, this.scratch.load(this.claim(next, from)).view.getUint32(0)];
    if (next !== 0) throw this.file.damage(from, `ends a long row, but leads on to page ${next}`);
  }
}

class TreeWalk {
  private readonly cell: Cell;
  /** By field, a bit for each type that its column cannot hold. */
  private readonly forbidden: Int32Array;
  /** One page for each level of the tree. */
  private readonly path: Page[] = [];
  /** For one page, the first and last byte of each cell and free block, in the halves of a number. */
  private readonly extents: Uint32Array;
  private leafDepth: number | undefined;
  /** The last row id so far, be it of a row or of a divider between pages. */
  private rowid: Int = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly survey: Survey,
    private readonly tree: Tree,
    private readonly onRow: RowVisitor | undefined,
  ) {
    const { columns } = tree;
    this.extents = new Uint32Array(survey.file.pageBytes);
    this.cell = new Cell(survey.file, columns.length);
    this.forbidden = Int32Array.from(columns, (_, field) => {
      const column = this.columnAt(field);
      return (column?.isNeverNull ? NULL_TYPE : 0) | (column?.isText ? NUMBER_TYPES : 0);
    });
  }

  visit(number: number, depth: number): void {
    const { survey, tree, cell } = this;
    this.path[depth] ??= new Page(survey.file);
    const page = this.path[depth].load(number);
    if (!page.isOfTree || page.hasRowids !== tree.hasRowids) throw this.damage(page, "is of another kind");
    if (page.isLeaf) this.leafDepth ??= depth;
    if (page.isLeaf ? depth !== this.leafDepth : depth === MAX_DEPTH)
      throw this.damage(page, "lies at the wrong depth");
    const { cells } = page;
    if (cells === 0 && depth > 0) throw this.damage(page, "is empty");
    this.checkCells(page, cells);
    if (page.isLeaf) {
      this.keep(page, 0, cells);
      return;
    }
    for (let index = 0; index < cells; index++) {
      this.visit(survey.claim(page.childAt(index), number), depth + 1);
      cell.open(page, page.startOf(index));
      if (!tree.hasRowids) this.keep(page, index, index + 1);
      else if (cell.rowid >= this.rowid) this.rowid = cell.rowid;
      else throw this.damage(page, `has row id ${cell.rowid} out of order`, page.startOf(index));
    }
    this.visit(survey.claim(page.childAt(cells), number), depth + 1);
  }

  private keep(page: Page, from: number, to: number): void {
    if (from === to) return;
    this.cell.open(page, page.startOf(from));
    this.tree.stretches.push({ page: page.number, from, to, first: this.cell.rowid, last: this.rowid });
    this.tree.rows += to - from;
  }

  private checkCells(page: Page, cells: number): void {
    const { cell, extents } = this;
    const { file } = this.survey;
    const contentStart = page.view.getUint16(page.start + 5) || 65536;
    if (page.pointerOf(cells) > contentStart || contentStart > file.usableBytes)
      throw this.damage(page, "has more rows than room for them", page.start + 3);
    for (let index = 0; index < cells; index++) {
      const start = page.startOf(index);
      const isInside = start >= contentStart && start < file.usableBytes;
      if (isInside) cell.open(page, start);
      if (!isInside || cell.end > file.usableBytes)
        throw this.damage(page, "has a row outside its bounds", page.pointerOf(index));
      // Pages fill from their end, so this leaves little to sort.
      extents[cells - 1 - index] = (start << 16) | (cell.end - 1);
      if (page.isLeaf || !page.hasRowids) this.checkRow(page, start);
    }
    this.checkSpace(page, cells, contentStart);
  }

  private checkRow(page: Page, start: number): void {
    const { cell, forbidden } = this;
    if (page.hasRowids) {
      if (cell.rowid <= this.rowid) throw this.damage(page, `has row id ${cell.rowid} out of order`, start);
      this.rowid = cell.rowid;
    }
    if (cell.overflowBytes > 0) this.survey.claimOverflow(cell, page.number);
    if (!cell.split()) throw this.damage(page, "has a row whose values do not add up to its length", start);
    const { fields, types } = cell;
    const width = forbidden.length;
    if (width === 0) return;
    if (fields > width || fields === 0) throw this.damage(page, `has a row of ${fields} values`, start);
    for (let field = 0; field < fields; field++) {
      const type = types[field]!;
      if (type >= FIRST_SIZED_TYPE || ((forbidden[field]! >> type) & 1) === 0) continue;
      const fault = `has ${type === 0 ? "NULL" : "a number"} in ${quote(this.columnAt(field)!.name)}`;
      throw this.damage(page, `${fault}, which cannot hold that`, start);
    }
    this.onRow?.(cell);
  }

  /** Each byte must be in one cell or one free block, or be counted as a leftover. */
  private checkSpace(page: Page, cells: number, contentStart: number): void {
    const { extents } = this;
    const { file } = this.survey;
    const { view } = page;
    let count = cells;
    let end = contentStart;
    for (let free = view.getUint16(page.start + 1); free !== 0; free = view.getUint16(free)) {
      const size = free >= end && free + 4 <= file.usableBytes ? view.getUint16(free + 2) : 0;
      end = free + size;
      if (size < 4 || end > file.usableBytes) throw this.damage(page, "has a broken list of free space");
      extents[count++] = (free << 16) | (end - 1);
    }
    extents.subarray(0, count).sort();
    let leftovers = 0;
    end = contentStart;
    for (let index = 0; index < count; index++) {
      const start = extents[index]! >>> 16;
      if (start < end) throw this.damage(page, "has rows that overlap", start);
      leftovers += start - end;
      end = (extents[index]! & 0xffff) + 1;
    }
    if (leftovers + file.usableBytes - end !== page.bytes[page.start + 7])
      throw this.damage(page, "has bytes that belong to no row");
  }

  private columnAt(field: number): DeclaredColumn | undefined {
    return this.tree.columns.find((column) => column.field === field);
  }

  private damage(page: Page, fault: string, at = page.start): DamagedFile {
    return this.survey.file.damage(page.number, `of ${quote(this.tree.name)} ${fault}`, at);
  }
}
