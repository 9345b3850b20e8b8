import type { Int } from "../../model/int.js";
import { MAX_JSON_VALUES, MAX_NESTING } from "../../support/limits.js";
import { ByteCursor, isDigit } from "../byte-cursor.js";
import { DamagedFile, tooMany } from "../reader.js";

/** Integers are exact; the writer prints non-finite numbers bare, so those are numbers too. */
export type JsonValue = null | boolean | Int | string | JsonValue[] | JsonObject;
export type JsonObject = { [key: string]: JsonValue | undefined };

/** Thrown where a value runs past the window. It is scanned again from its start once more is read. */
export const OUT_OF_BYTES = Symbol("out of bytes");

export const QUOTE = 0x22;
export const COMMA = 0x2c;
const COLON = 0x3a;
export const OPEN_ARRAY = 0x5b;
export const CLOSE_ARRAY = 0x5d;
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;

const WORDS: readonly [string, JsonValue][] = [
  ["null", null],
  ["true", true],
  ["false", false],
  ["NaN", Number.NaN],
  ["Infinity", Number.POSITIVE_INFINITY],
  ["-Infinity", Number.NEGATIVE_INFINITY],
];

export function isObject(value: JsonValue | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** JSON's grammar, over the bytes in the window. */
export class JsonScanner extends ByteCursor {
  /** Whether the string last passed held an escape. */
  escaped = false;
  /** How many values the one that is being built has in it so far. */
  private held = 0;

  fail(expected: string): never {
    if (this.pos >= this.window.end) throw OUT_OF_BYTES;
    const byte = this.bytes[this.pos]!;
    const found =
      byte > 0x20 && byte < 0x7f ? `\`${String.fromCharCode(byte)}\`` : `byte 0x${byte.toString(16)}`;
    throw new DamagedFile(`malformed JSON: expected ${expected}, found ${found}`, {
      offset: this.window.base + this.pos,
    });
  }

  /** The next byte that is not white space. The cursor stays on it. */
  peek(): number {
    const { bytes } = this;
    let byte = bytes[this.pos]!;
    while (byte <= 0x20 && (byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09)) {
      byte = bytes[++this.pos]!;
    }
    return byte;
  }

  expect(byte: number): void {
    if (this.peek() !== byte) this.fail(`\`${String.fromCharCode(byte)}\``);
    this.pos++;
  }

  /** Passes the opening bracket, and says whether anything is inside. If not, passes the closing one too. */
  open(bracket: number): boolean {
    this.expect(bracket);
    const next = this.peek();
    if (this.pos >= this.window.end) throw OUT_OF_BYTES;
    if (next !== bracket + 2) return true;
    this.pos++;
    return false;
  }

  /** Passes `[]`, and says whether it stood at the cursor. */
  passEmptyArray(): boolean {
    const isEmpty = this.bytes[this.pos] === OPEN_ARRAY && this.bytes[this.pos + 1] === CLOSE_ARRAY;
    if (isEmpty) this.pos += 2;
    return isEmpty;
  }

  /** After an item: passes a comma and returns true, or passes the closing bracket. */
  more(closing: number): boolean {
    const byte = this.peek();
    if (byte !== COMMA && byte !== closing) this.fail(`\`,\` or \`${String.fromCharCode(closing)}\``);
    this.pos++;
    return byte === COMMA;
  }

  /** Passes a string, and returns where its text starts. It ends one byte before the cursor. */
  passString(): number {
    this.expect(QUOTE);
    const { bytes } = this;
    const start = this.pos;
    this.escaped = false;
    for (
      this.pos = this.findSpecial(start);
      bytes[this.pos] !== QUOTE;
      this.pos = this.findSpecial(this.pos)
    ) {
      if (bytes[this.pos] !== 0x5c) this.fail("the rest of a string");
      this.escaped = true;
      this.passEscape();
    }
    this.pos++;
    return start;
  }

  string(): string {
    const start = this.passString();
    if (this.escaped) return JSON.parse(this.bytes.toString("utf8", start - 1, this.pos));
    return this.bytes.toString("utf8", start, this.pos - 1);
  }

  key(): string {
    const key = this.string();
    this.expect(COLON);
    return key;
  }

  /** A number, `null`, `true` or `false`. */
  scalar(): JsonValue {
    this.peek();
    const start = this.pos;
    let value: Int | undefined = this.integer();
    const next = this.bytes[this.pos]!;
    if (next === 0x2e || (next | 0x20) === 0x65 || value === undefined) {
      this.pos = start;
      value = this.decimal();
    }
    if (value === undefined) return this.word();
    // A cut can fall anywhere in a number, also right after its point or its `e`.
    if (this.pos + 2 >= this.window.end && /^(\.|e[+-]?)?$/i.test(this.rest(3))) throw OUT_OF_BYTES;
    return value;
  }

  /** The members with an `unwanted` key, at any depth, are checked and left out. */
  value(depth = 0, unwanted?: readonly string[]): JsonValue {
    if (depth === 0) this.held = 0;
    else if (++this.held > MAX_JSON_VALUES)
      throw tooMany(MAX_JSON_VALUES, "values in one JSON record", { offset: this.window.base + this.pos });
    const byte = this.peek();
    if (byte === QUOTE) return this.string();
    if (byte !== OPEN_ARRAY && byte !== OPEN_OBJECT) return this.scalar();
    this.limitNesting(depth);
    if (byte === OPEN_ARRAY) {
      const items: JsonValue[] = [];
      for (let more = this.open(byte); more; more = this.more(CLOSE_ARRAY))
        items.push(this.value(depth + 1, unwanted));
      return items;
    }
    const members: JsonObject = Object.create(null);
    for (let more = this.open(byte); more; more = this.more(CLOSE_OBJECT)) {
      const key = this.key();
      if (unwanted?.includes(key)) this.skip(depth + 1);
      else members[key] = this.value(depth + 1, unwanted);
    }
    return members;
  }

  /** The value at the cursor by way of `JSON.parse`, if it ends at the first `ending` in the window. Numbers are rounded. */
  quickValue(ending: string): JsonValue | undefined {
    // Too few bytes to pass the limit on values, even after the window has grown.
    const reach = Math.min(this.window.end, this.pos + MAX_JSON_VALUES);
    const at = this.bytes.subarray(0, reach).indexOf(ending, this.pos);
    if (at < 0) return undefined;
    try {
      const value = JSON.parse(this.bytes.toString("utf8", this.pos, at + ending.length));
      this.pos = at + ending.length;
      return value;
    } catch {
      return undefined;
    }
  }

  /** Passes a value, checking its syntax all the same. */
  skip(depth = 0): void {
    const byte = this.peek();
    if (byte === QUOTE) {
      this.passString();
    } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      this.limitNesting(depth);
      for (let more = this.open(byte); more; more = this.more(byte + 2)) {
        if (byte === OPEN_OBJECT) {
          this.passString();
          this.expect(COLON);
        }
        this.skip(depth + 1);
      }
    } else {
      this.scalar();
    }
  }

  limitNesting(depth: number): void {
    if (depth < MAX_NESTING) return;
    throw new DamagedFile(`refused: JSON nested more than ${MAX_NESTING} deep`, {
      offset: this.window.base + this.pos,
    });
  }

  private rest(limit: number): string {
    return this.bytes.toString("latin1", this.pos, Math.min(this.pos + limit, this.window.end));
  }

  private word(): JsonValue {
    const text = this.rest(10);
    for (const [word, value] of WORDS) {
      if (text.startsWith(word)) {
        this.pos += word.length;
        return value;
      }
      if (word.startsWith(text)) throw OUT_OF_BYTES;
    }
    return this.fail("a value");
  }

  private passEscape(): void {
    const letter = String.fromCharCode(this.bytes[++this.pos]!);
    if (!'"\\/bfnrtu'.includes(letter)) this.fail("an escape");
    this.pos++;
    for (let digits = letter === "u" ? 4 : 0; digits > 0; digits--, this.pos++) {
      const byte = this.bytes[this.pos]!;
      if (!isDigit(byte) && ((byte | 0x20) < 0x61 || (byte | 0x20) > 0x66)) this.fail("a hexadecimal digit");
    }
  }
}
