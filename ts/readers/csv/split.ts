import { MAX_CELLS } from "../../support/limits.js";

/**
 * Splits a row as RFC 4180 does, allowing spaces around a cell. Undefined if its quotes do not pair up.
 * It stops one cell past the limit.
 */
export function splitRow(text: string, separator: string): string[] | undefined {
  const cells: string[] = [];
  for (let at = 0; ; at++) {
    while (text[at] === " ") at++;
    if (text[at] === '"') {
      let close = text.indexOf('"', at + 1);
      while (close >= 0 && text[close + 1] === '"') close = text.indexOf('"', close + 2);
      if (close < 0) return undefined;
      cells.push(text.slice(at + 1, close).replaceAll('""', '"'));
      for (at = close + 1; text[at] === " "; ) at++;
      if (at < text.length && text[at] !== separator) return undefined;
    } else {
      const end = text.indexOf(separator, at);
      cells.push(text.slice(at, end < 0 ? text.length : end).trim());
      at = end < 0 ? text.length : end;
    }
    if (at >= text.length || cells.length > MAX_CELLS) return cells;
  }
}

/**
 * Splits a row whose one free-text cell is quoted but not escaped, by counting the cells
 * before and after it from both ends. Undefined if that cell does not come out quoted.
 */
export function splitAroundCell(
  text: string,
  separator: string,
  width: number,
  free: number,
): string[] | undefined {
  const pieces = text.split(separator, MAX_CELLS + 1);
  if (pieces.length > MAX_CELLS) return undefined;
  const after = pieces.length - (width - free - 1);
  const middle = pieces.slice(free, Math.max(after, 0)).join(separator);
  if (after <= free || !/^".*"$/s.test(middle)) return undefined;
  const unquote = (piece: string) => piece.replace(/^"(.*)"$/, "$1");
  return [...pieces.slice(0, free).map(unquote), middle.slice(1, -1), ...pieces.slice(after).map(unquote)];
}
