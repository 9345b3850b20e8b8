import { splitRow } from "./split.js";

const SEPARATORS = [",", ";", "\t", "|"];

/** A title and empty rows may stand above the header. */
export const MAX_LINES_ABOVE = 20;

export interface Header {
  /** As written, without quotes. */
  names: string[];
  separator: string;
  /** The byte that ends a line: CR only in a file that has no LF. */
  newline: number;
  line: number;
  /** The index of the byte after it, which is past the bytes if the line does not end. */
  end: number;
  isQuoted: boolean;
}

/** The line near the top, and its separator, that `score` rates highest; undefined if it rates none above 0. */
export function findHeader(
  bytes: Buffer,
  start: number,
  score: (lowerCaseNames: string[]) => number,
): Header | undefined {
  const text = bytes.toString("latin1", start);
  const newline = text.includes("\n") || !text.includes("\r") ? "\n" : "\r";
  let best: Header | undefined;
  let bestScore = 0;
  let end = start;
  for (const [index, line] of text.split(newline, MAX_LINES_ABOVE + 1).entries()) {
    end += line.length + 1;
    for (const separator of SEPARATORS) {
      const names = line.includes(separator) ? splitRow(line.replace(/\r+$/, ""), separator) : undefined;
      const rating = names ? score(names.map((name) => name.trim().toLowerCase())) : 0;
      if (rating <= bestScore) continue;
      bestScore = rating;
      best = {
        names: names!,
        separator,
        newline: newline.charCodeAt(0),
        line: index + 1,
        end,
        isQuoted: line.startsWith('"'),
      };
    }
    if (bestScore >= 1) break;
  }
  return best;
}
