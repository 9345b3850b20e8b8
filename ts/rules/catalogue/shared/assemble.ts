import { Catalogue } from "../../../counters/catalogue/catalogue.js";
import { dialectOf } from "../../../counters/catalogue/dialect.js";
import type { CatalogueFile, Definition } from "../../../counters/catalogue/file.js";
import { hasBasicCounters, joinFiles, readCatalogueFiles, rowsOf } from "../../../counters/catalogue/load.js";
import { installedCatalogue, type Paths } from "../../../counters/catalogue/locate.js";
import { Scope } from "../../../counters/catalogue/scope.js";

const namesIn = (files: readonly CatalogueFile[]) =>
  new Set(files.flatMap(({ rows }) => rows.map((row) => row.definition.name)));

/** Extra counters come after the catalogue whose counters they use: `base`, or else the installed one. */
async function withBase(files: CatalogueFile[], base?: Paths): Promise<CatalogueFile[]> {
  const paths =
    base ?? (hasBasicCounters(files) || files[0]!.form === "xml" ? undefined : installedCatalogue());
  if (paths === undefined) return files;
  const baseFiles = await readCatalogueFiles(paths);
  const [known, names] = [namesIn(await joinFiles(baseFiles)), namesIn(files)];
  // A file that repeats most of the base is another revision of it.
  if ([...known].filter((name) => names.has(name)).length > known.size / 2) return files;
  return joinFiles([...baseFiles, ...files]);
}

export type Assembled = Awaited<ReturnType<typeof assemble>>;

/** Puts a run's files together as the profiler would. Throws `CatalogueError` if they do not go together. */
export async function assemble(own: readonly CatalogueFile[], base?: Paths, architecture?: string) {
  const files = await withBase(await joinFiles(own), base);
  const dialect = dialectOf(files);
  const rows = rowsOf(files, dialect);
  const catalogue = new Catalogue(dialect, rows);
  const chosen =
    architecture === undefined ? catalogue.architectures : [catalogue.requireArchitecture(architecture)];
  const definitions = new Map(chosen.map((name) => [name, [] as Definition[]]));
  for (const row of rows) definitions.get(row.architecture)?.push(row.definition);
  const scopes = new Map(Array.from(definitions, ([name, all]) => [name, new Scope(all, dialect)]));
  return { files, catalogue, rows, scopes, mayBeExtraCounters: !hasBasicCounters(files) };
}
