import { isFailure, type Report, type RuleResult, type RunReport } from "../model/report.js";
import { groupBy } from "../support/group-by.js";
import { count, list, shorten } from "../support/wording.js";
import { isStrict } from "./groups.js";

const MAX_REASONS = 3;
const MAX_REASON_LENGTH = 240;
/** Most rules that do not apply are for another kind of run, and need no reason each. */
const OTHER_KIND_OF_RUN = /^(the run has no|no file of the run has) /;
const NO_INPUT = "no such records or files";

export const UNFINISHED = "the check did not finish, or something failed outside the rules";

export const verdictWord = (ok: boolean) => (ok ? "OK" : "NOT OK");

export const familyOf = (rule: string) => rule.split("/")[0]!;

/** The families that have a rule which was applicable. */
export function appliedFamilies(results: readonly RuleResult[]): Set<string> {
  return new Set(
    results.filter(({ status }) => status !== "not-applicable").map(({ rule }) => familyOf(rule)),
  );
}

export function allResults({ runs, results }: Report): RuleResult[] {
  return [...runs.flatMap((run) => run.results), ...results];
}

export function tally(results: readonly RuleResult[]) {
  const having = (status: string) => results.filter((result) => result.status === status).length;
  return {
    passed: having("passed"),
    failed: results.filter((result) => isFailure(result)).length,
    warned: having("warned"),
    notApplicable: having("not-applicable"),
    accepted: results.reduce((sum, result) => sum + (result.accepted ?? 0), 0),
  };
}

function describeTally(results: readonly RuleResult[], strict: boolean | undefined): string {
  const { passed, failed, warned, accepted } = tally(results);
  const counts = `${passed} passed, ${failed} failed, ${warned} warned`;
  const notes = [
    strict && warned > 0 && "warnings count as failures",
    accepted > 0 && `${count(accepted, "finding")} accepted`,
  ];
  return [counts, ...notes].filter(Boolean).join("; ");
}

export function runVerdict({ ok, name, files, results, strict }: RunReport): string {
  return `${verdictWord(ok)} ${name}: ${count(files.length, "file")}; ${describeTally(results, strict)}`;
}

/** True if no result shows why the report is not ok, as when pytest was interrupted. */
export function isUnfinished(report: Report): boolean {
  const { ok, runs, results } = report;
  return !ok && runs.every((run) => run.ok) && !results.some((result) => isFailure(result, isStrict(report)));
}

/** The report in one line. With one run, what concerns the job counts as that run's. */
export function jobVerdict(report: Report): string {
  const { ok, runs, results } = report;
  const good = runs.filter((run) => run.ok).length;
  const together = results.length > 0 ? `; across runs: ${describeTally(results, isStrict(report))}` : "";
  const verdict =
    runs.length === 1
      ? runVerdict({ ...runs[0]!, ok, results: allResults(report) })
      : `${verdictWord(ok)} ${count(runs.length, "run")}: ${good} OK, ${runs.length - good} not OK${together}`;
  return isUnfinished(report) ? `${verdict}; ${UNFINISHED}` : verdict;
}

/** The rules that were applicable to no run, and how many were to all runs and to some. */
export function coverageOf(report: Report) {
  const byRule = groupBy(allResults(report), ({ rule }) => rule);
  const isLeftOut = ({ status }: RuleResult) => status === "not-applicable";
  const unchecked = byRule.filter((results) => results.every(isLeftOut)).map((results) => results[0]!);
  const partly = byRule.filter((results) => results.some(isLeftOut)).length - unchecked.length;
  return { rules: byRule.length, partly, unchecked };
}

/** Many rules are counted, and named only by the families that were left out whole. */
function nameRules(ids: readonly string[], checkedFamilies: ReadonlySet<string>): string {
  if (ids.length <= 2) return list(ids);
  const whole = [...new Set(ids.map(familyOf))].filter((family) => !checkedFamilies.has(family));
  return `${ids.length} rules${whole.length > 0 ? `, among them ${list(whole.map((family) => `${family}/*`))}` : ""}`;
}

function describeUnchecked(unchecked: readonly RuleResult[], checkedFamilies: ReadonlySet<string>): string {
  const reasonOf = ({ summary = "not applicable" }: RuleResult) =>
    OTHER_KIND_OF_RUN.test(summary) ? NO_INPUT : summary;
  const byReason = groupBy(unchecked, reasonOf).sort((a, b) => b.length - a.length);
  const clauses = byReason.slice(0, MAX_REASONS).map((results) => {
    const names = nameRules(
      results.map(({ rule }) => rule),
      checkedFamilies,
    );
    return `${names} (${shorten(reasonOf(results[0]!), MAX_REASON_LENGTH)})`;
  });
  const rest = byReason.slice(MAX_REASONS).flat().length;
  return [...clauses, ...(rest > 0 ? [`${rest} more (the JSON report has every reason)`] : [])].join("; ");
}

/** What was checked, what was not, and why. */
export function coverageLine(report: Report): string {
  const { rules, partly, unchecked } = coverageOf(report);
  const some = partly > 0 ? `, ${partly} of them in some runs only` : "";
  const checked = `Checked ${rules - unchecked.length} of ${count(rules, "rule")}${some}.`;
  return unchecked.length > 0
    ? `${checked} Not checked: ${describeUnchecked(unchecked, appliedFamilies(allResults(report)))}.`
    : checked;
}
