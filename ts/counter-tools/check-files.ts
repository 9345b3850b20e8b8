import { checkProfile } from "../engine/check-profile.js";
import type { CheckOptions } from "../engine/options.js";
import { makePlan } from "../engine/plan.js";
import type { Format } from "../model/format.js";
import type { Location } from "../model/location.js";
import type { Finding, Severity } from "../model/report.js";
import { readRun } from "../readers/read-run.js";
import type { LintViolation } from "../rules/catalogue/shared/lint.js";

/** A finding, with the rule that reports it in a check. */
export interface RuleFinding extends Finding {
  rule: string;
}

export type RuleViolation = LintViolation & { rule: string; severity: Severity };

export function findingOf({ rule, severity, message, at }: RuleViolation): RuleFinding {
  return { rule, severity, message, locations: [at as Location | Location[]].flat() };
}

/** Checks files as one run, whatever they are called. Gives all violations too, as a report keeps only the first few. */
export async function checkFiles(format: Format, paths: string[], choice: CheckOptions, options: object) {
  const plan = await makePlan(choice);
  const violations: RuleViolation[] = [];
  for (const planned of plan.selected) Object.assign(planned, { options, required: false });
  const files = paths.map((path) => ({ path, name: path, format, bytes: 0 }));
  const profile = await readRun({ name: paths[0]!, files }, { domains: [] });
  const isDamaged = profile.files.some(({ problems }) => problems.damaged);
  const report = await checkProfile(profile, plan, 1, ({ rule, severity, violation }) =>
    violations.push({ ...violation, rule, severity }),
  );
  return { report, violations, isDamaged };
}
