// This folder reads the format that https://www.sqlite.org/fileformat2.html describes.
import { fstatSync, readSync } from "node:fs";
import { DamagedFile } from "../../reader.js";
import { declaredBytes, HEADER_BYTES, INTERIOR_PAGE, LEAF_PAGE, pageSize } from "../header.js";
import { readLog, type WriteAheadLog } from "./write-ahead-log.js";

const INDEX_INTERIOR_PAGE = 2;
const INDEX_LEAF_PAGE = 10;
const MIN_USABLE_BYTES = 480;
/** Zeros after a page, so that the numbers at the start of a damaged cell can be read before it is judged. */
const PADDING = 32;

/** A database as numbered pages, with those of its write-ahead log in place of the older ones. */
export class PageFile {
  readonly pageBytes: number;
  /** Of each page. The rest is set aside for extensions. */
  readonly usableBytes: number;
  readonly pageCount: number;
  readonly header: Buffer;
  private readonly log: WriteAheadLog | undefined;

  constructor(
    private readonly descriptor: number,
    logDescriptor: number | undefined,
  ) {
    const header = Buffer.alloc(HEADER_BYTES);
    readSync(descriptor, header, 0, HEADER_BYTES, 0);
    const pageBytes = pageSize(header);
    if (pageBytes < 512 || (pageBytes & (pageBytes - 1)) !== 0) throw badHeader("page size", 16);
    this.pageBytes = pageBytes;
    this.log = logDescriptor === undefined ? undefined : readLog(logDescriptor, pageBytes);
    this.header = new Page(this).load(1).bytes;
    this.usableBytes = pageBytes - this.header[20]!;
    this.checkHeader();
    const stored = Math.ceil(fstatSync(descriptor).size / pageBytes);
    this.pageCount = declaredBytes(this.header) / pageBytes || (this.log?.pageCount ?? stored);
    // One page, where locks are taken, is never written.
    if (this.pageCount > stored + (this.log ? this.log.offsets.size + 1 : 0)) {
      const message = `truncated: the database and its log hold fewer than its ${this.pageCount} pages`;
      throw new DamagedFile(message, { offset: stored * pageBytes });
    }
  }

  read(page: number, into: Buffer): void {
    const logged = this.log?.offsets.get(page);
    const descriptor = logged === undefined ? this.descriptor : this.log!.descriptor;
    const length = readSync(descriptor, into, 0, this.pageBytes, logged ?? (page - 1) * this.pageBytes);
    if (length < this.pageBytes) throw this.damage(page, "is cut off");
  }

  /** `fault` completes "page 7 ...", and `at` is its place in that page. */
  damage(page: number, fault: string, at = 0): DamagedFile {
    return this.log?.offsets.has(page)
      ? new DamagedFile(`malformed database: page ${page}, in the write-ahead log, ${fault}`)
      : new DamagedFile(`malformed database: page ${page} ${fault}`, {
          offset: (page - 1) * this.pageBytes + at,
        });
  }

  private checkHeader(): void {
    const { header } = this;
    if (pageSize(header) !== this.pageBytes) throw badHeader("page size", 16);
    if (header[19]! > 2) throw badHeader("file format", 19);
    if (this.usableBytes < MIN_USABLE_BYTES) throw badHeader("reserved space", 20);
    if (header.toString("hex", 21, 24) !== "402020") throw badHeader("payload fractions", 21);
    if (header.readUInt32BE(44) > 4) throw badHeader("schema format", 44);
    if (header.readUInt32BE(56) > 1) throw badHeader("text encoding", 56);
  }
}

function badHeader(field: string, offset: number): DamagedFile {
  return new DamagedFile(`malformed database: its header has an unknown ${field}`, { offset });
}

/** Room for one page. The getters are for those of a table or an index, which are B-trees. */
export class Page {
  number = 0;
  readonly bytes: Buffer;
  readonly view: DataView;
  /** Where the page's own header starts. */
  start = 0;
  isLeaf = false;
  /** It is part of an ordinary table, whose rows are all in the leaves, in the order of their row ids. */
  hasRowids = false;

  constructor(private readonly file: PageFile) {
    this.bytes = Buffer.alloc(file.pageBytes + PADDING);
    this.view = new DataView(this.bytes.buffer);
  }

  load(number: number): this {
    if (number === this.number) return this;
    this.file.read(number, this.bytes);
    this.number = number;
    this.start = number === 1 ? HEADER_BYTES : 0;
    const type = this.bytes[this.start];
    this.isLeaf = type === LEAF_PAGE || type === INDEX_LEAF_PAGE;
    this.hasRowids = type === LEAF_PAGE || type === INTERIOR_PAGE;
    return this;
  }

  get isOfTree(): boolean {
    return this.isLeaf || this.hasRowids || this.bytes[this.start] === INDEX_INTERIOR_PAGE;
  }

  get cells(): number {
    return this.view.getUint16(this.start + 3);
  }

  /** Where the pointer to a cell stands. */
  pointerOf(cell: number): number {
    return this.start + (this.isLeaf ? 8 : 12) + 2 * cell;
  }

  startOf(cell: number): number {
    return this.view.getUint16(this.pointerOf(cell));
  }

  /** The page below an interior one that comes before a cell or, for the number of cells, after them all. */
  childAt(cell: number): number {
    return this.view.getUint32(cell < this.cells ? this.startOf(cell) : this.start + 8);
  }
}
