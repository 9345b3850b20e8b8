import type { RuleResult } from "../../model/report.js";
import { asReport } from "../../model/report.js";
import { workflowCommand } from "../../reporters/github.js";
import { formatJunit } from "../../reporters/junit.js";
import { plain } from "../../reporters/plain.js";
import type { Comparison, KernelChange } from "../comparison.js";
import { comparisonSheet, describeChange, labelOf, shortLabels, wholeOf } from "./comparison-sheet.js";
import { sheetText } from "./text.js";

/** GitHub shows no more errors of one step. */
const MAX_ANNOTATIONS = 10;
const MAX_NAME = 160;

/** A test for each kernel, and one for all together. One that is `unsure` is skipped. */
export function comparisonJunit(comparison: Comparison): string {
  const { ok, after, notes, kernels } = comparison;
  const resultOf = (change: KernelChange): RuleResult => ({
    rule: labelOf(change),
    status: !change.ok ? "failed" : change.verdict === "unsure" ? "not-applicable" : "passed",
    summary: describeChange(change),
    examined: 1,
    violations: Number(!change.ok),
    findings: [],
  });
  const results = [...kernels, wholeOf(comparison)].map(resultOf);
  const run = { name: `compare ${after.name}`, ok, files: [], results, usable: notes.join("; ") };
  return formatJunit(asReport(run));
}

export function comparisonGithub(comparison: Comparison): string {
  const failed = [...comparison.kernels, wholeOf(comparison)].filter(({ ok }) => !ok);
  const shortLabelOf = shortLabels(comparison, MAX_NAME);
  const annotations = failed.slice(0, MAX_ANNOTATIONS).map((change) => {
    const name = shortLabelOf(change);
    return workflowCommand(
      "error",
      { title: `Regression: ${name}` },
      plain(`${name}: ${describeChange(change)}`),
    );
  });
  return [...annotations, sheetText(comparisonSheet(comparison))].join("\n");
}
