import { sameStretch } from "../../../model/bytes.js";
import { type Int, toInt } from "../../../model/int.js";
import { MAX_ITEM_BYTES } from "../../../support/limits.js";
import { DamagedFile } from "../../reader.js";
import { type DeclaredColumn, ROWID, type SqlValue } from "./declaration.js";
import { Page, type PageFile } from "./page-file.js";

/** A field's type is 0 for NULL and 1 to 9 for numbers. From this one on, even types are blobs and odd ones text. */
export const FIRST_SIZED_TYPE = 12;

/** By type. 10 and 11 are never stored, so their size is one that no record has room for. */
const FIELD_BYTES = Int32Array.of(0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 2 ** 30, 2 ** 30);

/** Text in the form in which a cell compares it. */
export class KnownText {
  readonly view: DataView;
  readonly length: number;

  constructor(readonly text: string) {
    this.view = new DataView(new TextEncoder().encode(text).buffer);
    this.length = this.view.byteLength;
  }
}

/** Decodes one cell of a B-tree's page after another: a row id, a record, or both. */
export class Cell {
  rowid: Int = 0;
  /** Where the cell ends in its page. */
  end = 0;
  /** The bytes of the record that did not fit in the page, and follow in a chain of other pages. */
  overflowBytes = 0;
  fields = 0;
  readonly types: Int32Array;
  private readonly offsets: Int32Array;
  private readonly maxTableBytes: number;
  private readonly maxIndexBytes: number;
  private page: Page;
  /** The page or, once `gather` has run, the whole record. */
  private bytes: Buffer;
  private view: DataView;
  private position = 0;
  private recordStart = 0;
  private recordBytes = 0;
  /** Where what `bytes` holds of the record ends. */
  private localEnd = 0;
  private readonly overflow: Page;

  /** Of a record, only the first `width` fields can be asked for. */
  constructor(
    private readonly file: PageFile,
    private readonly width: number,
  ) {
    this.types = new Int32Array(width);
    this.offsets = new Int32Array(width);
    this.maxTableBytes = file.usableBytes - 35;
    this.maxIndexBytes = Math.floor(((file.usableBytes - 12) * 64) / 255) - 23;
    this.page = this.overflow = new Page(file);
    this.bytes = this.page.bytes;
    this.view = this.page.view;
  }

  /** Reads all but the record. */
  open(page: Page, start: number): void {
    if (this.bytes !== page.bytes) {
      this.page = page;
      this.bytes = page.bytes;
      this.view = page.view;
    }
    this.position = page.isLeaf ? start : start + 4;
    const size = page.isLeaf || !page.hasRowids ? this.varint() : 0;
    if (page.hasRowids) this.rowid = this.signedVarint();
    const most = page.hasRowids ? this.maxTableBytes : this.maxIndexBytes;
    const local = size <= most ? size : this.localBytes(size, most);
    this.recordStart = this.position;
    this.recordBytes = size;
    this.overflowBytes = size - local;
    this.localEnd = this.position + local;
    this.end = Math.max(start + 4, local < size ? this.localEnd + 4 : this.localEnd);
  }

  get firstOverflowPage(): number {
    return this.page.view.getUint32(this.end - 4);
  }

  /** Finds the record's fields. False if they do not add up to its length. */
  split(): boolean {
    const headerBytes = this.varint();
    if (headerBytes > this.recordBytes) return false;
    if (this.recordStart + headerBytes > this.localEnd) this.gather();
    const { bytes, types, offsets, width } = this;
    const headerEnd = this.recordStart + headerBytes;
    let offset = headerBytes;
    let fields = 0;
    let at = this.position;
    for (; at < headerEnd; fields++) {
      let type = bytes[at++]!;
      if (type >= 0x80) {
        this.position = at - 1;
        type = Math.min(this.varint(), 2 ** 31 - 1);
        at = this.position;
      }
      if (fields < width) {
        types[fields] = type;
        offsets[fields] = offset;
      }
      offset += sizeOf(type);
    }
    this.fields = fields;
    return at === headerEnd && offset === this.recordBytes;
  }

  value({ field, fallback }: DeclaredColumn): SqlValue {
    if (field === ROWID) return this.rowid;
    if (field >= this.fields) return fallback;
    const type = this.types[field]!;
    const at = this.reach(field, type);
    const { view } = this;
    switch (type) {
      case 0:
        return null;
      case 1:
        return view.getInt8(at);
      case 2:
        return view.getInt16(at);
      case 3:
        return (view.getInt8(at) << 16) | view.getUint16(at + 1);
      case 4:
        return view.getInt32(at);
      case 5:
        return view.getInt16(at) * 2 ** 32 + view.getUint32(at + 2);
      case 6: {
        const value = view.getInt32(at) * 2 ** 32 + view.getUint32(at + 4);
        return Number.isSafeInteger(value) ? value : view.getBigInt64(at);
      }
      case 7:
        return Number.isNaN(view.getFloat64(at)) ? null : view.getFloat64(at);
      case 8:
        return 0;
      case 9:
        return 1;
      default: {
        const end = at + sizeOf(type);
        return type & 1 ? this.bytes.toString("utf8", at, end) : new Uint8Array(this.bytes.subarray(at, end));
      }
    }
  }

  isNull({ field, fallback }: DeclaredColumn): boolean {
    return field !== ROWID && (field < this.fields ? this.types[field] === 0 : fallback === null);
  }

  /** Whether a column has this text, which is much quicker to tell than to decode it. */
  holds({ field, fallback }: DeclaredColumn, { text, view, length }: KnownText): boolean {
    if (field === ROWID || field >= this.fields) return fallback === text;
    const type = this.types[field]!;
    if (type !== FIRST_SIZED_TYPE + 1 + 2 * length) return false;
    const at = this.reach(field, type);
    return sameStretch(this.view, at, view, 0, length);
  }

  /** Where a field starts in `bytes`, which holds all of it afterwards. */
  private reach(field: number, type: number): number {
    const offset = this.offsets[field]!;
    if (this.overflowBytes > 0 && this.recordStart + offset + sizeOf(type) > this.localEnd) this.gather();
    return this.recordStart + offset;
  }

  private gather(): void {
    const { file, overflow, recordBytes } = this;
    if (recordBytes > MAX_ITEM_BYTES) {
      const { place } = file.damage(this.page.number, "", this.recordStart);
      throw new DamagedFile(`refused: one row is longer than ${MAX_ITEM_BYTES / 2 ** 20} MiB`, place);
    }
    const whole = Buffer.allocUnsafe(recordBytes);
    let filled = this.bytes.copy(whole, 0, this.recordStart, this.localEnd);
    for (let next = this.firstOverflowPage; filled < recordBytes; next = overflow.view.getUint32(0))
      filled += overflow.load(next).bytes.copy(whole, filled, 4, file.usableBytes);
    this.bytes = whole;
    this.view = new DataView(whole.buffer, whole.byteOffset, recordBytes);
    this.position -= this.recordStart;
    this.recordStart = 0;
    this.localEnd = recordBytes;
  }

  /** As much as lets the last overflow page be full, if that fits. */
  private localBytes(size: number, most: number): number {
    const { usableBytes } = this.file;
    const least = Math.floor(((usableBytes - 12) * 32) / 255) - 23;
    const local = least + ((size - least) % (usableBytes - 4));
    return local <= most ? local : least;
  }

  /** Seven bits a byte, and all eight of a ninth. Rounded beyond 2^53. */
  private varint(): number {
    const { bytes } = this;
    let at = this.position;
    let value = 0;
    for (const last = at + 8; at < last; ) {
      const byte = bytes[at++]!;
      value = value * 128 + (byte & 0x7f);
      if (byte < 0x80) {
        this.position = at;
        return value;
      }
    }
    this.position = at + 1;
    return value * 256 + bytes[at]!;
  }

  private signedVarint(): Int {
    const start = this.position;
    const rounded = this.varint();
    if (rounded <= Number.MAX_SAFE_INTEGER) return rounded;
    let value = 0n;
    for (let at = start; at < this.position; at++) {
      const byte = BigInt(this.bytes[at]!);
      value = at - start === 8 ? (value << 8n) | byte : (value << 7n) | (byte & 0x7fn);
    }
    return toInt(BigInt.asIntN(64, value));
  }
}

function sizeOf(type: number): number {
  return type < FIRST_SIZED_TYPE ? FIELD_BYTES[type]! : (type - FIRST_SIZED_TYPE) >> 1;
}
