import { readFileSync, statSync } from "node:fs";
import type { ProfileFile } from "../../model/file.js";
import type { Location } from "../../model/location.js";
import type { Finding } from "../../model/report.js";
import { UsageError } from "../../support/errors.js";
import { isGzip, zlib } from "../../support/head.js";
import { CatalogueError } from "../errors.js";

export type Input = Pick<ProfileFile, "path" | "name">;

/** The largest shipped catalogue has 0.3 MiB. */
const MAX_BYTES = 4 * 1024 * 1024;

/** The SDK can number 65,536 counters. YAML aliases and inherited sections could multiply a small file without end. */
const MAX_ROWS = 250_000;

/** What a file says of one counter, once, for however many architectures. Absent text is empty. */
export interface Definition {
  name: string;
  block: string;
  event: string;
  expression: string;
  description: string;
  /** The first SDK marked its constants `special`. */
  isConstant?: boolean;
  /** Where its name stands. */
  location: Location;
  /** Where its expression stands, or else its event. */
  valueLocation: Location;
}

export interface Row {
  architecture: string;
  definition: Definition;
}

/** What one catalogue file holds, with the files that it includes. */
export interface CatalogueFile {
  input: Input;
  form: "yaml-list" | "yaml-map" | "xml";
  /** In the order in which the profiler numbers them. */
  rows: Row[];
  /** The legacy `global` section. */
  globals: Definition[];
  /** The tags of the pseudo-XML's sections. */
  sections: string[];
  included: Input[];
  /** Faults that do not stop the reading. */
  faults: Finding[];
}

export function emptyFile(input: Input, form: CatalogueFile["form"]): CatalogueFile {
  return { input, form, rows: [], globals: [], sections: [], included: [], faults: [] };
}

export function limitRows(rows: number, location: Location): void {
  if (rows > MAX_ROWS) throw new CatalogueError(`refused: more than ${MAX_ROWS} counters`, location);
}

export function readText({ path, name }: Input): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile())
    throw new UsageError(`${name}: ${stats ? "not a file" : "no such file or directory"}`);
  if (stats.size > MAX_BYTES) {
    throw new CatalogueError(`refused: larger than ${MAX_BYTES / 2 ** 20} MiB`, { file: name });
  }
  let bytes: Buffer = readFileSync(path);
  try {
    if (isGzip(bytes)) bytes = zlib().gunzipSync(bytes, { maxOutputLength: MAX_BYTES });
  } catch {
    throw new CatalogueError("the gzip stream is damaged or too large", { file: name });
  }
  if (bytes.includes(0)) throw new UsageError(`${name}: not UTF-8 text`);
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
}
