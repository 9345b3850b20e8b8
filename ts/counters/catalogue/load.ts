import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Input } from "../../readers/reader.js";
import { UsageError } from "../../support/errors.js";
import { CatalogueError } from "../errors.js";
import type { Dialect } from "../expression/syntax.js";
import { isCatalogueKind, recognise } from "../recognise.js";
import { Catalogue, kindOf } from "./catalogue.js";
import { dialectOf } from "./dialect.js";
import { catalogueInputs, kindOfFile, type Paths } from "./locate.js";
import { readXmlCatalogue } from "./read-xml.js";
import { limitRows, type Row, readText, type Source } from "./source.js";

const FORM_NAMES = { "yaml-list": "YAML in list form", "yaml-map": "YAML in map form", xml: "pseudo-XML" };

/** Parsing the YAML takes a third of a second, and every run of a check, and every request from Python, asks again. */
const MAX_CACHED = 8;
const cache = new Map<string, { source: Source; text: string }>();

export async function readSource(input: Input): Promise<Source> {
  const key = `${input.name}\0${input.path}`;
  const text = readText(input);
  const cached = cache.get(key);
  if (cached?.text === text) return cached.source;
  const kind = recognise(text);
  if (!isCatalogueKind(kind)) throw new UsageError(`${input.name}: not a counter catalogue`);
  if (kind === "xml") return readXmlCatalogue(text, input);
  const source = (await import("./read-yaml.js")).readYamlCatalogue(text, input);
  if (cache.size >= MAX_CACHED) cache.clear();
  cache.set(key, { source, text });
  return source;
}

export function hasBasicCounters(sources: readonly Source[]): boolean {
  return sources.some(({ rows }) => rows.some(({ definition }) => kindOf(definition) === "basic"));
}

/** Reads each file once, though it is named twice or another includes it. */
export async function readSources(inputs: readonly Input[]): Promise<Source[]> {
  const byPath = new Map<string, Source>();
  for (const input of inputs) {
    const source = await readSource(input);
    byPath.set(realpathSync(input.path), source);
  }
  for (const { path } of [...byPath.values()].flatMap(({ included }) => included))
    byPath.delete(realpathSync(path));
  const sources = [...byPath.values()];
  const { form, input } = sources[0]!;
  // The SDK loads its two pseudo-XML files side by side, with no include.
  const beside = (path: string) => join(dirname(path), "basic_counters.xml");
  const basic = { path: beside(input.path), name: beside(input.name) };
  if (form === "xml" && !hasBasicCounters(sources) && kindOfFile(basic.path) === "xml") {
    if (!byPath.has(realpathSync(basic.path))) sources.unshift(await readSource(basic));
  }
  const stranger = sources.find((source) => source.form !== form);
  if (stranger) {
    const forms = `it is ${FORM_NAMES[stranger.form]} but ${input.name} is ${FORM_NAMES[form]}`;
    throw new CatalogueError(`${forms}, so the profiler would not read its counters`, {
      file: stranger.input.name,
      line: 1,
    });
  }
  return sources;
}

export function rowsOf(sources: readonly Source[], dialect: Dialect): Row[] {
  const rows = sources.flatMap((source) => source.rows);
  // The SDK read `global` too, but never applied it.
  if (dialect === "sdk") return rows;
  const globals = sources.flatMap((source) => source.globals);
  const architectures = [...new Set(rows.map((row) => row.architecture))];
  limitRows(architectures.length * globals.length, { file: sources[0]!.input.name });
  return [
    ...rows,
    ...architectures.flatMap((architecture) => globals.map((definition) => ({ architecture, definition }))),
  ];
}

function catalogueOf(sources: readonly Source[]): Catalogue {
  const dialect = dialectOf(sources);
  return new Catalogue(dialect, rowsOf(sources, dialect));
}

/**
 * Loads a catalogue of any generation. Further files add to the first, as extra counters do.
 * Throws `UsageError` for a file that is missing or no catalogue, and `CatalogueError` for a damaged one.
 */
export async function loadCatalogue(paths: Paths): Promise<Catalogue> {
  return catalogueOf(await readSources(catalogueInputs(paths)));
}
