import { safeParse } from "zod/v4/core";
import type { Domain } from "../model/domains/index.js";
import { TRACED_DOMAINS } from "../model/domains/index.js";
import { whyUnread } from "../model/file.js";
import { FORMAT_LABELS } from "../model/format.js";
import type { Profile } from "../model/profile.js";
import type { RuleResult } from "../model/report.js";
import type { Rule } from "../rules/rule.js";
import { isOutOfMemory, messageOf, UsageError } from "../support/errors.js";
import { list } from "../support/wording.js";
import { Context } from "./context.js";
import { notApplicable, type ReportedRule, type ViolationListener } from "./outcome.js";
import { framesOf } from "./stack.js";

/** A rule with the user's settings for it. */
export interface PlannedRule extends ReportedRule {
  /** Already parsed by the rule's schema. */
  options?: unknown;
  /** Its schema demands options, and none were given. */
  lacksOptions?: boolean;
  /** The file of a user's rule. */
  source?: string | undefined;
  /** The domains that it reads, if it is applicable without them too. */
  reads?: readonly Domain[];
  /** False if it can be judged although a rule that it depends on has failed. */
  isAffected?(profile: Profile): boolean;
}

export function withDefaultOptions(rule: Rule): PlannedRule {
  const parsed = rule.options && safeParse(rule.options, {});
  return { rule, options: parsed?.data, lacksOptions: parsed?.success === false };
}

const MAX_NAMED_DOMAINS = 3;

function whyNothingToExamine({ needs = [], formats }: Rule, profile: Profile): string {
  // A file left unread for want of an optional program (OTF2) can only explain missing trace records.
  const isTraced = needs.length === 0 || needs.some((domain) => TRACED_DOMAINS.includes(domain));
  const unread = profile.files
    .filter((file) => formats?.includes(file.format) ?? true)
    .map((file) => (isTraced || !file.problems.unavailable ? whyUnread(file) : undefined));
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

function crashed({ rule, source }: PlannedRule, error: unknown): RuleResult {
  const frames = framesOf(error);
  const site = frames.find(({ file }) => file === source) ?? frames[0];
  return {
    rule: rule.id,
    status: "crashed",
    examined: 0,
    violations: 0,
    summary: "the rule threw an error, which says nothing about the profile",
    findings: [{ message: messageOf(error), severity: "error", locations: site ? [site] : [] }],
  };
}

/** A `UsageError`, such as for a missing file that an option names, is no crash and ends the whole check. */
export async function runRule(
  planned: PlannedRule,
  profile: Profile,
  onViolation?: ViolationListener,
): Promise<RuleResult> {
  const { rule } = planned;
  if (planned.lacksOptions) return notApplicable(planned, "it needs options, which a config can give");
  const context = new Context(planned, planned.options, profile, onViolation);
  try {
    if (profile.whyNotMerged && rule.needs?.includes("merged_dispatch")) context.report(profile.whyNotMerged);
    else if (!rule.needs || context.tables().length > 0) await rule.check(context);
  } catch (error) {
    if (error instanceof UsageError || isOutOfMemory(error)) throw error;
    return crashed(planned, error);
  }
  return context.result(() => whyNothingToExamine(rule, profile));
}
