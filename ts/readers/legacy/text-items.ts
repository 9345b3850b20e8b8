import { type ColumnName, columnType } from "../../model/domains/index.js";
import type { Cells } from "../../model/table-builder.js";
import { MAX_UNKNOWN_NAMES } from "../../support/limits.js";
import { quote } from "../../support/wording.js";
import { whyNotInteger } from "../csv/cells.js";
import { columnOf, parseField } from "./fields.js";

/** A record's line as it was written: `Key(value), Key(value), ...`. */
export interface Items {
  cells: Cells;
  /** The items that are no field, with their values unparsed. */
  counters: [name: string, text: string][];
  /** Why the line could not be read to its end. */
  fault?: string;
}

const NUMBERED = /(?:dispatch|Record) ?\[(\w*)\]/y;
const KEY = /[\s,]*([A-Za-z][\w-]{0,200}(?: ID| Name| Message)?(?:\[\d+\])*) ?\(/y;

/** Names are not escaped, so each ends at the parenthesis before the item that is due next. */
const END_OF_QUOTED = /"\)(?= ?, ?[\w[\]-]{1,200} ?\([^"]|,?$)/g;
const END_OF_BARE = /\)(?=, Start_Timestamp\(\d|,?$)/g;

/** v1's `time(...)` has four values. */
const TIMES: readonly ColumnName[] = ["dispatch_time", "start", "end", "complete_time"];

/** Every line repeats the same few keys. */
const knownKeys = new Map<string, ColumnName | null | undefined>();

function columnFor(key: string): ColumnName | null | undefined {
  if (knownKeys.has(key)) return knownKeys.get(key);
  const column = columnOf(key);
  if (knownKeys.size < MAX_UNKNOWN_NAMES) knownKeys.set(key, column);
  return column;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The value that begins at `start`, and the index after its closing parenthesis. */
function valueAt(text: string, start: number, isName: boolean): [string, number] | undefined {
  if (!isName) {
    const close = text.indexOf(")", start);
    return close < 0 ? undefined : [text.slice(start, close).trim(), close + 1];
  }
  const quoted = text[start] === '"' && matchAt(END_OF_QUOTED, text, start + 1);
  if (quoted) return [text.slice(start + 1, quoted.index), quoted.index + 2];
  const bare = matchAt(END_OF_BARE, text, start);
  return bare ? [text.slice(start, bare.index), bare.index + 1] : undefined;
}

/** Returns what is wrong with the field, if anything. */
function setField(cells: Cells, column: ColumnName, key: string, text: string): string | undefined {
  if (column in cells) return `${key} comes twice, as when two processes write at once`;
  cells[column] = columnType(column) === "int" ? parseField(text) : text;
  return cells[column] === undefined ? `${key} is ${quote(text)}, ${whyNotInteger(text)}` : undefined;
}

function setTimes(cells: Cells, text: string): string | undefined {
  const times = text.split(",");
  if (times.length !== TIMES.length) return `time is ${quote(text)}, not four numbers`;
  return TIMES.map((column, index) => setField(cells, column, "time", times[index]!)).find(Boolean);
}

/** Reads the record that begins at `start`. `isWhole` is false if the file ends in the line. */
export function parseItems(line: string, start: number, isWhole: boolean): Items {
  const text = line.trimEnd();
  const items: Items = { cells: {}, counters: [] };
  const { cells } = items;
  const numbered = matchAt(NUMBERED, text, start);
  let fault = numbered ? setField(cells, "dispatch_id", "the record's number", numbered[1]!) : undefined;
  let at = start + (numbered?.[0].length ?? 0);
  for (let item = matchAt(KEY, text, at); item && !fault; item = matchAt(KEY, text, at)) {
    const [key, opened] = [item[1]!, at + item[0].length];
    const column = columnFor(key);
    const value = valueAt(text, opened, column === "name");
    if (!value) {
      // A marker's message may go on in the next line.
      if (!isWhole || !key.endsWith("Message")) return { ...items, fault: `${key}( is never closed` };
      cells.name = text.slice(opened);
      return items;
    }
    at = value[1];
    if (column) fault = setField(cells, column, key, value[0]);
    else if (key === "time") fault = setTimes(cells, value[0]);
    else if (column === undefined) items.counters.push([key, value[0]]);
  }
  if (!fault && /[^\s,]/.test(text.slice(at)))
    fault = `${quote(text.slice(at))} is not of the form Key(value)`;
  return fault ? { ...items, fault } : items;
}
