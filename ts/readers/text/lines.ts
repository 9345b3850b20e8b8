import { withWindow } from "../byte-window.js";
import type { Reading } from "../reader.js";
import { textStart } from "../text-bytes.js";

const [LF, CR] = [0x0a, 0x0d];

/** Gives `visit` each line without its ending, its number, and whether the file ends in it. */
export function eachLine(
  reading: Reading,
  visit: (text: string, line: number, isCut: boolean) => void,
): Promise<void> {
  return withWindow(reading, async (window) => {
    let start = textStart(window);
    // Beside line feeds, a lone CR is a progress bar's, and ends no line that an editor would count.
    const opening = window.bytes.subarray(0, window.end);
    const newline = opening.includes(CR) && !opening.includes(LF) ? CR : LF;
    for (let line = 1; start < window.end || !window.finished; ) {
      const end = window.bytes.subarray(0, window.end).indexOf(newline, start);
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
