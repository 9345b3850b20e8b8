import { closeSync, openSync, readSync, statSync } from "node:fs";
import { UsageError } from "../../support/errors.js";
import { MAX_ITEM_BYTES } from "../../support/limits.js";
import { count } from "../../support/wording.js";
import type { RuleFinding } from "../errors.js";
import { isError, spmFinding } from "./findings.js";

const PAGE_BYTES = 4096;
const OFFSETS = { version: 0, globalLines: 4, engineLines: 8, engines: 12, xccs: 20, events: 24, map: 32 };
const WORDS_PER_LINE = 16;
const TIMESTAMP_WORDS = 4;
const GLOBAL_BIT = 0x8000;

/** Real GPUs have up to 8 XCCs, and a few engines in each. */
const MAX_XCCS = 64;
const MAX_ENGINES = 256;

/** Where a segment keeps what. */
export interface Layout {
  segmentBytes: number;
  xccs: number;
  /** For each event, the byte offsets of its words in a segment: one if it is global, else one per engine. */
  words: number[][];
}

function readPage(path: string): Buffer {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    throw new UsageError(`${path}: no such descriptor file`);
  const page = Buffer.alloc(PAGE_BYTES);
  const descriptor = openSync(path, "r");
  try {
    return page.subarray(0, readSync(descriptor, page));
  } finally {
    closeSync(descriptor);
  }
}

/** Reads an `SpmBufferDesc`. There is a layout only if no finding is an error. */
export function readDescriptor(
  file: string,
  specs?: readonly string[],
): { layout?: Layout; findings: RuleFinding[] } {
  const page = readPage(file);
  const finding = (offset: number, message: string) => spmFinding("descriptor", message, { file, offset });
  const refuse = (offset: number, message: string) => ({ findings: [finding(offset, message)] });
  if (page.length < OFFSETS.map)
    return refuse(page.length, `truncated: a descriptor has at least ${OFFSETS.map} bytes`);
  const field = (name: keyof typeof OFFSETS) => page.readUInt32LE(OFFSETS[name]);
  const [globalWords, engineWords] = [
    field("globalLines") * WORDS_PER_LINE,
    field("engineLines") * WORDS_PER_LINE,
  ];
  const [engines, xccs] = [field("engines"), field("xccs") || 1];
  const segmentBytes = 2 * (globalWords + engineWords * engines);
  const events = page.readBigUInt64LE(OFFSETS.events);
  const room = (page.length - OFFSETS.map) >> 1;
  if (field("version") !== 1) return refuse(OFFSETS.version, `the version is ${field("version")}, not 1`);
  if (globalWords === 0) return refuse(OFFSETS.globalLines, "a segment has no global line, so no timestamp");
  if (engines > MAX_ENGINES)
    return refuse(OFFSETS.engines, `refused: ${engines} engines, more than ${MAX_ENGINES}`);
  if (xccs > MAX_XCCS) return refuse(OFFSETS.xccs, `refused: ${xccs} XCCs, more than ${MAX_XCCS}`);
  if (segmentBytes > MAX_ITEM_BYTES)
    return refuse(OFFSETS.globalLines, `refused: a segment of ${segmentBytes} bytes`);
  if (events === 0n) return refuse(OFFSETS.events, "there are no events");
  if (events > room)
    return refuse(OFFSETS.events, `it counts ${events} events, but its map has room for ${room}`);
  if (specs && specs.length !== Number(events)) {
    const counts = `it has ${count(Number(events), "event")} but the list of events has ${specs.length}`;
    return refuse(OFFSETS.events, `${counts}; leave out those that the library dropped as "Bad event"`);
  }

  const findings = (["globalLines", "engineLines"] as const)
    .filter((name) => field(name) % 2 === 1)
    .map(
      (name): RuleFinding => ({
        ...finding(OFFSETS[name], `lines come in pairs, but there are ${field(name)}`),
        severity: "warning",
      }),
    );
  const words = Array.from({ length: Number(events) }, (_, event) => {
    const offset = OFFSETS.map + 2 * event;
    const entry = page.readUInt16LE(offset);
    const isGlobal = entry >= GLOBAL_BIT;
    const index = entry % GLOBAL_BIT;
    const [first, end] = isGlobal ? [TIMESTAMP_WORDS, globalWords] : [0, engines && engineWords];
    if (index < first || index >= end) {
      const range = end > 0 ? `${first} to ${end - 1}` : "a segment has no engine lines";
      const subject = `the ${isGlobal ? "global" : "engine"} index ${index} of event ${specs?.[event] ?? event}`;
      findings.push(finding(offset, `${subject} is out of range (${range})`));
    }
    if (isGlobal) return [2 * index];
    return Array.from({ length: engines }, (_, engine) => 2 * (globalWords + engineWords * engine + index));
  });
  return findings.some(isError) ? { findings } : { layout: { segmentBytes, xccs, words }, findings };
}
