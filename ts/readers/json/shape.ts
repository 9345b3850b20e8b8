import type { ColumnWriter } from "../../model/column-writer.js";
import type { ColumnName } from "../../model/domains/index.js";
import type { TableBuilder } from "../../model/table-builder.js";
import { MAX_UNKNOWN_NAMES } from "../../support/limits.js";
import { PADDING } from "../byte-window.js";
import { CLOSE_OBJECT, COMMA, type JsonScanner, OPEN_OBJECT, QUOTE } from "./scanner.js";

/** Where each key of a record goes: to a column, to a nested layout, to a function, or (null) nowhere. */
export interface Layout {
  readonly [key: string]: ColumnName | Layout | ((scanner: JsonScanner) => void) | null;
}

const SKIP = 0;
const INT = 1;
const FLOAT = 2;
const TEXT = 3;
const OBJECT = 4;
const CUSTOM = 5;

class Field {
  action = SKIP;
  writer: ColumnWriter | undefined = undefined;
  shape: Shape | undefined = undefined;
  custom: ((scanner: JsonScanner) => void) | undefined = undefined;
  /** The field that followed this one last time. */
  next: Field | undefined = undefined;
  /** `"key":` as 32-bit words, the last overlapping the one before. Empty if it cannot be predicted. */
  readonly words: Int32Array;
  readonly length: number;

  constructor(key: string) {
    const bytes = Buffer.from(`${JSON.stringify(key)}:`);
    this.length = bytes.length;
    const words = bytes.length >= 4 && bytes.length < PADDING ? Math.ceil(bytes.length / 4) : 0;
    this.words = new Int32Array(words);
    for (let word = 0; word < words; word++)
      this.words[word] = bytes.readInt32LE(Math.min(word * 4, bytes.length - 4));
  }

  isAt(view: DataView, pos: number): boolean {
    const { words } = this;
    const last = words.length - 1;
    for (let word = 0; word < last; word++)
      if (view.getInt32(pos + word * 4, true) !== words[word]) return false;
    return last >= 0 && view.getInt32(pos + this.length - 4, true) === words[last];
  }
}

/**
 * Scans one kind of JSON object into a table's open row. Records repeat their keys in one order,
 * so it guesses each key from the one before and reads a key only when the guess fails.
 * A value of the wrong type leaves its cell missing.
 */
export class Shape {
  private readonly fields = new Map<string, Field>();
  private readonly opening = new Field("");
  private readonly overflow = new Field("");

  constructor(
    layout: Layout,
    builder: TableBuilder,
    private readonly onUnknown: (key: string) => void,
  ) {
    for (const [key, target] of Object.entries({ cereal_class_version: null, ...layout } as Layout)) {
      const field = new Field(key);
      this.fields.set(key, field);
      if (typeof target === "string") {
        field.writer = builder.writer(target);
        field.action = { int: INT, float: FLOAT, text: TEXT }[field.writer.type];
      } else if (typeof target === "function") {
        field.custom = target;
        field.action = CUSTOM;
      } else if (target) {
        field.shape = new Shape(target, builder, (inner) => onUnknown(`${key}.${inner}`));
        field.action = OBJECT;
      }
    }
  }

  scan(scanner: JsonScanner): void {
    if (scanner.peek() !== OPEN_OBJECT) {
      scanner.skip();
      return;
    }
    const { bytes, view } = scanner;
    if (bytes[scanner.pos + 1] === QUOTE) scanner.pos++;
    else if (!scanner.open(OPEN_OBJECT)) return;
    for (let previous = this.opening; ; ) {
      let field = previous.next;
      if (field?.isAt(view, scanner.pos)) scanner.pos += field.length;
      else field = previous.next = this.readKey(scanner, field);
      if (field.action === INT) scanInt(scanner, field.writer!);
      else if (field.action === OBJECT) field.shape!.scan(scanner);
      else scanOther(scanner, field);
      previous = field;
      const byte = bytes[scanner.pos];
      if (byte === COMMA || byte === CLOSE_OBJECT) scanner.pos++;
      if (byte === CLOSE_OBJECT || (byte !== COMMA && !scanner.more(CLOSE_OBJECT))) return;
    }
  }

  private readKey(scanner: JsonScanner, guess: Field | undefined): Field {
    scanner.peek();
    if (guess?.isAt(scanner.view, scanner.pos)) {
      scanner.pos += guess.length;
      return guess;
    }
    const key = scanner.key();
    let field = this.fields.get(key);
    if (field || this.fields.size > MAX_UNKNOWN_NAMES) return field ?? this.overflow;
    field = new Field(key);
    this.fields.set(key, field);
    this.onUnknown(key);
    return field;
  }
}

function scanInt(scanner: JsonScanner, writer: ColumnWriter): void {
  const start = scanner.pos;
  const value = scanner.digits(0);
  const next = scanner.bytes[scanner.pos];
  if ((next === COMMA || next === CLOSE_OBJECT) && scanner.pos > start && value <= Number.MAX_SAFE_INTEGER) {
    writer.setSmall(value);
    return;
  }
  scanner.pos = start;
  const other = scanner.value();
  writer.set(typeof other === "bigint" || Number.isSafeInteger(other) ? (other as number) : undefined);
}

function scanOther(scanner: JsonScanner, { action, writer, custom }: Field): void {
  if (action === CUSTOM) {
    custom!(scanner);
  } else if (action === FLOAT) {
    const value = scanner.value();
    writer!.set(typeof value === "number" || typeof value === "bigint" ? value : undefined);
  } else if (action === TEXT && scanner.peek() === QUOTE) {
    const start = scanner.passString();
    if (scanner.escaped) writer!.setText(JSON.parse(scanner.bytes.toString("utf8", start - 1, scanner.pos)));
    else writer!.setBytes(scanner.view, start, scanner.pos - 1);
  } else {
    scanner.skip();
  }
}

/** Each column that a layout fills, with the dotted path of its key. */
export function columnPaths(layout: Layout, prefix = ""): [ColumnName, string][] {
  return Object.entries(layout).flatMap(([key, target]): [ColumnName, string][] => {
    if (typeof target === "string") return [[target, prefix + key]];
    return target && typeof target === "object" ? columnPaths(target, `${prefix}${key}.`) : [];
  });
}
