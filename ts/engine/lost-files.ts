import type { Lost } from "../readers/reader.js";
import type { JobCheck } from "./offered-rule.js";
import { Outcome } from "./outcome.js";
import type { PlannedRule } from "./run-rule.js";

const HINT =
  "Whatever was recorded there has not been checked. Restore it, or name only the paths that matter.";

/** What belongs to no run is the job's to report, under the rule on unreadable files and with its settings. */
export function lostFilesCheck(lost: readonly Lost[], guard: PlannedRule | undefined): JobCheck[] {
  if (!guard || lost.length === 0) return [];
  const conclude = () => {
    const outcome = new Outcome({ ...guard, rule: { ...guard.rule, hint: HINT } });
    outcome.examine(lost.length);
    for (const { file, reason, severity } of lost)
      outcome.report({ message: reason, at: { file }, severity, undermines: ["kernel-counts"] });
    return outcome.result();
  };
  return [{ id: guard.rule.id, conclude }];
}
