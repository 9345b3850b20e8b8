import { isUtf8 } from "node:buffer";
import type { ByteWindow } from "./byte-window.js";
import type { Reading } from "./reader.js";

/** Where the text of a file begins: after a byte-order mark, if it has one. */
export function textStart({ bytes }: ByteWindow): number {
  return byteOrderMarkLength(bytes);
}

export function byteOrderMarkLength(bytes: Buffer): number {
  return bytes.toString("latin1", 0, 3) === "\xef\xbb\xbf" ? 3 : 0;
}

/** Notes each stretch of bytes before `end` that is not UTF-8. `end` must not split a character. */
export function noteBadUtf8({ bytes, base }: ByteWindow, end: number, reading: Reading): void {
  if (isUtf8(bytes.subarray(0, end))) return;
  for (let at = 0; at < end; at++) {
    if (bytes[at]! < 0x80) continue;
    const start = at;
    while (at < end && bytes[at]! >= 0x80) at++;
    if (isUtf8(bytes.subarray(start, at))) continue;
    const hex = bytes.toString("hex", start, Math.min(at, start + 8)).toUpperCase();
    // The text before it is not shown, as it may be the value of an environment variable.
    const before = bytes.toString("latin1", Math.max(0, start - 40), start).replace(/[^ -~]/g, "?");
    reading.problems.add(
      "encoding",
      `the text is not UTF-8 from the byte 0x${hex.slice(0, 2)} on`,
      { offset: base + start },
      `0x${hex} after \`${before}\` is not UTF-8`,
    );
  }
}
