import type { WriteStream } from "node:tty";
import { plain } from "./plain.js";

/** By default there is no colour, and a line stays whole, as a search of a log needs it. */
export interface TextStyle {
  width?: number | undefined;
  colour?: boolean;
}

const COLOURS = { red: "1;31", yellow: "1;33", green: "1;32", cyan: "36", dim: "2" };
const NARROWEST = 20;
const HANGING_INDENT = "    ";

export type Colour = keyof typeof COLOURS;

export interface Line {
  /** May hold anything from a profile. */
  text: string;
  colour?: Colour;
  /** How many characters the colour covers; by default, all. */
  coloured?: number;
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

export function renderLines(lines: readonly Line[], { width, colour: usesColour }: TextStyle = {}): string {
  const rendered = lines.flatMap(({ text, colour, coloured }) => {
    const safe = plain(text).trimEnd();
    return (width ? wrap(safe, Math.max(width, NARROWEST)) : [safe]).map((piece, index) => {
      if (!usesColour || !colour || (coloured && index > 0)) return piece;
      const end = coloured ?? piece.length;
      return `\x1b[${COLOURS[colour]}m${piece.slice(0, end)}\x1b[0m${piece.slice(end)}`;
    });
  });
  return rendered.join("\n");
}
