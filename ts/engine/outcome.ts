import type { Finding, RuleResult, Severity } from "../model/report.js";
import type { Rule, Violation } from "../rules/rule.js";
import { count } from "../support/wording.js";
import { FindingCollector } from "./findings.js";

export interface ReportedRule {
  rule: Rule;
  /** Overrides the severity of all its findings. */
  severity?: Severity | undefined;
  /** It was asked for by its exact id, so not being applicable is a failure. */
  required?: boolean;
  /** Says whether the user has accepted a finding. One about a whole job has no run. */
  accepts?: ((finding: Finding, run: string | undefined) => boolean) | undefined;
}

export function notApplicable({ rule, required }: ReportedRule, reason: string): RuleResult {
  const result = { rule: rule.id, examined: 0, violations: 0, findings: [] };
  if (!required) return { ...result, status: "not-applicable", summary: reason };
  const message = `asked for by its id, but not applicable: ${reason}`;
  return {
    ...result,
    status: "failed",
    violations: 1,
    findings: [{ message, severity: "error", locations: [] }],
  };
}

/** What one rule has said about a run, or about a job. */
export class Outcome {
  protected examined = 0;
  protected readonly collector: FindingCollector;
  private summary: string | undefined;
  private skipReason: string | undefined;

  constructor(
    protected readonly planned: ReportedRule,
    run?: string,
  ) {
    const { rule, severity, accepts } = planned;
    this.collector = new FindingCollector({
      defaultSeverity: rule.severity ?? "error",
      forcedSeverity: severity,
      accepts: accepts && ((finding) => accepts(finding, run)),
    });
  }

  // Arrow functions, so that a rule can destructure its context.
  examine = (count: number): void => {
    this.examined += count;
  };

  report = (violation: Violation): void => {
    if (typeof violation?.message !== "string") throw new TypeError("report() takes { message, at }");
    this.collector.add(violation);
  };

  summarize = (summary: string): void => {
    this.summary = summary;
  };

  skip = (reason: string): void => {
    this.skipReason ??= reason;
  };

  result(whyNothing = () => "there was nothing to examine"): RuleResult {
    const { examined, collector } = this;
    const { id, hint } = this.planned.rule;
    const { error, warning, accepted } = collector.counts;
    const violations = error + warning;
    if (examined + violations + accepted === 0)
      return notApplicable(this.planned, this.skipReason ?? whyNothing());
    const status = error > 0 ? "failed" : warning > 0 ? "warned" : "passed";
    const result: RuleResult = { rule: id, status, examined, violations, findings: collector.findings() };
    if (violations > 0) {
      const among = examined >= violations ? ` in ${examined} examined` : "";
      // The rule's own summary would count the accepted ones too.
      const summary = accepted > 0 ? undefined : this.summary;
      result.summary = summary ?? `${count(violations, "finding")}${among}`;
      if (hint) result.hint = hint;
    }
    if (accepted > 0) result.accepted = accepted;
    return result;
  }
}
