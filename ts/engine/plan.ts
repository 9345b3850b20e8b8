import type { Domain } from "../model/domains/index.js";
import { UsageError } from "../model/errors.js";
import type { Profile } from "../model/profile.js";
import type { RuleResult, RunReport } from "../model/report.js";
import { BUILT_IN_RULES } from "../rules/index.js";
import type { CheckOptions } from "./options.js";
import { type PlannedRule, withDefaultOptions } from "./run-rule.js";
import { matchRuleIds, splitList } from "./select.js";

/** A check of the runs together. It keeps what it needs of each, so a plan serves one job. */
export interface JobCheck {
  id: string;
  needs?: readonly Domain[] | undefined;
  observe?(profile: Profile, report: RunReport): void;
  conclude(): RuleResult;
}

/** A rule that can be chosen. */
export interface Candidate extends PlannedRule {
  /** By the config. Asking for it by its exact id still runs it. */
  isOff?: boolean;
  /** It came with the call, so that a choice among the other rules does not leave it out. */
  isInline?: boolean;
  /** Set if it judges the runs together, and not each run. */
  acrossRuns?(planned: PlannedRule): JobCheck;
}

export interface Settings {
  candidates: Candidate[];
  /** What is said at the very end about the rules that ran. */
  closing?(ids: ReadonlySet<string>): JobCheck[];
}

export interface Plan {
  /** Every rule for a run that is not turned off, by id, in the order of the report. */
  available: Map<string, PlannedRule>;
  selected: PlannedRule[];
  /** Runs whatever is selected, so that no choice of rules passes a damaged file. */
  guard: PlannedRule | undefined;
  jobChecks: JobCheck[];
  /** The chosen rules that judge the runs together. */
  jobRules: Candidate[];
  strict: boolean;
  overview: boolean;
}

export const GUARD_ID = "structure/readable";

export async function loadSettings(options: CheckOptions): Promise<Settings> {
  const { config, expect, require, catalogue } = options;
  if (
    config == null &&
    [expect, require, catalogue].every((given) => Object.keys(given ?? {}).length === 0)
  ) {
    return { candidates: BUILT_IN_RULES.map(withDefaultOptions) };
  }
  return (await import("./config/settings.js")).settingsOf(options);
}

export async function makePlan(options: CheckOptions): Promise<Plan> {
  const { candidates, closing } = await loadSettings(options);
  const ids = candidates.map(({ rule }) => rule.id);
  const wanted = splitList(options.rules);
  const chosen = new Set(wanted.length > 0 ? wanted.flatMap((pattern) => matchRuleIds(pattern, ids)) : ids);
  const skipped = new Set(splitList(options.skip).flatMap((pattern) => matchRuleIds(pattern, ids)));
  const enabled = candidates
    .map((candidate) => ({ ...candidate, required: wanted.includes(candidate.rule.id) }))
    .filter(({ rule, isOff, required }) => !skipped.has(rule.id) && (required || !isOff));
  const choosesInline = enabled.some(({ rule, isInline }) => isInline && chosen.has(rule.id));
  const selected = enabled.filter(
    ({ rule, isInline }) => chosen.has(rule.id) || (isInline && !choosesInline),
  );
  if (selected.length === 0) throw new UsageError("no rule is left to run: each is skipped or turned off");
  const available = new Map(
    enabled.filter(({ acrossRuns }) => !acrossRuns).map((planned) => [planned.rule.id, planned]),
  );
  const jobRules = selected.filter(({ acrossRuns }) => acrossRuns);
  return {
    available,
    selected: selected.filter(({ acrossRuns }) => !acrossRuns),
    guard: available.get(GUARD_ID),
    jobChecks: [
      ...jobRules.map((planned) => planned.acrossRuns!(planned)),
      ...(closing?.(new Set(selected.map(({ rule }) => rule.id))) ?? []),
    ],
    jobRules,
    strict: options.strict ?? false,
    overview: options.overview ?? false,
  };
}

export function neededDomains({ selected, jobChecks }: Plan): Domain[] {
  const ofRuns = selected.flatMap(({ rule, reads }) => reads ?? rule.needs ?? []);
  return [...new Set([...ofRuns, ...jobChecks.flatMap(({ needs }) => needs ?? [])])];
}
