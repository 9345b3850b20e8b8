import { closeSync, createReadStream, openSync, readSync, statSync } from "node:fs";
import { isGzip, whyNotItself, zlib } from "../support/head.js";
import { EXPANSION_GRACE_BYTES, MAX_EXPANSION, MAX_ITEM_BYTES } from "../support/limits.js";
import { DamagedFile, type Reading } from "./reader.js";

export const WINDOW_BYTES = 512 * 1024;

/** Zeros after the last byte, so that a scanner may look this far ahead and stops without testing the end. */
export const PADDING = 128;

interface ByteSupply {
  /** Fills part of `target` and says how much; 0 at the end. */
  read(target: Buffer): number | Promise<number>;
  close(): void;
}

export function limitExpansion(expanded: number, stored: number, offset: number): void {
  if (expanded > EXPANSION_GRACE_BYTES && expanded > MAX_EXPANSION * stored)
    throw new DamagedFile(`refused: it expands more than ${MAX_EXPANSION} times`, { offset });
}

function plainSupply(descriptor: number, reading: Reading): ByteSupply {
  return {
    read(target) {
      const length = readSync(descriptor, target);
      reading.onProgress(length);
      return length;
    },
    close: () => closeSync(descriptor),
  };
}

/** zlib stops without a word at a zero after a member, taking the rest of the file for padding. */
function refuseDataAfter(path: string, used: number, offset: number): void {
  const descriptor = openSync(path, "r");
  try {
    const block = Buffer.allocUnsafe(64 * 1024);
    for (let at = used, length = 1; length > 0; at += length) {
      length = readSync(descriptor, block, 0, block.length, at);
      if (block.subarray(0, length).some((byte) => byte !== 0))
        throw new DamagedFile("malformed gzip stream: more data follows the padding after its end", {
          offset,
        });
    }
  } finally {
    closeSync(descriptor);
  }
}

function gzipSupply(descriptor: number, reading: Reading): ByteSupply {
  const file = createReadStream("", { fd: descriptor, start: 0 });
  const gunzip = zlib().createGunzip({ chunkSize: WINDOW_BYTES });
  file.on("data", (chunk) => reading.onProgress(chunk.length));
  file.on("error", (error) => gunzip.destroy(error));
  const chunks: AsyncIterator<Buffer> = file.pipe(gunzip)[Symbol.asyncIterator]();
  let pending: Buffer = Buffer.alloc(0);
  let total = 0;
  return {
    async read(target) {
      if (pending.length === 0) {
        const next = await chunks.next().catch((error: NodeJS.ErrnoException) => {
          const cause = error.code === "Z_BUF_ERROR" ? "truncated: the gzip stream ends early" : undefined;
          throw new DamagedFile(cause ?? `malformed gzip stream: ${error.message}`, { offset: total });
        });
        if (next.done) {
          refuseDataAfter(reading.input.path, gunzip.bytesWritten, total);
          return 0;
        }
        pending = next.value;
        total += pending.length;
        limitExpansion(total, gunzip.bytesWritten, total);
      }
      const length = pending.copy(target);
      pending = pending.subarray(length);
      return length;
    },
    close() {
      gunzip.destroy();
      file.destroy();
    },
  };
}

/** A stretch of a file, plain or gzipped, that slides forward as a scanner uses it up. */
export class ByteWindow {
  bytes: Buffer;
  view: DataView;
  /** How many of `bytes` are the file's. */
  end = 0;
  /** The file offset of `bytes[0]`. */
  base = 0;
  /** The file ends at `end`. */
  finished = false;

  constructor(
    private readonly supply: ByteSupply,
    size: number,
    /** The size of the whole file on the disk. */
    readonly storedBytes = Number.POSITIVE_INFINITY,
  ) {
    this.bytes = Buffer.allocUnsafeSlow(size + PADDING);
    this.view = new DataView(this.bytes.buffer);
  }

  /** Drops the bytes before `from`, which becomes index 0, and reads on. */
  async slide(from: number): Promise<void> {
    const kept = this.end - from;
    if (kept >= MAX_ITEM_BYTES) {
      const limit = `${MAX_ITEM_BYTES / 2 ** 20} MiB`;
      throw new DamagedFile(`refused: one line, value or packet is longer than ${limit}`, {
        offset: this.base + from,
      });
    }
    const previous = this.bytes;
    if (kept * 2 > previous.length - PADDING) {
      this.bytes = Buffer.allocUnsafeSlow(Math.min(kept * 4, MAX_ITEM_BYTES) + PADDING);
      this.view = new DataView(this.bytes.buffer);
    }
    previous.copy(this.bytes, 0, from, this.end);
    this.base += from;
    this.end = kept;
    const capacity = this.bytes.length - PADDING;
    while (this.end < capacity && !this.finished) {
      const length = await this.supply.read(this.bytes.subarray(this.end, capacity));
      this.finished = length === 0;
      this.end += length;
    }
    this.bytes.fill(0, this.end, this.end + PADDING);
    // Reading is synchronous, so this is where signals, timers and other threads' messages get their turn.
    if (!this.finished) await new Promise(setImmediate);
  }
}

/** Gives `scan` a window on the start of a file that is not empty. */
export async function withWindow<T>(reading: Reading, scan: (window: ByteWindow) => Promise<T>): Promise<T> {
  const stats = statSync(reading.input.path);
  // Opening a pipe waits for its writer, and a device may never end.
  if (!stats.isFile()) throw new DamagedFile("unreadable: not a regular file");
  const descriptor = openSync(reading.input.path, "r");
  const magic = Buffer.alloc(2);
  readSync(descriptor, magic, 0, 2, 0);
  const size = isGzip(magic) ? WINDOW_BYTES : Math.min(stats.size + 1, WINDOW_BYTES);
  const supply = (isGzip(magic) ? gzipSupply : plainSupply)(descriptor, reading);
  try {
    const window = new ByteWindow(supply, size, stats.size);
    await window.slide(0);
    if (window.end === 0) throw new DamagedFile("truncated: the file is empty", { offset: 0 });
    const obstacle = whyNotItself(window.bytes.subarray(0, window.end));
    if (obstacle) throw new DamagedFile(obstacle, { offset: 0 });
    return await scan(window);
  } finally {
    supply.close();
  }
}
