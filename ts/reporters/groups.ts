import { isFailure, type Report, type RuleResult } from "../model/report.js";
import { groupBy } from "../support/group-by.js";
import { count, listFew } from "../support/wording.js";

/** A rule that says more different things than this, over a job's runs, is shown for one run only. */
const MAX_VARIANTS = 3;
const MAX_NAMED_RUNS = 5;

/** A failure or a warning, and the runs that it stands for. */
export interface ResultGroup {
  result: RuleResult;
  /** The first is the run of `result`. There is none if it concerns the runs together. */
  runs: string[];
  /** Whether it fails the check, as a warning does in a strict one. */
  fails: boolean;
}

export function isStrict({ runs }: Report): boolean {
  return runs.some((run) => run.strict);
}

/** Failures and then warnings, with what repeats from run to run folded into one. */
export function groupResults(report: Report): ResultGroup[] {
  const notable = (results: RuleResult[], runs: string[], strict?: boolean) =>
    results
      .filter((result) => isFailure(result, true))
      .map((result) => ({ result, runs, fails: isFailure(result, strict) }));
  const ofRuns = report.runs.flatMap(({ results, name, strict }) => notable(results, [name], strict));
  const folded = groupBy(ofRuns, ({ result, fails }) => `${result.rule} ${result.status} ${fails}`).flatMap(
    (ofRule) => {
      const variants = groupBy(ofRule, ({ result }) =>
        [result.summary, ...result.findings.map(({ message }) => message)].join("\n"),
      );
      return (variants.length > MAX_VARIANTS ? [ofRule] : variants).map((alike) => ({
        ...alike[0]!,
        runs: alike.flatMap(({ runs }) => runs),
      }));
    },
  );
  const groups = [...folded, ...notable(report.results, [], isStrict(report))];
  return groups.sort((a, b) => Number(isFailure(b.result)) - Number(isFailure(a.result)));
}

/** Says which runs a group is about, unless the report has only one. */
export function whereFound({ runs: [first, ...others] }: ResultGroup, report: Report): string | undefined {
  if (report.runs.length < 2) return undefined;
  if (first === undefined) return "In the runs together";
  if (others.length === 0) return `In ${first}`;
  return `In ${first}, and in ${count(others.length, "more run")} (${listFew(others, MAX_NAMED_RUNS)})`;
}
