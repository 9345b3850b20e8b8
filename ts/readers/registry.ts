import { counterReaders } from "./counters/index.js";
import { csvReaders } from "./csv/index.js";
import { jsonReaders } from "./json/index.js";
import { legacyLogReader, legacyReaders } from "./legacy/index.js";
import { otf2Readers } from "./otf2/index.js";
import { perfettoReaders } from "./perfetto/index.js";
import type { Reader } from "./reader.js";
import { rocpdReaders } from "./rocpd/index.js";
import { systemReaders } from "./system/index.js";
import { textReaders } from "./text/index.js";

/** The first to claim a file reads it. Those that also claim damaged files by name alone come last. */
export const READERS: readonly Reader[] = [
  ...rocpdReaders,
  ...otf2Readers,
  ...textReaders,
  ...legacyReaders,
  ...systemReaders,
  ...counterReaders,
  ...jsonReaders,
  ...csvReaders,
  ...perfettoReaders,
  legacyLogReader,
];
