import type { Int } from "../../../model/int.js";
import { bisect } from "../../../support/bisect.js";
import { Cell } from "./cell.js";
import { Page, type PageFile } from "./page-file.js";
import type { Stretch, Tree } from "./survey.js";

/** For a cursor that jumps. The rows that refer to a table mostly move through it in a few places at a time. */
const CACHE_BYTES = 2 ** 21;
const MAX_CELLS = 2 ** 15;

/** Stands on one row of a table at a time. */
export class Cursor {
  readonly cell: Cell;
  private readonly stretches: readonly Stretch[];
  private readonly cache = new Map<number, Page>();
  private page: Page;
  private stretch = -1;
  private index = 0;
  private stretchEnd = 0;

  constructor(
    private readonly file: PageFile,
    tree: Tree,
  ) {
    this.cell = new Cell(file, tree.columns.length);
    this.stretches = tree.stretches;
    this.page = new Page(file);
  }

  /** Moves to the next row, or at first to the first. False at the end. */
  next(): boolean {
    if (++this.index >= this.stretchEnd) {
      const stretch = this.stretches[++this.stretch];
      if (!stretch) return false;
      this.page.load(stretch.page);
      this.index = stretch.from;
      this.stretchEnd = stretch.to;
    }
    this.open(this.index);
    this.cell.split();
    return true;
  }

  /** Moves to the row with this row id, if there is one. */
  seek(rowid: Int): boolean {
    const { stretches, cell } = this;
    let stretch = this.stretch < 0 ? undefined : stretches[this.stretch];
    if (stretch === undefined || rowid < stretch.first || rowid > stretch.last) {
      const found = stretchOf(stretches, rowid);
      if (found === stretches.length) return false;
      stretch = this.enter(found);
    }
    // Row ids mostly count up without gaps.
    const guess = Number(rowid) - Number(stretch.first);
    if (guess < 0) return false;
    if (guess >= stretch.to || this.open(guess) !== rowid) this.search(rowid, stretch.to);
    return cell.rowid === rowid && cell.split();
  }

  /** After `next`, what `returnTo` needs to find the row again. */
  get bookmark(): number {
    return this.stretch * MAX_CELLS + this.index;
  }

  returnTo(bookmark: number): void {
    this.enter(Math.floor(bookmark / MAX_CELLS));
    this.open(bookmark % MAX_CELLS);
    this.cell.split();
  }

  private search(rowid: Int, cells: number): void {
    this.open(bisect(0, cells, (index) => this.open(index) < rowid));
  }

  private open(index: number): Int {
    this.cell.open(this.page, this.page.startOf(index));
    return this.cell.rowid;
  }

  private enter(index: number): Stretch {
    const slot = index % (CACHE_BYTES / this.file.pageBytes);
    if (!this.cache.has(slot)) this.cache.set(slot, new Page(this.file));
    const stretch = this.stretches[index]!;
    this.page = this.cache.get(slot)!.load(stretch.page);
    this.stretch = index;
    return stretch;
  }
}

function stretchOf(stretches: readonly Stretch[], rowid: Int): number {
  return bisect(0, stretches.length, (index) => stretches[index]!.last < rowid);
}
