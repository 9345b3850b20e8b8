import { type Int, toInt } from "../../model/int.js";

export const VARINT = 0;
export const FIXED64 = 1;
export const BYTES = 2;
const FIXED32 = 5;

export function tag(field: number, wireType: number): number {
  return field * 8 + wireType;
}

export class MalformedPacket extends Error {}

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

  private longVarint(): number {
    const { bytes } = this;
    let pos = this.pos;
    let low = 0;
    let high = 0;
    let byte = 0x80;
    for (let shift = 0; shift < 35 && byte >= 0x80; shift += 7) {
      byte = bytes[pos++]!;
      low |= (byte & 0x7f) << shift;
      if (shift === 28) high = (byte & 0x7f) >> 4;
    }
    for (let shift = 3; byte >= 0x80; shift += 7) {
      if (shift > 31) throw new MalformedPacket("a varint is longer than 10 bytes");
      byte = bytes[pos++]!;
      high |= (byte & 0x7f) << shift;
    }
    this.pos = pos;
    this.low = low;
    this.high = high;
    return low;
  }
}
