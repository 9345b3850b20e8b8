import { loadCatalogue } from "../counters/catalogue/load.js";
import {
  catalogueInputs,
  catalogueOrInstalled,
  kindOfFile,
  type Paths,
} from "../counters/catalogue/locate.js";
import { CatalogueError } from "../counters/errors.js";
import { readRequests } from "../counters/requests.js";
import type { Report } from "../model/report.js";
import { inFileOrder } from "../rules/catalogue/shared/lint.js";
import { checkFiles, findingOf, type RuleFinding, type RuleViolation } from "./check-files.js";

export interface LintFinding extends RuleFinding {
  /** The counter at fault, if it is one counter. */
  counter?: string;
  /** Where it holds; empty for a fault of the file as a whole. */
  architectures: string[];
}

/** Of the findings on one line, those on the definition come before those on its expression. */
const ON_DEFINITIONS = ["catalogue/syntax", "catalogue/duplicates", "catalogue/shared-events"];
const rankOf = ({ rule }: RuleViolation) => Number(!ON_DEFINITIONS.includes(rule));

/** A report has damage only as text. Loading throws it with its own file and line, or refuses what is no catalogue. */
async function damageOf(files: Paths): Promise<RuleViolation[]> {
  const error = await loadCatalogue(files).then(
    () => undefined,
    (thrown) => thrown,
  );
  if (error && !(error instanceof CatalogueError)) throw error;
  return error
    ? [{ rule: "catalogue/syntax", severity: "error", message: error.reason, at: error.location }]
    : [];
}

/** The report on a catalogue and on the input files among the paths, and all its findings. */
export async function lintReport(paths: Paths, architecture?: string, strict = false) {
  const inputFiles = [paths].flat().filter((path) => kindOfFile(path)?.endsWith("-input"));
  const files = catalogueOrInstalled([paths].flat().filter((path) => !inputFiles.includes(path)));
  const inputs = catalogueInputs(files);
  const run = { name: inputs[0]!.name, format: "catalogue", inputs } as const;
  const linted = await checkFiles(run, { rules: "catalogue/*", strict }, { architecture, isComplete: true });
  const runs = [linted.report];
  let violations = linted.isDamaged
    ? await damageOf(files)
    : linted.violations.sort((a, b) => inFileOrder(a, b) || rankOf(a) - rankOf(b));
  const hasCounters = linted.report.results.some(
    ({ rule, examined }) => rule === "catalogue/syntax" && examined > 0,
  );
  for (const name of hasCounters ? inputFiles : []) {
    const input = { path: name, name };
    const run = { name, format: "counter-input", inputs: [input] } as const;
    const asked = await checkFiles(
      run,
      { rules: "counters/requested", strict },
      { catalogue: files, architecture },
    );
    // This throws the damage.
    if (asked.isDamaged) await readRequests(input);
    const architectures = architecture === undefined ? [] : [architecture];
    violations = violations.concat(asked.violations.map((violation) => ({ ...violation, architectures })));
    runs.push(asked.report);
  }
  const report: Report = { schemaVersion: 1, ok: runs.every(({ ok }) => ok), runs, results: [], ignored: [] };
  const findings = violations.map((violation): LintFinding => {
    const { counters, architectures = [] } = violation;
    return { ...findingOf(violation), ...(counters && { counter: counters[0]! }), architectures };
  });
  return { report, findings };
}

/**
 * Everything that is wrong with a catalogue and its extra counters, by file and line.
 * A profiler's input file among the paths is checked against them.
 */
export async function lintCatalogue(
  paths: Paths,
  { architecture }: { architecture?: string | undefined } = {},
): Promise<LintFinding[]> {
  return (await lintReport(paths, architecture)).findings;
}
