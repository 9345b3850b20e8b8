import type { Format } from "../model/format.js";
import { legacyJsonReader, pytorchReader } from "./chrome/index.js";
import { catalogueReader, inputReader, spmReader } from "./counters/index.js";
import { csvReader } from "./csv/index.js";
import { resultsReader, sdkToolReader } from "./json/index.js";
import { legacyCsvReader, legacyLogReader, legacyTextReader } from "./legacy/index.js";
import { otf2Reader } from "./otf2/index.js";
import { perfettoReader } from "./perfetto/index.js";
import type { Reader } from "./reader.js";
import { rocpdReader } from "./rocpd/index.js";
import { causalReader, metadataReader, timemoryReader } from "./system/index.js";
import { periodsReader, rocpdSummaryReader, summaryReader } from "./text/index.js";
import { workloadReader } from "./workload/index.js";

/** The first to claim a file reads it. Those that also claim damaged files by name alone come last. */
export const READER_OF: Record<Format, Reader> = {
  rocpd: rocpdReader,
  otf2: otf2Reader,
  summary: summaryReader,
  "rocpd-summary": rocpdSummaryReader,
  "collection-periods": periodsReader,
  "legacy-csv": legacyCsvReader,
  "legacy-text": legacyTextReader,
  workload: workloadReader,
  timemory: timemoryReader,
  causal: causalReader,
  "system-metadata": metadataReader,
  spm: spmReader,
  catalogue: catalogueReader,
  "counter-input": inputReader,
  "sdk-json": sdkToolReader,
  json: resultsReader,
  pytorch: pytorchReader,
  "legacy-json": legacyJsonReader,
  csv: csvReader,
  perfetto: perfettoReader,
};

export const READERS: readonly (Reader & { format: Format })[] = [
  ...Object.entries(READER_OF).map(([format, reader]) => ({ ...reader, format: format as Format })),
  { ...legacyLogReader, format: "legacy-text" },
];

/** A file's path, and those of the files that its records are also in. */
export function pathsOf({ path, format }: { path: string; format: Format }): string[] {
  return [path, ...(READER_OF[format].partsOf?.(path) ?? [])];
}
