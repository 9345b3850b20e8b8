import { closeSync, openSync, readSync } from "node:fs";
import { createRequire } from "node:module";

const HEAD_BYTES = 64 * 1024;

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** The file system gave the file its length, and lost its content. */
export function isZeros(head: Buffer): boolean {
  return head.length > 0 && head.subarray(0, 512).every((byte) => byte === 0);
}

/** What shows, in the first uncompressed bytes, that they are not the file as a profiler wrote it. */
export function whyNotItself(head: Buffer): string | undefined {
  const opening = head.toString("latin1", 0, 32);
  if (isGzip(head)) return "it was gzipped twice; unpack it once";
  if (/^(\xff\xfe|\xfe\xff)/.test(opening)) return "the text is UTF-16; save it as UTF-8";
  return opening.startsWith("version https://git-lfs")
    ? "this is a Git LFS pointer, not the file itself; run `git lfs pull`"
    : undefined;
}

/** Loaded on demand, as it takes a tenth of the time that checking a small run does. */
export function zlib(): typeof import("node:zlib") {
  return createRequire(import.meta.url)("node:zlib");
}

/** Fewer bytes where the file ends, and none if it cannot be read. */
export function readAt(path: string, offset: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, "r");
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, offset));
  } catch {
    return bytes.subarray(0, 0);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The first bytes of a file, uncompressed. Empty if it cannot be read: its reader will say why. */
export function readHead(path: string): Buffer {
  const head = readAt(path, 0, HEAD_BYTES);
  if (!isGzip(head)) return head;
  const { gunzipSync, constants } = zlib();
  try {
    const unpacked = gunzipSync(head.subarray(0, HEAD_BYTES / 8), { finishFlush: constants.Z_SYNC_FLUSH });
    return unpacked.subarray(0, HEAD_BYTES);
  } catch {
    return Buffer.alloc(0);
  }
}
