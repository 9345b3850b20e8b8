import type { ColumnWriter } from "../../model/column-writer.js";
import { type Int, toInt } from "../../model/int.js";
import type { TextPool } from "../../model/text-pool.js";
import { isDigit } from "../byte-cursor.js";
import { CLOSE_ARRAY, type JsonScanner, OPEN_ARRAY, QUOTE } from "../json/scanner.js";
import { asInt } from "../json/values.js";

/** Counts the events scanned. A field holds a value only if it was read in the current one, so none needs clearing. */
export interface Turn {
  current: number;
}

const POINT = 0x2e;
const DECIMAL = /^\s*"?(-?)(\d{1,30})(?:\.(\d{1,30}))?(?:e([+-]?\d{1,2}))?"?$/i;

function continuesNumber(byte: number): boolean {
  return byte === POINT || (byte | 0x20) === 0x65 || isDigit(byte);
}

/** The number at the cursor, bare or in quotes, times 10^`shift` and rounded. It never passes through a double. */
function scaledDecimal(scanner: JsonScanner, shift: number): Int | undefined {
  const start = scanner.pos;
  scanner.skip();
  const match = DECIMAL.exec(scanner.bytes.toString("latin1", start, Math.min(scanner.pos, start + 100)));
  if (!match) return undefined;
  const [, sign, whole, fraction = "", exponent = "0"] = match;
  const power = shift + Number(exponent) - fraction.length;
  const [digits, scale] = [BigInt(whole + fraction), 10n ** BigInt(Math.abs(power))];
  const size = power >= 0 ? digits * scale : (digits + scale / 2n) / scale;
  return size < 2n ** 64n ? toInt(sign ? -size : size) : undefined;
}

/** The value that one key has in the event last scanned. A value of the wrong type counts as absent. */
export class Field {
  private readAt = -1;
  /** Kept apart from `big`, so that the engine stores it in place and allocates nothing. */
  private small = 0.5;
  private big: bigint | undefined = undefined;
  /** Where a text lies in the window. */
  private from = 0;
  private to = 0;
  private unescaped: string | undefined = undefined;
  readonly sizes = [0, 0, 0];

  constructor(private readonly turn: Turn) {}

  get isPresent(): boolean {
    return this.readAt === this.turn.current;
  }

  int(): Int | undefined {
    return this.isPresent ? (this.big ?? this.small) : undefined;
  }

  text({ bytes }: JsonScanner): string | undefined {
    return this.isPresent ? (this.unescaped ?? bytes.toString("utf8", this.from, this.to)) : undefined;
  }

  /** The text's code in a pool, which spares decoding it again. It must be present. */
  codeIn(pool: TextPool, { view }: JsonScanner): number {
    return this.unescaped === undefined
      ? pool.codeOfBytes(view, this.from, this.to)
      : pool.codeOf(this.unescaped);
  }

  /** The text's only byte, or 0. */
  letter({ bytes }: JsonScanner): number {
    if (!this.isPresent) return 0;
    if (this.unescaped?.length === 1) return this.unescaped.charCodeAt(0);
    return this.to - this.from === 1 ? bytes[this.from]! : 0;
  }

  writeInt(writer: ColumnWriter): void {
    if (!this.isPresent) return;
    if (this.big === undefined) writer.setSmall(this.small);
    else writer.setInt(this.big);
  }

  writeText(writer: ColumnWriter, scanner: JsonScanner): void {
    if (this.isPresent) writer.setSmall(this.codeIn(writer.pool, scanner));
  }

  /** Writes the sum of two numbers that are present. */
  writeSum(other: Field, writer: ColumnWriter): void {
    const sum = this.small + other.small;
    if (this.big === undefined && other.big === undefined && Math.abs(sum) <= Number.MAX_SAFE_INTEGER)
      writer.setSmall(sum);
    else writer.setInt(toInt(BigInt(this.int()!) + BigInt(other.int()!)));
  }

  /** rocprof v1 puts its numbers in quotes. */
  readInteger(scanner: JsonScanner): void {
    const { bytes, pos: start } = scanner;
    const isQuoted = bytes[start] === QUOTE;
    const first = isQuoted ? ++scanner.pos : start;
    const value = scanner.digits(0);
    const next = bytes[scanner.pos]!;
    const isEnded = isQuoted ? next === QUOTE : !continuesNumber(next);
    if (isEnded && scanner.pos > first && value <= Number.MAX_SAFE_INTEGER) {
      if (isQuoted) scanner.pos++;
      this.keepSmall(value);
    } else {
      scanner.pos = start;
      this.keep(scaledDecimal(scanner, 0));
    }
  }

  /** Keeps them as nanoseconds. A double has too few digits for that. */
  readMicroseconds(scanner: JsonScanner): void {
    const { bytes, pos: start } = scanner;
    const whole = scanner.digits(0);
    let { pos } = scanner;
    let fraction = 0;
    if (pos > start && bytes[pos] === POINT && isDigit(bytes[pos + 1]!)) {
      pos++;
      for (let place = 0; place < 3; place++)
        fraction = fraction * 10 + (isDigit(bytes[pos]!) ? bytes[pos++]! - 0x30 : 0);
    }
    if (pos === start || continuesNumber(bytes[pos]!) || whole > Number.MAX_SAFE_INTEGER) {
      scanner.pos = start;
      this.keep(scaledDecimal(scanner, 3));
      return;
    }
    scanner.pos = pos;
    const value = whole * 1000 + fraction;
    if (value <= Number.MAX_SAFE_INTEGER) this.keepSmall(value);
    else this.keep(BigInt(whole) * 1000n + BigInt(fraction));
  }

  readText(scanner: JsonScanner): void {
    if (scanner.peek() !== QUOTE) {
      scanner.skip();
      return;
    }
    this.from = scanner.passString();
    this.to = scanner.pos - 1;
    this.unescaped = scanner.escaped
      ? JSON.parse(scanner.bytes.toString("utf8", this.from - 1, scanner.pos))
      : undefined;
    this.readAt = this.turn.current;
  }

  /** `[x, y, z]`, into `sizes`. */
  readSizes(scanner: JsonScanner): void {
    if (scanner.peek() !== OPEN_ARRAY) {
      scanner.skip();
      return;
    }
    let axes = 0;
    let isValid = true;
    for (let more = scanner.open(OPEN_ARRAY); more; more = scanner.more(CLOSE_ARRAY), axes++) {
      const size = asInt(scanner.value());
      if (typeof size === "number" && axes < 3) this.sizes[axes] = size;
      else isValid = false;
    }
    if (isValid && axes === 3) this.readAt = this.turn.current;
  }

  private keepSmall(value: number): void {
    this.small = value;
    this.big = undefined;
    this.readAt = this.turn.current;
  }

  private keep(value: Int | undefined): void {
    if (value === undefined) return;
    this.keepSmall(Number(value));
    if (typeof value === "bigint") this.big = value;
  }
}

/** Passes a value that nobody wants. Most are small whole numbers. */
export function skipValue(scanner: JsonScanner): void {
  const { bytes, pos: start } = scanner;
  let pos = start;
  while (isDigit(bytes[pos]!)) pos++;
  if (pos > start && !continuesNumber(bytes[pos]!)) scanner.pos = pos;
  else scanner.skip();
}
