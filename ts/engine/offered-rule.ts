import type { Domain } from "../model/domains/index.js";
import type { Relation } from "../model/passes/names.js";
import type { Profile } from "../model/profile.js";
import type { RuleResult, RunReport } from "../model/report.js";
import type { Violation } from "../rules/rule.js";
import type { PlannedRule } from "./run-rule.js";

/** A check of the runs together. It keeps what it needs of each, so a plan serves one job. */
export interface JobCheck {
  id: string;
  /** If it needs `merged_dispatch`, it observes the passes of each measurement together instead of each run. */
  needs?: readonly Domain[] | undefined;
  observe?(profile: Profile, report: Pick<RunReport, "results">): void;
  conclude(): RuleResult;
}

/** A rule that can be chosen. */
export interface OfferedRule extends PlannedRule {
  /** It is off by default, or the config turned it off. Asking for it by its exact id still runs it. */
  isOff?: boolean;
  /** It was given in the call's own options, so it runs even if `rules` names only others. */
  isInline?: boolean;
  /** A setting turned it on, and only skipping it leaves it out. */
  isDemanded?: boolean;
  /** Set for an optional expectation. Once all runs are checked, it gives a violation if it applied to none. */
  whyUnused?(): Violation | undefined;
  /** Set if it judges the runs together, and not each run. */
  acrossRuns?(planned: PlannedRule): JobCheck;
}

export interface Settings {
  offered: OfferedRule[];
  runsAre?: Relation | undefined;
  /** Checks that run last and concern the config itself, given the ids of the rules that ran. */
  closing?(ids: ReadonlySet<string>): JobCheck[];
}

export const GUARD_ID = "structure/readable";
