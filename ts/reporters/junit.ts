import { isFailure, type Report, type RuleResult } from "../model/report.js";
import { isStrict } from "./groups.js";
import { element, escapeMarkup } from "./markup.js";
import { plain } from "./plain.js";
import { formatResult, ignoredNotes } from "./text.js";
import { isUnfinished, UNFINISHED } from "./verdicts.js";

type Outcome = "failure" | "error" | "skipped" | "system-out";

interface Case {
  result: RuleResult;
  /** The element that says how it went; a pass has none. */
  outcome: Outcome | undefined;
}

function casesOf(results: readonly RuleResult[], strict: boolean | undefined): Case[] {
  const outcomeOf = (result: RuleResult): Outcome | undefined => {
    if (result.status === "crashed") return "error";
    if (isFailure(result, strict)) return "failure";
    if (result.status === "not-applicable") return "skipped";
    return result.status === "warned" ? "system-out" : undefined;
  };
  return results.map((result) => ({ result, outcome: outcomeOf(result) }));
}

const having = (cases: readonly Case[], wanted: Outcome) =>
  cases.filter(({ outcome }) => outcome === wanted).length;

/** Rules are not timed, but some readers of the format need the attribute. */
function totals(cases: readonly Case[]) {
  return { tests: cases.length, failures: having(cases, "failure"), errors: having(cases, "error"), time: 0 };
}

function detail({ result, outcome }: Case): string {
  if (!outcome) return "";
  const message = result.summary ?? result.findings[0]?.message ?? result.status;
  if (outcome === "skipped") return element(outcome, { message });
  const text = escapeMarkup(formatResult(result));
  return element(outcome, outcome === "system-out" ? {} : { message, type: result.status }, text);
}

function suite(name: string, cases: readonly Case[], notes: readonly string[]): string {
  const children = [
    ...cases.map((each) =>
      element("testcase", { name: each.result.rule, classname: name, time: 0 }, detail(each)),
    ),
    ...(notes.length > 0 ? [element("system-out", {}, escapeMarkup(notes.map(plain).join("\n")))] : []),
  ];
  const content = `${children.map((child) => `\n    ${child}`).join("")}\n  `;
  return element("testsuite", { name, ...totals(cases), skipped: having(cases, "skipped") }, content);
}

/** A suite for each run and a test for each rule, as under pytest and vitest. */
export function formatJunit(report: Report): string {
  const unfinished: RuleResult = {
    rule: "finished",
    status: "crashed",
    summary: UNFINISHED,
    examined: 0,
    violations: 0,
    findings: [],
  };
  const ofJob = casesOf([...report.results, ...(isUnfinished(report) ? [unfinished] : [])], isStrict(report));
  const suites = [
    ...report.runs.map(({ name, results, strict, usable }) => ({
      name,
      cases: casesOf(results, strict),
      notes: usable ? [usable] : [],
    })),
    { name: "job", cases: ofJob, notes: ignoredNotes(report) },
  ].filter(({ cases, notes }) => cases.length + notes.length > 0);
  const content = `${suites.map(({ name, cases, notes }) => `\n  ${suite(name, cases, notes)}`).join("")}\n`;
  const attributes = { name: "rocprof-check", ...totals(suites.flatMap(({ cases }) => cases)) };
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element("testsuites", attributes, content)}\n`;
}
