import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../support/errors.js";
import { count } from "../../support/wording.js";
import { type RuleFinding, SpmError } from "../errors.js";
import { type Layout, readDescriptor } from "./descriptor.js";
import { parseEvents } from "./events.js";
import { isError, spmFinding } from "./findings.js";
import { bufferName, DESCRIPTOR_NAME, xccOf } from "./names.js";
import { readBlocks } from "./segments.js";

const NO_DATA = 0xffff;

export interface SpmOptions {
  /** The file that holds the descriptor; by default `spm_header.bin` in the folder. */
  descriptor?: string | undefined;
  /** `block:index:event` for each event of the descriptor, in its order. */
  events?: string | readonly string[] | undefined;
}

/** The lists have one entry per event. */
export interface SpmTotals {
  samples: number;
  totals: bigint[];
  /** How many words were 0xFFFF, which adds nothing. */
  noData: number[];
  /** Decoding stopped early, so the totals are too low. */
  partial: boolean;
}

export interface SpmDump extends SpmTotals {
  /** 0 if the descriptor cannot be used; there are then no events and no XCCs. */
  segmentBytes: number;
  /** The specs, or `event 0` and so on if none were given. */
  events: string[];
  xccs: (SpmTotals & { xcc: number; file: string })[];
  findings: RuleFinding[];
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

function openDump(folder: string, options: SpmOptions) {
  const specs = options.events === undefined ? undefined : parseEvents(options.events);
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) throw new UsageError(`${folder}: ${stats ? "not a folder" : "no such folder"}`);
  const { layout, findings } = readDescriptor(options.descriptor ?? join(folder, DESCRIPTOR_NAME), specs);
  const xccs = layout?.xccs ?? 0;
  for (const name of layout ? readdirSync(folder) : []) {
    if ((xccOf(name) ?? 0) < xccs) continue;
    const message = `left out, as the descriptor has only ${count(xccs, "XCC")}; is it from another run?`;
    findings.push(spmFinding("files", message, { file: join(folder, name), offset: 0 }, "warning"));
  }
  const files = Array.from({ length: xccs }, (_, xcc) => join(folder, bufferName(xcc)));
  return {
    layout,
    findings,
    files,
    events: layout?.words.map((_, at) => specs?.[at] ?? `event ${at}`) ?? [],
  };
}

function blocksOf(file: string, { segmentBytes, xccs }: Layout, findings: RuleFinding[]) {
  if (statSync(file, { throwIfNoEntry: false })?.isFile()) return readBlocks(file, segmentBytes, findings);
  findings.push(
    spmFinding("files", `missing, though the descriptor has ${count(xccs, "XCC")}`, { file, offset: 0 }),
  );
  return [];
}

async function sumFile(
  file: string,
  layout: Layout,
  events: string[],
  findings: RuleFinding[],
): Promise<SpmTotals> {
  const { segmentBytes, words } = layout;
  const totals = words.map(() => 0n);
  const noData = words.map(() => 0);
  const firstGaps = words.map(() => Number.POSITIVE_INFINITY);
  const before = findings.length;
  let samples = 0;
  for await (const { view, end, base } of blocksOf(file, layout, findings)) {
    samples += end / segmentBytes;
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
  const partial = findings.length > before;
  noData.forEach((gaps, event) => {
    if (gaps === 0) return;
    const message = `${events[event]} has no data (0xFFFF) in ${gaps} of ${count(samples * words[event]!.length, "word")}`;
    findings.push(spmFinding("no-data", message, { file, offset: firstGaps[event]! }, "warning"));
  });
  return { samples, totals, noData, partial };
}

/** Sums the `spm_buffer_<xcc>.bin` of a folder, in constant memory. What is wrong with them is in `findings`. */
export async function decodeSpm(folder: string, options: SpmOptions = {}): Promise<SpmDump> {
  const { layout, findings, files, events } = openDump(folder, options);
  const xccs: SpmDump["xccs"] = [];
  for (const [xcc, file] of files.entries())
    xccs.push({ xcc, file, ...(await sumFile(file, layout!, events, findings)) });
  return {
    segmentBytes: layout?.segmentBytes ?? 0,
    events,
    samples: xccs.reduce((sum, { samples }) => sum + samples, 0),
    totals: events.map((_, event) => xccs.reduce((sum, { totals }) => sum + totals[event]!, 0n)),
    noData: events.map((_, event) => xccs.reduce((sum, { noData }) => sum + noData[event]!, 0)),
    partial: findings.some(isError),
    xccs,
    findings,
  };
}

function valueAt(view: DataView, segment: number, offsets: readonly number[]): number | null {
  let sum: number | null = null;
  for (const offset of offsets) {
    const word = view.getUint16(segment + offset, true);
    if (word !== NO_DATA) sum = (sum ?? 0) + word;
  }
  return sum;
}

/** Streams the samples, XCC by XCC. If the dump is damaged, it throws `SpmError` after the last good one. */
export async function* spmSamples(folder: string, options: SpmOptions = {}): AsyncIterable<SpmSample> {
  const { layout, findings, files } = openDump(folder, options);
  for (const [xcc, file] of files.entries()) {
    const { segmentBytes, words } = layout!;
    let sample = 0;
    for await (const { view, end } of blocksOf(file, layout!, findings)) {
      for (let at = 0; at < end; at += segmentBytes) {
        const values = words.map((offsets) => valueAt(view, at, offsets));
        yield { xcc, sample: sample++, timestamp: view.getBigUint64(at, true), values };
      }
    }
  }
  if (findings.some(isError)) throw new SpmError(findings.filter(isError));
}
