import type { Input } from "../../readers/reader.js";
import { Catalogue } from "../catalogue/catalogue.js";
import { CONSTANTS } from "../catalogue/constants.js";
import { dialectOf } from "../catalogue/dialect.js";
import { hasBasicCounters, loadCatalogue, readSources, rowsOf } from "../catalogue/load.js";
import {
  catalogueInputs,
  catalogueOrInstalled,
  installedCatalogue,
  kindOfFile,
  type Paths,
} from "../catalogue/locate.js";
import type { Definition, Source } from "../catalogue/source.js";
import { CatalogueError, ExpressionError } from "../errors.js";
import type { Dialect } from "../expression/syntax.js";
import { readRequests, whyUnavailable } from "../requests.js";
import { definitionFaults } from "./definitions.js";
import { type Fault, FaultLog, type LintFinding } from "./findings.js";
import { evaluationFaults } from "./pitfalls.js";
import { cycleFaults, referenceFaults } from "./references.js";
import { Scope, treeOf } from "./scope.js";

/** A counter's id has 16 bits in a record's. */
const MAX_IDS = 65_536;

function* faultsOf(
  definitions: readonly Definition[],
  dialect: Dialect,
  isExtraAlone: boolean,
): Iterable<Fault> {
  yield* definitionFaults(definitions, dialect);
  for (const definition of definitions) {
    const { name: counter, expression, valueLocation } = definition;
    const tree = expression && treeOf(definition, dialect);
    if (!(tree instanceof ExpressionError)) continue;
    yield { check: "syntax", severity: "error", counter, message: tree.message, locations: [valueLocation] };
  }
  const scope = new Scope(definitions, dialect);
  yield* referenceFaults(scope, isExtraAlone);
  yield* cycleFaults(scope);
  yield* evaluationFaults(scope);
}

function fileFault(message: string, locations: LintFinding["locations"]): LintFinding {
  return { rule: "catalogue/syntax", severity: "error", message, locations, architectures: [] };
}

function lintSources(sources: readonly Source[], architecture?: string): Lint {
  const dialect = dialectOf(sources);
  const rows = rowsOf(sources, dialect);
  const catalogue = new Catalogue(dialect, rows);
  const chosen =
    architecture === undefined ? catalogue.architectures : [catalogue.requireArchitecture(architecture)];
  const definitions = new Map(chosen.map((name) => [name, [] as Definition[]]));
  for (const row of rows) definitions.get(row.architecture)?.push(row.definition);
  const log = new FaultLog();
  const isExtraAlone = !hasBasicCounters(sources);
  for (const [name, own] of definitions) {
    for (const fault of faultsOf(own, dialect, isExtraAlone)) log.add(name, fault);
  }
  const findings = sources.flatMap(({ faults }) =>
    faults.map(({ message, locations }) => fileFault(message, locations)),
  );
  const whole = [{ file: sources[0]!.input.name }];
  const ids = rows.length + catalogue.architectures.length * CONSTANTS[dialect].length;
  if (rows.length === 0) findings.push(fileFault("no counter is defined for any architecture", whole));
  if (dialect === "sdk" && ids > MAX_IDS)
    findings.push(fileFault(`needs ${ids} ids; the profiler has ${MAX_IDS}`, whole));
  const place = ({ locations: [first] }: LintFinding) =>
    `${first!.file}\0${String(first!.line ?? 0).padStart(9)}`;
  const all = [...findings, ...log.findings()];
  all.sort((a, b) => Number(place(a) > place(b)) - Number(place(a) < place(b)));
  return { findings: all, rows: [...definitions.values()].flat().length, isExtraAlone };
}

/** Extra counters come after the catalogue whose counters they use: `base`, or else the installed one. */
async function withBase(sources: Source[], base?: Paths): Promise<Source[]> {
  const paths =
    base ?? (hasBasicCounters(sources) || sources[0]!.form === "xml" ? undefined : installedCatalogue());
  if (paths === undefined) return sources;
  const inputs = catalogueInputs(paths);
  const known = new Set(
    (await readSources(inputs)).flatMap(({ rows }) => rows.map((row) => row.definition.name)),
  );
  const names = new Set(sources.flatMap(({ rows }) => rows.map((row) => row.definition.name)));
  // A file that repeats most of the base is another revision of it.
  if ([...known].filter((name) => names.has(name)).length > known.size / 2) return sources;
  return readSources([...inputs, ...sources.map(({ input }) => input)]);
}

export interface Lint {
  findings: LintFinding[];
  /** Pairs of architecture and counter. */
  rows: number;
  /** There is no basic counter, so these may be extra counters whose catalogue was not given. */
  isExtraAlone: boolean;
}

export async function lintFiles(
  inputs: readonly Input[],
  { base, architecture }: { base?: Paths | undefined; architecture?: string | undefined },
): Promise<Lint> {
  try {
    return lintSources(await withBase(await readSources(inputs), base), architecture);
  } catch (error) {
    if (!(error instanceof CatalogueError)) throw error;
    return { findings: [fileFault(error.reason, [error.location])], rows: 0, isExtraAlone: false };
  }
}

/**
 * Everything that is wrong with a catalogue and its extra counters, by file and line.
 * A profiler's input file among the paths is checked against them.
 */
export async function lintCatalogue(
  paths: Paths,
  { architecture }: { architecture?: string | undefined } = {},
): Promise<LintFinding[]> {
  const inputFiles = [paths].flat().filter((path) => kindOfFile(path)?.endsWith("-input"));
  const files = catalogueOrInstalled([paths].flat().filter((path) => !inputFiles.includes(path)));
  const { findings, rows } = await lintFiles(catalogueInputs(files), { architecture });
  if (rows === 0 || inputFiles.length === 0) return findings;
  const catalogue = await loadCatalogue(files);
  const architectures = architecture === undefined ? undefined : [architecture];
  for (const path of inputFiles) {
    for (const { name: counter, location } of await readRequests({ path, name: path })) {
      const message = whyUnavailable(counter, catalogue, architectures);
      if (message) {
        findings.push({
          rule: "counters/requested",
          severity: "error",
          message,
          locations: [location],
          counter,
          architectures: architectures ?? [],
        });
      }
    }
  }
  return findings;
}
