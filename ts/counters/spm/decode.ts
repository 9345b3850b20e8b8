import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../support/errors.js";
import { readDescriptor } from "./descriptor.js";
import { parseEvents } from "./events.js";
import { DESCRIPTOR_NAME, xccOf } from "./names.js";
import { type BufferFile, readBlocks } from "./segments.js";

const NO_DATA = 0xffff;

export interface SpmOptions {
  /** The file that holds the descriptor; by default `spm_header.bin` in the folder. */
  descriptor?: string | undefined;
  /** `block:index:event` for each event of the descriptor, in its order. */
  events?: string | readonly string[] | undefined;
}

export interface SpmSample {
  xcc: number;
  /** From 0 in each XCC. */
  sample: number;
  /** In GPU ticks. */
  timestamp: bigint;
  /** Per event, summed over the engines; null where no word has data. */
  values: (number | null)[];
}

export type Dump = ReturnType<typeof openDump>;

/** Reads the descriptor and finds the buffers. Without a usable descriptor there are none, and no `layout`. */
export function openDump(folder: string, options: SpmOptions) {
  const specs = options.events === undefined ? undefined : parseEvents(options.events);
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) throw new UsageError(`${folder}: ${stats ? "not a folder" : "no such folder"}`);
  const descriptor = options.descriptor ?? join(folder, DESCRIPTOR_NAME);
  const { layout, faults } = readDescriptor(descriptor, specs);
  const events = layout?.words.map((_, at) => specs?.[at] ?? `event ${at}`) ?? [];
  const buffers = Array.from({ length: layout?.xccs ?? 0 }, (_, xcc): BufferFile => {
    const file = join(folder, `spm_buffer_${xcc}.bin`);
    const exists = Boolean(statSync(file, { throwIfNoEntry: false })?.isFile());
    const [noData, firstGaps] = [events.map(() => 0), events.map(() => Number.POSITIVE_INFINITY)];
    return { file, exists, samples: 0, totals: events.map(() => 0n), noData, firstGaps };
  });
  const surplus = layout ? readdirSync(folder).filter((name) => (xccOf(name) ?? 0) >= layout.xccs) : [];
  const surplusFiles = surplus.map((name) => join(folder, name));
  return { folder, descriptor, layout, faults, events, buffers, surplusFiles };
}

/** Fills in the buffers' sums, in constant memory. */
export async function sumDump(dump: Dump): Promise<Dump> {
  for (const buffer of dump.buffers) {
    const { segmentBytes, words } = dump.layout!;
    const { totals, noData, firstGaps } = buffer;
    for await (const { view, end, base } of readBlocks(buffer, segmentBytes)) {
      buffer.samples += end / segmentBytes;
      words.forEach((offsets, event) => {
        // One block's sum is far below 2^53.
        let sum = 0;
        for (const offset of offsets) {
          for (let at = offset; at < end; at += segmentBytes) {
            const word = view.getUint16(at, true);
            if (word !== NO_DATA) {
              sum += word;
            } else {
              noData[event]!++;
              firstGaps[event] = Math.min(firstGaps[event]!, base + at);
            }
          }
        }
        totals[event]! += BigInt(sum);
      });
    }
  }
  return dump;
}

function valueAt(view: DataView, segment: number, offsets: readonly number[]): number | null {
  let sum: number | null = null;
  for (const offset of offsets) {
    const word = view.getUint16(segment + offset, true);
    if (word !== NO_DATA) sum = (sum ?? 0) + word;
  }
  return sum;
}

/** XCC by XCC, each up to its first fault. */
export async function* samplesOf({ layout, buffers }: Dump): AsyncIterable<SpmSample> {
  for (const [xcc, buffer] of buffers.entries()) {
    const { segmentBytes, words } = layout!;
    let sample = 0;
    for await (const { view, end } of readBlocks(buffer, segmentBytes)) {
      for (let at = 0; at < end; at += segmentBytes) {
        const values = words.map((offsets) => valueAt(view, at, offsets));
        yield { xcc, sample: sample++, timestamp: view.getBigUint64(at, true), values };
      }
    }
  }
}
