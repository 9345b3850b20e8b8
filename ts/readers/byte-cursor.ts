import { type Int, toInt } from "../model/int.js";
import type { ByteWindow } from "./byte-window.js";

const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** Longer than any 64-bit integer or printed double, and short enough to convert at once. */
const MAX_NUMBER_BYTES = 400;

export function isDigit(byte: number): boolean {
  return byte >= 0x30 && byte <= 0x39;
}

/** Reads numbers and strings from text as bytes. These are the hot loops of the JSON and CSV readers. */
export class ByteCursor {
  pos = 0;
  bytes: Buffer;
  view: DataView;

  constructor(readonly window: ByteWindow) {
    this.bytes = window.bytes;
    this.view = window.view;
  }

  /** Moves the window on, so that it starts at `from`, and the cursor with it. */
  async slide(from: number): Promise<void> {
    await this.window.slide(from);
    this.bytes = this.window.bytes;
    this.view = this.window.view;
    this.pos = 0;
  }

  /** Adds the digits at the cursor to `value`. The result is exact if it is a safe integer. */
  digits(value: number): number {
    const { bytes, view } = this;
    let pos = this.pos;
    let result = value;
    // Four digits at a time: timestamps are most of a profile's bytes.
    for (let word = view.getInt32(pos, true); ; word = view.getInt32(pos, true)) {
      const digits = word ^ 0x30303030;
      if (((digits | (digits + 0x06060606)) & 0xf0f0f0f0) !== 0) break;
      const pairs = (digits * 10 + (digits >>> 8)) & 0x00ff00ff;
      result = result * 10000 + ((pairs & 0xff) * 100 + (pairs >>> 16));
      pos += 4;
    }
    for (let byte = bytes[pos]!; isDigit(byte); byte = bytes[++pos]!) result = result * 10 + (byte - 0x30);
    this.pos = pos;
    return result;
  }

  /** Undefined, with the cursor unmoved, if no integer starts there. */
  integer(): Int | undefined {
    const start = this.pos;
    const first = this.bytes[start] === 0x2d ? start + 1 : start;
    this.pos = first;
    const value = this.digits(0);
    if (this.pos === first || this.pos - start > MAX_NUMBER_BYTES) {
      this.pos = start;
      return undefined;
    }
    if (value > Number.MAX_SAFE_INTEGER) return toInt(BigInt(this.bytes.toString("latin1", start, this.pos)));
    return first === start ? value : 0 - value;
  }

  /** Undefined, with the cursor unmoved, if no finite decimal number starts there. */
  decimal(): number | undefined {
    const { bytes } = this;
    const start = this.pos;
    const first = bytes[start] === 0x2d ? start + 1 : start;
    if (!isDigit(bytes[first]!)) return undefined;
    this.pos = first;
    let mantissa = this.digits(0);
    let scale = 0;
    if (bytes[this.pos] === 0x2e && isDigit(bytes[this.pos + 1]!)) {
      const fraction = ++this.pos;
      mantissa = this.digits(mantissa);
      scale = this.pos - fraction;
    }
    if ((bytes[this.pos]! | 0x20) === 0x65) {
      const sign = bytes[this.pos + 1]!;
      const exponent = this.pos + (sign === 0x2b || sign === 0x2d ? 2 : 1);
      if (isDigit(bytes[exponent]!)) {
        this.pos = exponent;
        scale += sign === 0x2d ? this.digits(0) : -this.digits(0);
      }
    }
    // Dividing one exact double by another rounds as a full conversion would.
    const divisor = scale >= 0 && scale < POWERS_OF_TEN.length ? POWERS_OF_TEN[scale]! : 0;
    if (divisor === 0 || mantissa > Number.MAX_SAFE_INTEGER) {
      return Number(bytes.toString("latin1", start, this.pos));
    }
    return first === start ? mantissa / divisor : -mantissa / divisor;
  }

  /** The index of the first quote, backslash or control character at or after `from`. */
  findSpecial(from: number): number {
    const { bytes, view } = this;
    let pos = from;
    for (; ; pos += 4) {
      const word = view.getInt32(pos, true);
      const quotes = word ^ 0x22222222;
      const backslashes = word ^ 0x5c5c5c5c;
      const below = ((quotes - 0x01010101) | (backslashes - 0x01010101) | (word - 0x20202020)) & ~word;
      if ((below & 0x80808080) !== 0) break;
    }
    for (let byte = bytes[pos]!; byte >= 0x20 && byte !== 0x22 && byte !== 0x5c; ) byte = bytes[++pos]!;
    return pos;
  }
}
