import { type Int, toInt } from "../../../model/int.js";

/** Integers are exact: numbers while they are safe, bigints beyond. */
export type SqlValue = Int | string | Uint8Array | null;

/** The place of a column that is the row id, and so is not in the record. */
export const ROWID = -1;
/** The place of a column that SQLite computes when it is asked for. It reads as NULL. */
const NOT_STORED = 2 ** 16;

/** Columns and constraints. SQLite allows 2,000 columns. */
const MAX_DEFINITIONS = 4000;

export interface DeclaredColumn {
  name: string;
  /** Its place in a record, or `ROWID`. */
  field: number;
  /** Its value in the rows that were written before it was added. */
  fallback: SqlValue;
  isNeverNull: boolean;
  /** SQLite turns a number into text before it stores it here. */
  isText: boolean;
}

export interface Declaration {
  columns: DeclaredColumn[];
  hasRowids: boolean;
}

const COMMENT = String.raw`--[^\n]*|/\*[^]*?(?:\*/|$)`;
const QUOTED = String.raw`(?:'[^']*')+|(?:"[^"]*")+|(?:${"`[^`]*`"})+|\[[^[\]]*\]`;
const NUMBER = String.raw`[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?`;
const TOKEN = new RegExp(String.raw`${COMMENT}|${QUOTED}|${NUMBER}(?!\w)|[\w$\x80-\uffff]+|\S`, "gi");
const FREE_TEXT = new RegExp(`${COMMENT}|${QUOTED}`, "g");
const IS_NUMBER = new RegExp(`^${NUMBER}$`, "i");

const TABLE_CONSTRAINT = /^(CONSTRAINT|PRIMARY|UNIQUE|CHECK|FOREIGN)$/;
const COLUMN_CONSTRAINT =
  /^(CONSTRAINT|PRIMARY|NOT|NULL|UNIQUE|CHECK|DEFAULT|COLLATE|REFERENCES|GENERATED|AS)$/;

/** A word, a name, a literal or a sign, or a pair of parentheses with the lists that commas make of their inside. */
interface Token {
  text: string;
  /** In upper case. */
  word: string;
  parts: Token[][];
}

/** A statement without its comments, literals and quoted names. Undefined if it cannot be SQL. */
export function bareStatement(sql: string): string | undefined {
  const bare = sql.replace(FREE_TEXT, " ");
  const isBalanced = bare.split("(").length === bare.split(")").length;
  const hasStrayCharacter = /[^\t\n\f\r -~\x80-\ufffc]|['"`[\]\\^{}#]/.test(bare) || sql.includes("\0");
  return /^CREATE\s/i.test(bare) && isBalanced && !hasStrayCharacter ? bare : undefined;
}

function tokensOf(sql: string): Token[] {
  const open: Token[][][] = [[[]]];
  for (const text of sql.match(TOKEN) ?? []) {
    const parts = open.at(-1)!;
    if (text === ",") parts.push([]);
    else if (text === ")" && open.length > 1) open.pop();
    else if (!text.startsWith("--") && !text.startsWith("/*")) {
      const token: Token = { text, word: text.toUpperCase(), parts: [] };
      parts.at(-1)!.push(token);
      if (text === "(") open.push(Object.assign(token.parts, [[]]));
    }
  }
  return open[0]!.flat();
}

function unquoted(text: string): string {
  const mark = text[0]!;
  return `'"\`[`.includes(mark) ? text.slice(1, -1).replaceAll(mark + mark, mark) : text;
}

/** What follows these words. */
function after(tokens: readonly Token[], ...words: string[]): Token[] | undefined {
  const at = tokens.findIndex((_, from) => words.every((word, index) => tokens[from + index]?.word === word));
  return at < 0 ? undefined : tokens.slice(at + words.length);
}

/** Only a constant can be the default of a column that is added to existing rows. */
function constantOf(given: Token | undefined, type: string): SqlValue {
  let token = given;
  while (token?.text === "(") token = token.parts[0]![0];
  if (!token || token.word === "NULL") return null;
  if (token.word === "TRUE" || token.word === "FALSE") return Number(token.word === "TRUE");
  const text = unquoted(token.text);
  const keepsText = isTextType(type) || (text !== token.text && /^$|BLOB/.test(type));
  if (keepsText || !IS_NUMBER.test(text)) return text;
  return /^-?\d{1,18}$/.test(text) ? toInt(BigInt(text)) : Number(text);
}

function isTextType(type: string): boolean {
  return !type.includes("INT") && /CHAR|CLOB|TEXT/.test(type);
}

function parseColumn([name, ...rest]: Token[]) {
  const typeEnd = rest.findIndex(({ word }) => COLUMN_CONSTRAINT.test(word));
  const type = (typeEnd < 0 ? rest : rest.slice(0, typeEnd)).map(({ word }) => unquoted(word)).join(" ");
  const column: DeclaredColumn = {
    name: unquoted(name!.text),
    field: NOT_STORED,
    fallback: constantOf(after(rest, "DEFAULT")?.[0], type),
    isNeverNull: after(rest, "NOT", "NULL") !== undefined,
    isText: isTextType(type),
  };
  const computed = after(rest, "AS", "(");
  const isStored = !computed || computed[0]?.word === "STORED";
  const asKey = after(rest, "PRIMARY", "KEY");
  return { column, isStored, isKey: !!asKey, mayBeRowid: type === "INTEGER" && asKey?.[0]?.word !== "DESC" };
}

/** Where the rows of a table keep each column. Undefined if `sql` does not create a table of this name. */
export function parseTable(sql: string, name: string): Declaration | undefined {
  const [, kind, named, body, ...options] = tokensOf(sql);
  if (kind?.word !== "TABLE" || body?.text !== "(" || body.parts.some((part) => part.length === 0)) return;
  if (unquoted(named!.word) !== name.toUpperCase() || body.parts.length > MAX_DEFINITIONS) return;
  const isConstraint = (part: Token[]) => TABLE_CONSTRAINT.test(part[0]!.word);
  const parsed = body.parts.filter((part) => !isConstraint(part)).map(parseColumn);
  const keyNames = after(body.parts.filter(isConstraint).flat(), "PRIMARY", "KEY")?.[0]?.parts;
  const key =
    keyNames?.flatMap(([first]) =>
      parsed.filter(({ column }) => first && column.name.toUpperCase() === unquoted(first.word)),
    ) ?? parsed.filter(({ isKey }) => isKey);
  const hasRowids = !after(options, "WITHOUT", "ROWID");
  const stored = new Set([...(hasRowids ? [] : key), ...parsed.filter(({ isStored }) => isStored)]);
  for (const [field, { column }] of [...stored].entries()) column.field = field;
  if (hasRowids && key.length === 1 && key[0]!.mayBeRowid) key[0]!.column.field = ROWID;
  return { columns: parsed.map(({ column }) => column), hasRowids };
}
