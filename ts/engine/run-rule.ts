import { fileURLToPath } from "node:url";
import { messageOf } from "../model/errors.js";
import { whyUnread } from "../model/file.js";
import { FORMAT_LABELS } from "../model/format.js";
import type { Location } from "../model/location.js";
import type { Profile } from "../model/profile.js";
import type { Finding, RuleResult, Severity } from "../model/report.js";
import { count, list } from "../model/wording.js";
import type { Rule } from "../rules/rule.js";
import { Context } from "./context.js";
import { FindingCollector } from "./findings.js";

/** A rule with the user's settings for it. */
export interface PlannedRule {
  rule: Rule;
  /** Already parsed by the rule's schema. */
  options: unknown;
  /** Overrides the severity of all its findings. */
  severity?: Severity | undefined;
  /** It was asked for by its exact id, so not being applicable is a failure. */
  required?: boolean;
  accepts?: ((finding: Finding, profile: Profile) => boolean) | undefined;
}

const MAX_NAMED_DOMAINS = 3;

function whyNothingToExamine({ needs = [], formats }: Rule, profile: Profile): string {
  const unread = profile.files.filter((file) => formats?.includes(file.format) ?? true).map(whyUnread);
  const cause = unread.find((reason) => reason !== undefined);
  if (cause) return cause;
  if (formats && unread.length === 0) {
    return `the run has no file in ${list(
      formats.map((format) => FORMAT_LABELS[format]),
      "or",
    )}`;
  }
  if (needs.length === 0 || needs.length > MAX_NAMED_DOMAINS)
    return "the run has no records that it applies to";
  if (profile.tables(...needs).length > 0) return "no file of the run has the fields that it needs";
  return `the run has no ${list(needs, "or")} records`;
}

export function notApplicable({ rule, required }: PlannedRule, reason: string): RuleResult {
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

/** The first frame of a stack that is in a file. */
function throwSite(error: unknown): Location[] {
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  const frame = /^\s+at (?:.*?\()?((?:file:\/\/|\/|[A-Za-z]:[\\/]).*?):(\d+):\d+\)?$/m.exec(stack);
  if (!frame) return [];
  return [
    { file: frame[1]!.startsWith("file:") ? fileURLToPath(frame[1]!) : frame[1]!, line: Number(frame[2]) },
  ];
}

function crashed(rule: Rule, error: unknown): RuleResult {
  return {
    rule: rule.id,
    status: "crashed",
    examined: 0,
    violations: 0,
    summary: "the rule threw an error, which says nothing about the profile",
    findings: [{ message: messageOf(error), severity: "error", locations: throwSite(error) }],
  };
}

export async function runRule(planned: PlannedRule, profile: Profile): Promise<RuleResult> {
  const { rule, accepts } = planned;
  const collector = new FindingCollector({
    defaultSeverity: rule.severity ?? "error",
    forcedSeverity: planned.severity,
    accepts: accepts && ((finding) => accepts(finding, profile)),
  });
  const context = new Context(rule, planned.options, profile, collector);
  try {
    if (!rule.needs || context.tables().length > 0) await rule.check(context);
  } catch (error) {
    return crashed(rule, error);
  }
  const { error, warning, accepted } = collector.counts;
  const { examined } = context;
  const violations = error + warning;
  if (examined + violations + accepted === 0) {
    return notApplicable(planned, context.skipReason ?? whyNothingToExamine(rule, profile));
  }
  const status = error > 0 ? "failed" : warning > 0 ? "warned" : "passed";
  const result: RuleResult = { rule: rule.id, status, examined, violations, findings: collector.findings() };
  if (violations > 0) {
    const among = examined >= violations ? ` in ${examined} examined` : "";
    result.summary = context.summary ?? `${count(violations, "finding")}${among}`;
    if (rule.hint) result.hint = rule.hint;
  }
  if (accepted > 0) result.accepted = accepted;
  return result;
}
