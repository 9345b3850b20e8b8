import { describeAspects } from "../model/aspects.js";
import type { Profile } from "../model/profile.js";
import { isFailure, type RuleResult, type RunReport } from "../model/report.js";
import { BUILT_IN_RULES } from "../rules/index.js";
import type { Rule } from "../rules/rule.js";
import { judgeAspects } from "./aspects.js";
import { contentsOf } from "./contents.js";
import { notApplicable, type ViolationListener } from "./outcome.js";
import type { Plan } from "./plan.js";
import { type PlannedRule, runRule } from "./run-rule.js";

const yielded = new WeakMap<Plan, Map<Rule, PlannedRule[]>>();

/** The chosen rules that this one yields to. Worked out once, as a job may have thousands of runs. */
function yieldedTo(rule: Rule, plan: Plan): PlannedRule[] {
  const known = yielded.get(plan) ?? yielded.set(plan, new Map()).get(plan)!;
  if (!known.has(rule)) {
    const isYieldedTo = (other: Rule) => rule.yieldsTo?.includes(other.id) && BUILT_IN_RULES.includes(other);
    known.set(
      rule,
      plan.selected.filter((other) => isYieldedTo(other.rule)),
    );
  }
  return known.get(rule)!;
}

/** Runs the plan's rules on one run. A rule that others depend on is run too, and reported if it fails. */
export async function checkProfile(
  profile: Profile,
  plan: Plan,
  runsInJob = 1,
  onViolation?: ViolationListener,
): Promise<RunReport> {
  const results = new Map<string, RuleResult>();
  const overview =
    plan.overview && new (await import("./overview/index.js")).OverviewBuilder(plan, runsInJob);
  const hear: ViolationListener = (heard) => {
    if (overview) overview.note(heard);
    onViolation?.(heard);
  };

  async function resultOf(planned: PlannedRule): Promise<RuleResult> {
    let result = results.get(planned.rule.id);
    if (!result) {
      const failed = await failedDependency(planned);
      const cause = failed ? `${failed} failed` : await reportedElsewhere(planned);
      result = cause ? notApplicable(planned, cause) : await runRule(planned, profile, hear);
      results.set(planned.rule.id, result);
    }
    return result;
  }

  async function failedDependency({ rule, isAffected }: PlannedRule): Promise<string | undefined> {
    for (const id of rule.dependsOn ?? []) {
      const dependency = plan.available.get(id);
      const result = dependency && (await resultOf(dependency));
      if (result?.status === "failed" && result.examined > 0 && (isAffected?.(profile) ?? true)) return id;
    }
    return undefined;
  }

  /** What a config says of a rule still holds: its acceptances are tried, and no warning stands for its error. */
  async function reportedElsewhere(planned: PlannedRule): Promise<string | undefined> {
    const { rule, required, accepts, severity } = planned;
    if (required || accepts || !rule.yieldsTo) return undefined;
    for (const other of yieldedTo(rule, plan)) {
      const { status, examined } = await resultOf(other);
      const isWarned = status === "warned" && other.rule.severity === "warning" && severity !== "error";
      if ((status === "failed" || isWarned) && examined > 0) return `${other.rule.id} ${status}`;
    }
    return undefined;
  }

  for (const planned of plan.selected) await resultOf(planned);
  const selected = new Set(plan.selected.map(({ rule }) => rule.id));
  const reported = [...plan.available.keys()].flatMap((id) => {
    const result = results.get(id);
    return result && (selected.has(id) || isFailure(result)) ? [result] : [];
  });
  if (!reported.some(({ rule }) => rule === plan.guard?.rule.id) && plan.guard) {
    const result = await resultOf(plan.guard);
    if (isFailure(result)) reported.unshift(result);
  }
  const aspects = judgeAspects(
    profile,
    reported.map((result) => [plan.available.get(result.rule)!.rule, result]),
  );
  const report: RunReport = {
    name: profile.name,
    ok: !reported.some((result) => isFailure(result, plan.strict)),
    ...(plan.strict && { strict: true }),
    files: profile.files.map((file) => file.name),
    contents: contentsOf(profile),
    usable: describeAspects(aspects),
    aspects,
    results: reported,
  };
  return overview ? { ...report, overview: overview.finish(profile, report) } : report;
}
