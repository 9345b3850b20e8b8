import { type Int, toInt } from "../../model/int.js";

export const VARINT = 0;
export const FIXED64 = 1;
export const BYTES = 2;
const FIXED32 = 5;

export function tag(field: number, wireType: number): number {
  return field * 8 + wireType;
}

export class MalformedPacket extends Error {}

/** The decoder adds the packet's place, as it does to a `MalformedPacket`. */
export class PastLimit extends Error {
  constructor(
    readonly limit: number,
    what: string,
  ) {
    super(what);
  }
}

/** Reads protobuf's wire format. After a varint or a fixed64, its halves are in `low` and `high`. */
export class ProtoCursor {
  pos = 0;
  low = 0;
  high = 0;

  constructor(
    public bytes: Buffer,
    public view: DataView,
  ) {}

  /** Reads a varint and returns its low 32 bits, signed: enough for a tag, a length or an enum. */
  varint(): number {
    const byte = this.bytes[this.pos]!;
    if (byte >= 0x80) return this.longVarint();
    this.pos++;
    this.low = byte;
    this.high = 0;
    return byte;
  }

  /** Reads a field's key: as `varint`, but quicker, as it leaves `low` and `high` alone where it can. */
  key(): number {
    const { bytes, pos } = this;
    const byte = bytes[pos]!;
    const next = byte < 0x80 ? 0 : bytes[pos + 1]!;
    if (next >= 0x80) return this.longVarint();
    this.pos = pos + 1 + (byte >> 7);
    return (byte & 0x7f) | (next << 7);
  }

  fixed64(): void {
    this.low = this.view.getInt32(this.pos, true);
    this.high = this.view.getInt32(this.pos + 4, true);
    this.pos += 8;
  }

  double(): number {
    this.pos += 8;
    return this.view.getFloat64(this.pos - 8, true);
  }

  /** The last varint or fixed64, exactly. */
  unsigned(): Int {
    const { low, high } = this;
    if (high >>> 21 === 0) return high * 2 ** 32 + (low >>> 0);
    return (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);
  }

  signed(): Int {
    return this.high >= 0 ? this.unsigned() : toInt(BigInt.asIntN(64, BigInt(this.unsigned())));
  }

  /** Reads a length, and returns where that field ends. `limit` is the end of the message around it. */
  fieldEnd(limit: number): number {
    const length = this.varint();
    if (length < 0 || this.high !== 0 || this.pos + length > limit)
      throw new MalformedPacket("a field overruns its message");
    return this.pos + length;
  }

  text(limit: number): string {
    const end = this.fieldEnd(limit);
    const text = this.bytes.toString("utf8", this.pos, end);
    this.pos = end;
    return text;
  }

  skip(key: number, limit: number): void {
    const wireType = key & 7;
    if (key >>> 3 === 0) throw new MalformedPacket("a field has the number 0");
    if (wireType === VARINT) this.varint();
    else if (wireType === BYTES) this.pos = this.fieldEnd(limit);
    else if (wireType === FIXED64) this.pos += 8;
    else if (wireType === FIXED32) this.pos += 4;
    else throw new MalformedPacket(`a field has the unknown wire type ${wireType}`);
  }

  /** Call after the fields of a message. */
  close(end: number): void {
    if (this.pos !== end) throw new MalformedPacket("a field overruns its message");
  }

  /** Walks the message at the cursor, off the hot path. `visit` says whether it consumed the field. */
  message(limit: number, visit: (key: number, end: number) => boolean): void {
    const end = this.fieldEnd(limit);
    while (this.pos < end) {
      const key = this.varint();
      if (!visit(key, end)) this.skip(key, end);
    }
    this.close(end);
  }

  /** The integer and text fields of a flat message, by number. Only those named in `texts` are read as text. */
  flatMessage(limit: number, texts: readonly number[] = []): (Int | string | undefined)[] {
    const fields: (Int | string | undefined)[] = [];
    this.message(limit, (key, end) => {
      const field = key >>> 3;
      if (field > 63 || !((key & 7) === VARINT || ((key & 7) === BYTES && texts.includes(field))))
        return false;
      if ((key & 7) === VARINT) this.varint();
      fields[field] = (key & 7) === VARINT ? this.unsigned() : this.text(end);
      return true;
    });
    return fields;
  }

  /** Four bytes at a time: lengths are padded to four, and timestamps take seven or eight. */
  private longVarint(): number {
    const { view, pos } = this;
    const first = view.getInt32(pos, true);
    const firstLength = lengthIn(first);
    let low = payloadOf(first, firstLength);
    let high = 0;
    let length = firstLength;
    if (firstLength > 4) {
      const second = view.getInt32(pos + 4, true);
      const middle = payloadOf(second, lengthIn(second));
      low |= middle << 28;
      high = middle >>> 4;
      length = 4 + lengthIn(second);
      if (length > 8) {
        const third = view.getInt32(pos + 8, true);
        high |= payloadOf(third, lengthIn(third)) << 24;
        length = 8 + lengthIn(third);
        if (length > 10) throw new MalformedPacket("a varint is longer than 10 bytes");
      }
    }
    this.pos = pos + length;
    this.low = low;
    this.high = high;
    return low;
  }
}

/** The value of a varint that takes exactly these bytes, at most 8, and is a safe integer. Else -1. */
export function safeVarintAt(view: DataView, pos: number, length: number): number {
  const first = view.getInt32(pos, true);
  if (length <= 4) return lengthIn(first) === length ? payloadOf(first, length) : -1;
  const second = view.getInt32(pos + 4, true);
  if (length > 8 || lengthIn(first) !== 5 || lengthIn(second) !== length - 4) return -1;
  const high = payloadOf(second, length - 4);
  return high < 2 ** 25 ? high * 2 ** 28 + payloadOf(first, 4) : -1;
}

/** How many bytes of a little-endian word a varint takes: 5 if it goes on beyond. */
function lengthIn(word: number): number {
  const stops = ~word & 0x80808080;
  return stops === 0 ? 5 : (32 - Math.clz32(stops & -stops)) >> 3;
}

/** The 7-bit groups of the first bytes of a word, joined. */
function payloadOf(word: number, length: number): number {
  const joined =
    (word & 0x7f) | ((word >> 1) & 0x3f80) | ((word >> 2) & 0x1fc000) | ((word >> 3) & 0xfe00000);
  return length > 3 ? joined : joined & ((1 << (7 * length)) - 1);
}
