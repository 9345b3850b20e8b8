import type { WriteStream } from "node:tty";
import { plain } from "./plain.js";

/** By default there is no colour, and a line stays whole, as a search of a log needs it. */
export interface TextStyle {
  width?: number | undefined;
  colour?: boolean;
  /** `quiet` gives only what fails the check; `verbose` adds every run, aspect and rule. */
  detail?: "quiet" | "verbose" | undefined;
}

const COLOURS = { red: "1;31", yellow: "1;33", green: "1;32", cyan: "36", dim: "2" };
/** How wide a table or a closing line may be in a log. */
export const LOG_WIDTH = 120;
const NARROWEST = 20;
const HANGING_INDENT = "    ";

export type Colour = keyof typeof COLOURS;

export interface Line {
  /** May hold anything from a profile. */
  text: string;
  colour?: Colour;
  /** How many characters the colour covers; by default, all. */
  coloured?: number;
  /** Wrapped to this width even in a log. */
  width?: number;
  /** A path stays in one piece, so that it can be clicked or copied. */
  isPath?: boolean;
}

export function styleFor(
  stream: Pick<WriteStream, "isTTY" | "columns"> | undefined,
  env = process.env,
): TextStyle {
  return stream?.isTTY
    ? { width: stream.columns || undefined, colour: !env.NO_COLOR && env.TERM !== "dumb" }
    : {};
}

/** Breaks at spaces, and within a word only if it is longer than a line. */
function wrap(text: string, width: number): string[] {
  const indent = /^ {0,4}/.exec(text)![0] + HANGING_INDENT;
  const pieces: string[] = [];
  let rest = text;
  while (rest.length > width) {
    const space = rest.lastIndexOf(" ", width);
    const splitsPair = rest.codePointAt(width - 1)! > 0xffff;
    const cut = space > indent.length ? space : width - Number(splitsPair);
    pieces.push(rest.slice(0, cut).trimEnd());
    rest = plain(indent + rest.slice(cut).trimStart());
  }
  return [...pieces, rest];
}

export function renderLines(
  lines: readonly Line[],
  { width = Infinity, colour: usesColour }: TextStyle = {},
): string {
  const rendered = lines.flatMap(({ text, colour, coloured, isPath, width: own = Infinity }) => {
    const safe = plain(text).trimEnd();
    return (isPath ? [safe] : wrap(safe, Math.max(Math.min(width, own), NARROWEST))).map((piece, index) => {
      if (!usesColour || !colour || (coloured && index > 0)) return piece;
      const end = coloured ?? piece.length;
      return `\x1b[${COLOURS[colour]}m${piece.slice(0, end)}\x1b[0m${piece.slice(end)}`;
    });
  });
  return rendered.join("\n");
}

/** Pads the cells of each column to one width. */
export function aligned(
  rows: readonly (readonly (string | number)[])[],
  isOnRight: (column: number) => boolean = () => false,
): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((width, row) => Math.max(width, String(row[column]).length), 0),
  );
  const padded = (cell: string | number, column: number) =>
    String(cell)[isOnRight(column) ? "padStart" : "padEnd"](widths[column]!);
  return rows.map((row) => row.map(padded).join("  ").trimEnd());
}
