import { open } from "node:fs/promises";

const BLOCK_BYTES = 256 * 1024;

/** The file of one XCC, its sums for each event, and the fault at which its reading stopped, if any. */
export interface BufferFile {
  file: string;
  exists: boolean;
  samples: number;
  totals: bigint[];
  noData: number[];
  /** The offset of the first word without data. */
  firstGaps: number[];
  /** The last segment has only these bytes. */
  cut?: { offset: number; bytes: number };
  backward?: { offset: number; timestamp: bigint; previous: bigint };
}

/** Whole segments, back to back. The bytes are valid only until the next block is asked for. */
export interface Block {
  view: DataView;
  end: number;
  /** The file offset of the first. */
  base: number;
}

/** The offset of the first segment whose timestamp is below that of the one before, or `end`. */
function firstBackward(view: DataView, end: number, segmentBytes: number, previous: bigint): number {
  let high = Number(previous >> 32n);
  let low = Number(BigInt.asUintN(32, previous));
  for (let at = 0; at < end; at += segmentBytes) {
    const nextLow = view.getUint32(at, true);
    const nextHigh = view.getUint32(at + 4, true);
    if (nextHigh < high || (nextHigh === high && nextLow < low)) return at;
    high = nextHigh;
    low = nextLow;
  }
  return end;
}

/** Streams a buffer file up to its first fault, which it notes in `buffer`. */
export async function* readBlocks(buffer: BufferFile, segmentBytes: number): AsyncIterable<Block> {
  if (!buffer.exists) return;
  const bytes = new Uint8Array(Math.ceil(BLOCK_BYTES / segmentBytes) * segmentBytes);
  const view = new DataView(bytes.buffer);
  const handle = await open(buffer.file);
  try {
    let previous = 0n;
    for (let base = 0; ; ) {
      const { bytesRead } = await handle.read(bytes, 0, bytes.length, base);
      if (bytesRead === 0) return;
      if (bytesRead < segmentBytes) {
        buffer.cut = { offset: base, bytes: bytesRead };
        return;
      }
      const whole = bytesRead - (bytesRead % segmentBytes);
      const end = firstBackward(view, whole, segmentBytes, previous);
      if (end > 0) previous = view.getBigUint64(end - segmentBytes, true);
      yield { view, end, base };
      base += end;
      if (end < whole) {
        buffer.backward = { offset: base, timestamp: view.getBigUint64(end, true), previous };
        return;
      }
    }
  } finally {
    await handle.close();
  }
}
