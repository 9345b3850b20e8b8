import type { Finding, RuleResult, Severity } from "../model/report.js";
import type { Rule, Violation } from "../rules/rule.js";
import { count } from "../support/wording.js";
import { Doubts, type HeardViolation, underminedBy } from "./doubts.js";
import { FindingCollector, rowsOf } from "./findings.js";

/** Hears every violation, also those beyond the findings that are kept. */
export type ViolationListener = (heard: HeardViolation) => void;

export interface ReportedRule {
  rule: Rule;
  /** Overrides the severity of all its findings. */
  severity?: Severity | undefined;
  /** It was asked for by its exact id, so not being applicable is a failure. */
  required?: boolean;
  /** Says whether the user has accepted a finding. One about a whole job has no run. */
  accepts?: ((finding: Finding, run: string | undefined) => boolean) | undefined;
}

export function notApplicable({ rule, required }: ReportedRule, reason: string, remedy?: string): RuleResult {
  if (!required) {
    const status = "not-applicable";
    const result: RuleResult = {
      rule: rule.id,
      examined: 0,
      violations: 0,
      findings: [],
      status,
      summary: reason,
    };
    if (remedy) result.remedy = remedy;
    return result;
  }
  const message = `asked for by its id, but not applicable: ${reason}`;
  return {
    rule: rule.id,
    examined: 0,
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
  private readonly doubts = new Doubts();
  private fittingHint: string | undefined;
  private skipped: [reason: string, remedy: string | undefined] | undefined;

  constructor(
    protected readonly planned: ReportedRule,
    run?: string,
    private readonly onViolation?: ViolationListener,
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
    const { rule } = this.planned;
    const { accepted } = this.collector.counts;
    const [rows, severity] = [rowsOf(violation), this.collector.add(violation)];
    const heard = {
      rule: rule.id,
      violation,
      severity,
      isAccepted: this.collector.counts.accepted > accepted,
      rows,
      undermines: underminedBy(violation, rows, rule),
    };
    this.doubts.add(heard);
    this.onViolation?.(heard);
  };

  summarize = (summary: string): void => {
    this.summary = summary;
  };

  hint = (hint: string): void => {
    this.fittingHint = hint;
  };

  skip = (reason: string, remedy?: string): void => {
    this.skipped ??= [reason, remedy];
  };

  result(whyNothing = () => "there was nothing to examine"): RuleResult {
    const { examined, collector } = this;
    const { id } = this.planned.rule;
    const hint = this.fittingHint ?? this.planned.rule.hint;
    const { error, warning, accepted } = collector.counts;
    const violations = error + warning;
    if (examined + violations + accepted === 0)
      return notApplicable(this.planned, ...(this.skipped ?? [whyNothing(), undefined]));
    const status = error > 0 ? "failed" : warning > 0 ? "warned" : "passed";
    const result: RuleResult = { rule: id, status, examined, violations, findings: collector.findings() };
    if (violations > 0) {
      const among = examined >= violations ? ` in ${examined} examined` : "";
      // The rule's own summary would count the accepted ones too.
      const summary = accepted > 0 ? undefined : this.summary;
      result.summary = summary ?? `${count(violations, "finding")}${among}`;
      if (hint) result.hint = hint;
    }
    if (collector.merged() > 0) result.merged = collector.merged();
    if (accepted > 0) result.accepted = accepted;
    const undermines = this.doubts.verdicts();
    if (undermines.length > 0) result.undermines = undermines;
    return result;
  }
}
