import type { Relation } from "../model/passes/names.js";
import type { Demand } from "../model/profile.js";
import { BUILT_IN_RULES } from "../rules/index.js";
import { UsageError } from "../support/errors.js";
import { GUARD_ID, type JobCheck, type OfferedRule, type Settings } from "./offered-rule.js";
import type { CheckOptions } from "./options.js";
import { type PlannedRule, withDefaultOptions } from "./run-rule.js";
import { matchRuleIds, splitList } from "./select.js";

export interface Plan {
  /** Every rule for a run that is not turned off, by id, in the order of the report. */
  available: Map<string, PlannedRule>;
  selected: PlannedRule[];
  /** Runs whatever is selected, so that no choice of rules passes a damaged file. */
  guard: PlannedRule | undefined;
  jobChecks: JobCheck[];
  /** The chosen rules that judge the runs together. */
  jobRules: OfferedRule[];
  /** The chosen rules that judge the passes of each measurement together. */
  passRules: OfferedRule[];
  runsAre: Relation | undefined;
  strict: boolean;
  overview: boolean;
}

export function readsMerged({ rule, reads }: PlannedRule): boolean {
  return (reads ?? rule.needs ?? []).includes("merged_dispatch");
}

const isOfPasses = (entry: OfferedRule) =>
  !entry.acrossRuns && (entry.rule.acrossPasses || readsMerged(entry));
const isOfRun = (entry: OfferedRule) => !entry.acrossRuns && !isOfPasses(entry);

export async function loadSettings(options: CheckOptions): Promise<Settings> {
  const { config, expect, require, catalogue } = options;
  if (
    config == null &&
    options.layout == null &&
    [expect, require, catalogue].every((given) => Object.keys(given ?? {}).length === 0)
  ) {
    return {
      offered: BUILT_IN_RULES.map((rule) => ({ ...withDefaultOptions(rule), isOff: rule.offByDefault })),
    };
  }
  return (await import("./config/settings.js")).settingsOf(options);
}

export async function makePlan(options: CheckOptions): Promise<Plan> {
  const { offered, runsAre, closing } = await loadSettings(options);
  const ids = offered.map(({ rule }) => rule.id);
  const wanted = splitList(options.rules);
  const chosen = new Set(wanted.length > 0 ? wanted.flatMap((pattern) => matchRuleIds(pattern, ids)) : ids);
  const skipped = new Set(splitList(options.skip).flatMap((pattern) => matchRuleIds(pattern, ids)));
  const enabled = offered
    .map((entry) => ({ ...entry, required: wanted.includes(entry.rule.id) }))
    .filter(({ rule, isOff, required }) => !skipped.has(rule.id) && (required || !isOff));
  const choosesInline = enabled.some(({ rule, isInline }) => isInline && chosen.has(rule.id));
  const selected = enabled.filter(
    ({ rule, isInline, isDemanded }) => chosen.has(rule.id) || isDemanded || (isInline && !choosesInline),
  );
  if (selected.length === 0) throw new UsageError("no rule is left to run: each is skipped or turned off");
  const available = new Map(enabled.filter(isOfRun).map((planned) => [planned.rule.id, planned]));
  const jobRules = selected.filter(({ acrossRuns }) => acrossRuns);
  return {
    available,
    selected: selected.filter(isOfRun),
    guard: available.get(GUARD_ID),
    jobChecks: [
      ...jobRules.map((planned) => planned.acrossRuns!(planned)),
      ...(closing?.(new Set(selected.map(({ rule }) => rule.id))) ?? []),
    ],
    jobRules,
    passRules: selected.filter(isOfPasses),
    runsAre: options.runsAre ?? runsAre,
    strict: options.strict ?? false,
    overview: options.overview ?? false,
  };
}

export function neededDomains({ selected, jobChecks }: Plan): Demand[] {
  const ofRuns = selected.flatMap<Demand>(({ rule, reads, options, lacksOptions }) =>
    lacksOptions ? [] : (reads ?? rule.reads?.(options) ?? rule.needs ?? []),
  );
  return [...new Set([...ofRuns, ...jobChecks.flatMap(({ needs }) => needs ?? [])])];
}
