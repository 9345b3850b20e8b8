import { sameStretch } from "./bytes.js";

/** The bytes of a pooled string. */
export interface Spelling {
  bytes: DataView;
  length: number;
  code: number;
}

/** Numbers different strings in order of first appearance. Known bytes are recognised without being decoded. */
export class TextPool {
  readonly values: string[] = [];
  /** Of the text last given to `codeOfBytes`, if its bytes were worth keeping. */
  lastSpelling: Spelling | undefined = undefined;
  private readonly codes = new Map<string, number>();
  /** A cache from the hash of raw bytes to their code; a collision only costs a decoding. */
  private cached: (Spelling | undefined)[] = [];

  codeOf(text: string): number {
    let code = this.codes.get(text);
    if (code === undefined) {
      code = this.values.push(text) - 1;
      this.codes.set(text, code);
    }
    return code;
  }

  codeOfBytes(view: DataView, start: number, end: number): number {
    const slots = this.values.length < FEW ? FEW_SLOTS : CACHE_SLOTS;
    if (this.cached.length !== slots) this.cached = new Array(slots).fill(undefined);
    const slot = hashBytes(view, start, end) & (slots - 1);
    const length = end - start;
    const entry = this.cached[slot];
    this.lastSpelling = entry;
    if (entry?.length === length && sameStretch(view, start, entry.bytes, 0, length)) return entry.code;
    const bytes = Buffer.from(view.buffer, view.byteOffset + start, length);
    const known = this.values.length;
    const code = this.codeOf(bytes.toString());
    // A first sighting is not cached: columns of unique strings would pay for a copy they never use.
    this.lastSpelling =
      code < known ? { bytes: new DataView(new Uint8Array(bytes).buffer), length, code } : undefined;
    if (this.lastSpelling) this.cached[slot] = this.lastSpelling;
    return code;
  }
}

const CACHE_SLOTS = 4096;
/** Most columns have a handful of values, and a small file has hundreds of columns. */
const FEW = 4;
const FEW_SLOTS = 64;

function hashBytes(view: DataView, start: number, end: number): number {
  let hash = end - start;
  let at = start;
  for (; at + 4 <= end; at += 4) hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(at, true), 0x9e3779b1);
  for (; at < end; at++) hash = Math.imul(hash ^ view.getUint8(at), 0x9e3779b1);
  return hash ^ (hash >>> 16);
}
