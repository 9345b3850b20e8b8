import type { Rule } from "../../rules/rule.js";
import type { JobCheck, OfferedRule } from "../offered-rule.js";
import { Outcome, type ReportedRule } from "../outcome.js";

/** It has a result and takes a severity like a rule, but it judges the config and not a profile. */
export const UNUSED_EXPECTATION = {
  id: "config/unused-expectation",
  description: "Each optional expectation applies to some run of the job.",
  severity: "warning",
  hint: "a misspelt name turns an optional expectation off; if this job is not meant to have such records, turn it off under `rules`",
} as Rule;

/** To be concluded after the expectations themselves. */
export function unusedExpectations(ran: readonly OfferedRule[], planned: ReportedRule): JobCheck[] {
  const optional = ran.filter(({ whyUnused }) => whyUnused);
  if (optional.length === 0) return [];
  const conclude = () => {
    const outcome = new Outcome(planned);
    outcome.examine(optional.length);
    for (const { whyUnused } of optional) {
      const violation = whyUnused!();
      if (violation) outcome.report(violation);
    }
    return outcome.result();
  };
  return [{ id: planned.rule.id, conclude }];
}
