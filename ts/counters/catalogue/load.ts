import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { UsageError } from "../../support/errors.js";
import { CatalogueError } from "../errors.js";
import type { Dialect } from "../expression/syntax.js";
import { isCatalogueKind, recognise } from "../recognise.js";
import { Catalogue } from "./catalogue.js";
import { kindOf } from "./counter.js";
import { dialectOf } from "./dialect.js";
import type { Input } from "./file.js";
import { type CatalogueFile, limitRows, type Row, readText } from "./file.js";
import { catalogueFiles, kindOfFile, type Paths } from "./locate.js";
import { readXmlCatalogue } from "./read-xml.js";

const FORM_NAMES = { "yaml-list": "YAML in list form", "yaml-map": "YAML in map form", xml: "pseudo-XML" };

/** Parsing the YAML takes a third of a second, and every run of a check, and every request from Python, asks again. */
const MAX_CACHED = 8;
const cache = new Map<string, { file: CatalogueFile; text: string }>();

export async function readCatalogueFile(input: Input): Promise<CatalogueFile> {
  const key = `${input.name}\0${input.path}`;
  const text = readText(input);
  const cached = cache.get(key);
  if (cached?.text === text) return cached.file;
  const kind = recognise(text);
  if (!isCatalogueKind(kind)) throw new UsageError(`${input.name}: not a counter catalogue`);
  if (kind === "xml") return readXmlCatalogue(text, input);
  const file = (await import("./read-yaml.js")).readYamlCatalogue(text, input);
  if (cache.size >= MAX_CACHED) cache.clear();
  cache.set(key, { file, text });
  return file;
}

export function hasBasicCounters(files: readonly CatalogueFile[]): boolean {
  return files.some(({ rows }) => rows.some(({ definition }) => kindOf(definition) === "basic"));
}

export async function readCatalogueFiles(paths: Paths): Promise<CatalogueFile[]> {
  const files: CatalogueFile[] = [];
  for (const path of catalogueFiles(paths)) files.push(await readCatalogueFile({ path, name: path }));
  return files;
}

/** The files that make up one catalogue: each once, though it is named twice or another includes it. */
export async function joinFiles(given: readonly CatalogueFile[]): Promise<CatalogueFile[]> {
  const byPath = new Map(given.map((file) => [realpathSync(file.input.path), file]));
  for (const { path } of [...byPath.values()].flatMap(({ included }) => included))
    byPath.delete(realpathSync(path));
  const files = [...byPath.values()];
  const { form, input } = files[0]!;
  // The SDK loads its two pseudo-XML files side by side, with no include.
  const beside = (path: string) => join(dirname(path), "basic_counters.xml");
  const basic = { path: beside(input.path), name: beside(input.name) };
  if (form === "xml" && !hasBasicCounters(files) && kindOfFile(basic.path) === "xml") {
    if (!byPath.has(realpathSync(basic.path))) files.unshift(await readCatalogueFile(basic));
  }
  const stranger = files.find((file) => file.form !== form);
  if (stranger) {
    const forms = `it is ${FORM_NAMES[stranger.form]} but ${input.name} is ${FORM_NAMES[form]}`;
    const reason = `${forms}, so the profiler would not read its counters`;
    throw new CatalogueError(reason, { file: stranger.input.name, line: 1 });
  }
  return files;
}

export function rowsOf(files: readonly CatalogueFile[], dialect: Dialect): Row[] {
  const rows = files.flatMap((file) => file.rows);
  // Only rocprof v1 and v2 add the section `global` to every architecture.
  if (dialect === "sdk") return rows;
  const globals = files.flatMap((file) => file.globals);
  const architectures = [...new Set(rows.map((row) => row.architecture))];
  limitRows(architectures.length * globals.length, { file: files[0]!.input.name });
  for (const architecture of architectures) {
    for (const definition of globals) rows.push({ architecture, definition });
  }
  return rows;
}

/**
 * Loads a catalogue of any generation. Further files add to the first, as extra counters do.
 * Throws `UsageError` for a file that is missing or no catalogue, and `CatalogueError` for a damaged one.
 */
export async function loadCatalogue(paths: Paths): Promise<Catalogue> {
  const files = await joinFiles(await readCatalogueFiles(paths));
  const dialect = dialectOf(files);
  return new Catalogue(dialect, rowsOf(files, dialect));
}
