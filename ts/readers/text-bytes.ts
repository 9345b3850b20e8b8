import { isUtf8 } from "node:buffer";
import type { ByteWindow } from "./byte-window.js";
import { DamagedFile, type Reading } from "./reader.js";

/** Where the text of a file begins: after a byte-order mark, if it has one. */
export function textStart({ bytes, end }: ByteWindow): number {
  const opening = bytes.toString("latin1", 0, Math.min(end, 64));
  if (/^(\xff\xfe|\xfe\xff)/.test(opening)) {
    throw new DamagedFile("the text is UTF-16; save it as UTF-8", { offset: 0 });
  }
  if (opening.startsWith("version https://git-lfs")) {
    throw new DamagedFile("this is a Git LFS pointer, not the file itself; run `git lfs pull`", { line: 1 });
  }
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
    const before = bytes.toString("latin1", Math.max(0, start - 40), start).replace(/[^ -~]/g, "?");
    reading.problems.add("encoding", `0x${hex} after \`${before}\` is not UTF-8`, { offset: base + start });
  }
}
