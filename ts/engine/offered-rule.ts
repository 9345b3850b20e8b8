import type { Domain } from "../model/domains/index.js";
import type { Profile } from "../model/profile.js";
import type { RuleResult, RunReport } from "../model/report.js";
import type { PlannedRule } from "./run-rule.js";

/** A check of the runs together. It keeps what it needs of each, so a plan serves one job. */
export interface JobCheck {
  id: string;
  needs?: readonly Domain[] | undefined;
  observe?(profile: Profile, report: RunReport): void;
  conclude(): RuleResult;
}

/** A rule that can be chosen. */
export interface OfferedRule extends PlannedRule {
  /** By the config. Asking for it by its exact id still runs it. */
  isOff?: boolean;
  /** It came with the call, so that a choice among the other rules does not leave it out. */
  isInline?: boolean;
  /** Set if it judges the runs together, and not each run. */
  acrossRuns?(planned: PlannedRule): JobCheck;
}

export interface Settings {
  offered: OfferedRule[];
  /** What is said at the very end about the rules that ran. */
  closing?(ids: ReadonlySet<string>): JobCheck[];
}

export const GUARD_ID = "structure/readable";
