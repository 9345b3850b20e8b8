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
    // The text around it is not quoted, as it may be the value of an environment variable.
    const hex = bytes.toString("hex", start, start + 1).toUpperCase();
    reading.problems.add("encoding", `the text is not UTF-8 from the byte 0x${hex} on`, {
      offset: base + start,
    });
  }
}
