import { withWindow } from "../byte-window.js";
import type { Reading } from "../reader.js";
import { textStart } from "../text-bytes.js";

const NEWLINE = 0x0a;

/** Gives `visit` each line without its ending, its number, and whether the file ends in it. */
export function eachLine(
  reading: Reading,
  visit: (text: string, line: number, isCut: boolean) => void,
): Promise<void> {
  return withWindow(reading, async (window) => {
    let start = textStart(window);
    for (let line = 1; start < window.end || !window.finished; ) {
      const end = window.bytes.subarray(0, window.end).indexOf(NEWLINE, start);
      if (end < 0 && !window.finished) {
        await window.slide(start);
        start = 0;
        continue;
      }
      visit(
        window.bytes.toString("utf8", start, end < 0 ? window.end : end).replace(/\r$/, ""),
        line++,
        end < 0,
      );
      start = end < 0 ? window.end : end + 1;
    }
  });
}
