import { loadCatalogue } from "../counters/catalogue/load.js";
import { catalogueFiles, kindOfFile, orInstalled, type Paths } from "../counters/catalogue/locate.js";
import { CatalogueError } from "../counters/errors.js";
import { readRequests } from "../counters/requests.js";
import type { Report } from "../model/report.js";
import { byPlace } from "../rules/catalogue/shared/lint.js";
import { checkFiles, findingOf, type RuleFinding, type RuleViolation } from "./check-files.js";

export interface LintFinding extends RuleFinding {
  /** The counter at fault, if it is one counter. */
  counter?: string;
  /** Where it holds; empty for a fault of the file as a whole. */
  architectures: string[];
}

/** Of the findings on one line, those on the definition come before those on its expression. */
const ORDER = ["syntax", "shared-events", "duplicates", "references", "cycles", "evaluation"];
const rankOf = ({ rule }: RuleViolation) => ORDER.indexOf(rule.split("/")[1]!);

/** A report has damage only as text. Loading throws it with its own file and line, or refuses what is no catalogue. */
function asViolation(error: unknown): RuleViolation {
  if (!(error instanceof CatalogueError)) throw error;
  return { rule: "catalogue/syntax", severity: "error", message: error.reason, at: error.location };
}

function lintFindingOf({ counters, architectures = [], ...violation }: RuleViolation): LintFinding {
  return { ...findingOf(violation), ...(counters && { counter: counters[0]! }), architectures };
}

/** The report on a catalogue and on the input files among the paths, and all its findings. */
export async function lintReport(paths: Paths, architecture?: string, strict = false) {
  const inputFiles = [paths].flat().filter((path) => kindOfFile(path)?.endsWith("-input"));
  const catalogue = catalogueFiles(orInstalled([paths].flat().filter((path) => !inputFiles.includes(path))));
  const options = { architecture, isComplete: true };
  const linted = await checkFiles("catalogue", catalogue, { rules: "catalogue/*", strict }, options);
  const runs = [linted.report];
  const violations = linted.violations.sort((a, b) => byPlace(a, b) || rankOf(a) - rankOf(b));
  if (linted.isDamaged) await loadCatalogue(catalogue).catch((error) => violations.push(asViolation(error)));
  const syntax = linted.report.results.find(({ rule }) => rule === "catalogue/syntax")!;
  for (const path of syntax.examined > 0 ? inputFiles : []) {
    const choice = { rules: "counters/requested", strict };
    const asked = await checkFiles("counter-input", [path], choice, { catalogue, architecture });
    // This throws the damage.
    if (asked.isDamaged) await readRequests({ path, name: path });
    const architectures = architecture === undefined ? [] : [architecture];
    for (const violation of asked.violations) violations.push({ ...violation, architectures });
    runs.push(asked.report);
  }
  const report: Report = { schemaVersion: 1, ok: runs.every(({ ok }) => ok), runs, results: [], ignored: [] };
  return { report, findings: violations.map(lintFindingOf) };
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
