import { parse } from "zod/v4/core";
import type { Domain } from "../model/domains/index.js";
import type { Profile } from "../model/profile.js";
import type { RuleResult, RunReport } from "../model/report.js";
import { BUILT_IN_RULES } from "../rules/index.js";
import type { PlannedRule } from "./run-rule.js";
import { matchRuleIds, splitList } from "./select.js";

export interface CheckOptions {
  /** Ids or globs of the rules to run; by default, all. */
  rules?: string | readonly string[];
  /** Ids or globs of rules to leave out. */
  skip?: string | readonly string[];
  /** A warning fails too. */
  strict?: boolean;
  /** Domains that must have records in every run. */
  require?: string | readonly string[];
  /** The path of a YAML or JSON config file, or the same as an object. */
  config?: string | Readonly<Record<string, unknown>>;
  /** Expectations by name, as under `expect` in a config. Each is reported as `expect/NAME`. */
  expect?: Readonly<Record<string, unknown>>;
  /** The counter catalogues that the profiler used: files or folders. */
  catalogue?: string | readonly string[];
}

/** A check of the runs together. It keeps what it needs of each, so a plan serves one job. */
export interface JobCheck {
  id: string;
  needs?: readonly Domain[];
  observe?(profile: Profile, report: RunReport): void;
  conclude(): RuleResult;
}

export interface Plan {
  /** Every rule that is not turned off, by id, in the order of the report. */
  available: Map<string, PlannedRule>;
  selected: PlannedRule[];
  /** Runs whatever is selected, so that no choice of rules passes a damaged file. */
  guard: PlannedRule | undefined;
  jobChecks: JobCheck[];
  strict: boolean;
}

export async function makePlan(options: CheckOptions): Promise<Plan> {
  const ids = BUILT_IN_RULES.map((rule) => rule.id);
  const wanted = splitList(options.rules);
  const chosen = new Set(wanted.length > 0 ? wanted.flatMap((pattern) => matchRuleIds(pattern, ids)) : ids);
  const skipped = new Set(splitList(options.skip).flatMap((pattern) => matchRuleIds(pattern, ids)));
  const available = new Map<string, PlannedRule>();
  for (const rule of BUILT_IN_RULES) {
    if (skipped.has(rule.id)) continue;
    const ruleOptions = rule.options && parse(rule.options, {});
    available.set(rule.id, { rule, options: ruleOptions, required: wanted.includes(rule.id) });
  }
  return {
    available,
    selected: [...available.values()].filter(({ rule }) => chosen.has(rule.id)),
    guard: available.get("structure/readable"),
    jobChecks: [],
    strict: options.strict ?? false,
  };
}

export function neededDomains(plan: Plan): Domain[] {
  return [...new Set(plan.selected.flatMap(({ rule }) => rule.needs ?? []))];
}
