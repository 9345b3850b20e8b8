import { isFailure, type Report, type RuleResult, type RunReport } from "../model/report.js";
import { groupBy } from "../support/group-by.js";
import { sumOf } from "../support/statistics.js";
import { count } from "../support/wording.js";
import { isStrict } from "./groups.js";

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
    accepted: sumOf(results, (result) => result.accepted),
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
  const unfinished = isUnfinished(report) && UNFINISHED;
  if (runs.length === 1)
    return [runVerdict({ ...runs[0]!, ok, results: allResults(report) }), unfinished]
      .filter(Boolean)
      .join("; ");
  const bad = runs.filter((run) => !run.ok).length;
  const together = results.filter((result) => isFailure(result, isStrict(report))).length;
  const { warned } = tally(allResults(report));
  const clauses = [
    (ok || bad > 0) && `${runs.length - bad} OK, ${bad} not OK`,
    together > 0 && `${count(together, "rule")} failed across the runs`,
    unfinished,
    count(warned, "warning"),
  ];
  return `${verdictWord(ok)} ${count(runs.length, "run")}: ${clauses.filter(Boolean).join("; ")}`;
}

/** The rules that were applicable to no run, and how many were to all runs and to some. */
export function coverageOf(report: Report) {
  const byRule = groupBy(allResults(report), ({ rule }) => rule);
  const isLeftOut = ({ status }: RuleResult) => status === "not-applicable";
  const unchecked = byRule.filter((results) => results.every(isLeftOut)).map((results) => results[0]!);
  const partly = byRule.filter((results) => results.some(isLeftOut)).length - unchecked.length;
  return { rules: byRule.length, partly, unchecked };
}
