import type { RuleFinding } from "../../counters/errors.js";
import type { Profile } from "../../model/profile.js";
import type { RuleContext } from "../rule.js";

/** Lets the rules of one family share one pass over a run's files, as long as their options agree. */
export function oncePerRun<Options, Result>(
  work: (profile: Profile, options: Options) => Promise<Result>,
): (context: RuleContext<Options>) => Promise<Result> {
  const results = new WeakMap<Profile, { key: string; result: Promise<Result> }>();
  return ({ profile, options }) => {
    const key = JSON.stringify(options);
    if (results.get(profile)?.key !== key) results.set(profile, { key, result: work(profile, options) });
    return results.get(profile)!.result;
  };
}

export function reportOwn(id: string, findings: readonly RuleFinding[], context: RuleContext): void {
  for (const { rule, message, severity, locations } of findings) {
    if (rule === id) context.report({ message, severity, at: locations });
  }
}
