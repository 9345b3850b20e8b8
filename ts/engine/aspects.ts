import { ASPECTS, worstVerdicts } from "../model/aspects.js";
import { DISPATCH_DOMAINS } from "../model/domains/index.js";
import { whyUnread } from "../model/file.js";
import type { Profile } from "../model/profile.js";
import type { Aspect, AspectVerdict, RuleResult } from "../model/report.js";
import type { Rule } from "../rules/rule.js";
import { count } from "../support/wording.js";
import { counterNamesOf } from "./contents.js";

/** Undefined if the run has records that the aspect is about. */
function whatIsLacking(aspect: Aspect, profile: Profile, counters: readonly string[]): string | undefined {
  if (aspect === "counters") return counters.length > 0 ? undefined : "counter values";
  if (aspect === "kernel-counts")
    return profile.tables(...DISPATCH_DOMAINS).length > 0 ? undefined : "kernel records";
  const tables = profile.sources.flatMap((source) => source.tables);
  return tables.some((table) => table.length > 0 && table.column("start")) ? undefined : "timed records";
}

/** Sums up the results of a run's rules: what can be used, and what cannot. */
export function judgeAspects(profile: Profile, judged: readonly [Rule, RuleResult][]): AspectVerdict[] {
  const counters = counterNamesOf(profile);
  const unread = profile.files.map(whyUnread).find(Boolean);
  const allDoubts = judged.flatMap(([, result]) => result.undermines ?? []);
  const verdicts = ASPECTS.flatMap((aspect): AspectVerdict[] => {
    const concerned = judged.filter(([rule]) => rule.undermines?.includes(aspect));
    const doubts = allDoubts.filter((doubt) => doubt.aspect === aspect);
    const lacking = whatIsLacking(aspect, profile, counters);
    if (lacking) {
      const reason = unread ?? `the run has no ${lacking}`;
      // Without counter values, only a counter that is named, such as one that went missing, can be in doubt.
      const named = doubts.filter((doubt) => aspect !== "counters" || doubt.counters);
      return [...named, { aspect, verdict: "not-checked", reason }];
    }
    const subject = { aspect, ...(aspect === "counters" && { counters }) };
    const applied = concerned.filter(([, { examined }]) => examined > 0);
    const crashed = concerned.find(([, { status }]) => status === "crashed");
    if (applied.length === 0 || crashed) {
      const reason = crashed ? `${crashed[0].id} crashed` : "none of the rules on it was applied";
      return [...doubts, { ...subject, verdict: "not-checked", reason }];
    }
    const reason = `${count(applied.length, "rule")} found no fault`;
    return [...doubts, { ...subject, verdict: "consistent", reason }];
  });
  return worstVerdicts(verdicts);
}
