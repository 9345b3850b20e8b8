import { closeSync, openSync, readSync, statSync } from "node:fs";
import type { Finding, Severity } from "../../model/report.js";
import { UsageError } from "../../support/errors.js";
import { MAX_ITEM_BYTES } from "../../support/limits.js";
import { count } from "../../support/wording.js";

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

/** Reads an `SpmBufferDesc`. There is a layout only if no fault is an error. */
export function readDescriptor(
  file: string,
  specs?: readonly string[],
): { layout?: Layout; faults: Finding[] } {
  const page = readPage(file);
  const faults: Finding[] = [];
  const fault = (offset: number, message: string, severity: Severity = "error") => {
    faults.push({ message, severity, locations: [{ file, offset }] });
    return { faults };
  };
  if (page.length < OFFSETS.map)
    return fault(page.length, `truncated: a descriptor has at least ${OFFSETS.map} bytes`);
  const field = (name: keyof typeof OFFSETS) => page.readUInt32LE(OFFSETS[name]);
  const [globalWords, engineWords] = [
    field("globalLines") * WORDS_PER_LINE,
    field("engineLines") * WORDS_PER_LINE,
  ];
  const [engines, xccs] = [field("engines"), field("xccs") || 1];
  const segmentBytes = 2 * (globalWords + engineWords * engines);
  const events = page.readBigUInt64LE(OFFSETS.events);
  const room = (page.length - OFFSETS.map) >> 1;
  if (field("version") !== 1) return fault(OFFSETS.version, `the version is ${field("version")}, not 1`);
  if (globalWords === 0) return fault(OFFSETS.globalLines, "a segment has no global line, so no timestamp");
  if (engines > MAX_ENGINES)
    return fault(OFFSETS.engines, `refused: ${engines} engines, more than ${MAX_ENGINES}`);
  if (xccs > MAX_XCCS) return fault(OFFSETS.xccs, `refused: ${xccs} XCCs, more than ${MAX_XCCS}`);
  if (segmentBytes > MAX_ITEM_BYTES)
    return fault(OFFSETS.globalLines, `refused: a segment of ${segmentBytes} bytes`);
  if (events === 0n) return fault(OFFSETS.events, "there are no events");
  if (events > room)
    return fault(OFFSETS.events, `it counts ${events} events, but its map has room for ${room}`);
  if (specs && specs.length !== Number(events)) {
    const counts = `it has ${count(Number(events), "event")} but the list of events has ${specs.length}`;
    return fault(OFFSETS.events, `${counts}; leave out those that the library dropped as "Bad event"`);
  }

  for (const name of ["globalLines", "engineLines"] as const) {
    if (field(name) % 2 === 1)
      fault(OFFSETS[name], `lines come in pairs, but there are ${field(name)}`, "warning");
  }
  const words = Array.from({ length: Number(events) }, (_, event) => {
    const offset = OFFSETS.map + 2 * event;
    const entry = page.readUInt16LE(offset);
    const isGlobal = entry >= GLOBAL_BIT;
    const index = entry % GLOBAL_BIT;
    const [first, end] = isGlobal ? [TIMESTAMP_WORDS, globalWords] : [0, engines && engineWords];
    if (index < first || index >= end) {
      const range = end > 0 ? `${first} to ${end - 1}` : "a segment has no engine lines";
      const subject = `the ${isGlobal ? "global" : "engine"} index ${index} of event ${specs?.[event] ?? event}`;
      fault(offset, `${subject} is out of range (${range})`);
    }
    if (isGlobal) return [2 * index];
    return Array.from({ length: engines }, (_, engine) => 2 * (globalWords + engineWords * engine + index));
  });
  const isUsable = faults.every(({ severity }) => severity !== "error");
  return isUsable ? { layout: { segmentBytes, xccs, words }, faults } : { faults };
}
