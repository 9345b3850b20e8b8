import { closeSync, openSync, readSync } from "node:fs";

/** The first two items of a record. Output of the application or a launcher may precede them on the line. */
export const RECORD_START =
  /dispatch\[\w{0,40}\], ?(?:gpu[-_]id|queue[-_]index|timestamp|kernel-name)\(|(?:(?:Dispatch|Record)_ID\(\w{0,40}\)|Record \[\d+\]), ?(?:GPU_ID|Domain)\(|Domain\(\w{0,20}DOMAIN\w{0,20}\), ?\w{1,40}\(/;

export const COUNTER_BANNER = /(?:ROCProfilerV2|ROCMTools): Collecting the following counters/;

const OTHER_BANNERS = /^Enabling (?:Counter Collection|API Tracing)|^RPL: on '|^ROCPRofiler: \d+ contexts/m;

/** The profilers announce themselves even if the application launches nothing. */
export function hasBanner(text: string): boolean {
  return COUNTER_BANNER.test(text) || OTHER_BANNERS.test(text);
}

const BLOCK_BYTES = 1024 * 1024;
/** More than the start of a record, so that one across two blocks is found. */
const OVERLAP_BYTES = 256;

/** Searches a whole file, as an application may print much before the first record. */
export function holdsRecord(path: string): boolean {
  const block = Buffer.allocUnsafe(BLOCK_BYTES);
  const descriptor = openSync(path, "r");
  try {
    for (let offset = 0; ; offset += BLOCK_BYTES - OVERLAP_BYTES) {
      const length = readSync(descriptor, block, 0, BLOCK_BYTES, offset);
      if (RECORD_START.test(block.toString("latin1", 0, length))) return true;
      if (length < BLOCK_BYTES) return false;
    }
  } finally {
    closeSync(descriptor);
  }
}
