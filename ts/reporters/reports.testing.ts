import { type GenerateOptions, generateRun } from "../../fixtures/index.js";
import { check } from "../engine/check.js";
import type { CheckOptions } from "../engine/options.js";
import type { Report, RuleResult, RunReport } from "../model/report.js";
import { scratchFolder } from "../testing/environment.js";

/** What each format would act on, if it were not kept as text. */
export const AWKWARD_NAME =
  "::error::a</script><script>document.title='run'</script><b id=\"bold\">\x1b[31m\x9b2J\n::warning::b\r##[error]c ```|*d* ]]>&amp; %0A";

/** The same as a report shows it. */
export const SHOWN_NAME_PART =
  "</script><script>document.title='run'</script><b id=\"bold\">\\u001b[31m\\u009b2J\\n";

export function syntheticReport(run: GenerateOptions = {}, options: CheckOptions = {}): Promise<Report> {
  return check(generateRun(scratchFolder(), run).folder, options);
}

export function result(
  rule: string,
  status: RuleResult["status"],
  more: Partial<RuleResult> = {},
): RuleResult {
  const severity = status === "warned" ? "warning" : "error";
  const isClean = status === "passed" || status === "not-applicable";
  const findings = isClean
    ? []
    : [{ message: "it is wrong", severity, locations: [{ file: "a.csv", line: 3 }] }];
  return { rule, status, examined: 5, violations: findings.length, findings, ...more } as RuleResult;
}

export function run(name: string, ...results: RuleResult[]): RunReport {
  const ok = results.every(({ status }) => status !== "failed" && status !== "crashed");
  return { name, ok, files: [`${name}_results.json`], results };
}

export function reportOn(runs: RunReport[], more: Partial<Report> = {}): Report {
  return { schemaVersion: 1, ok: runs.every(({ ok }) => ok), runs, results: [], ignored: [], ...more };
}

/** Has this text wherever a profile, or the name of its file, can put any. */
export function reportSaying(text: string): Report {
  const location = { file: text, line: 1 };
  const records = [{ location, domain: "marker_api", cells: { name: text, start: "1", end: "9" } }];
  const findings = [{ message: text, severity: "error" as const, locations: [location], records }];
  const results = [
    result("a/b", "failed", { summary: text, hint: text, findings }),
    result("a/c", "not-applicable", { summary: text }),
  ];
  const spans = [{ lane: text, domain: "marker_api", name: text, start: "1", end: "9", file: text }];
  const timelines = [{ rule: "a/b", finding: 0, start: "0", end: "10", spans, thinned: [] }];
  const overview = { kernels: [{ name: text, calls: 1, total: "8" }], timelines };
  const runs = [text, `${text}2`].map((name) => ({ ...run(name, ...results), overview }));
  return reportOn(runs, { ignored: [{ file: text, reason: text }] });
}
