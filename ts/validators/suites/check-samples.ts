import { checkProfile } from "../../engine/check-profile.js";
import type { CheckOptions } from "../../engine/options.js";
import { makePlan } from "../../engine/plan.js";
import type { PlannedRule } from "../../engine/run-rule.js";
import type { Profile } from "../../model/profile.js";
import type { RunReport } from "../../model/report.js";
import { allAgents } from "../../rules/compat/all-agents.js";
import { execMask } from "../../rules/compat/exec-mask.js";
import { layout } from "../../rules/structure/layout.js";

export interface SampleCheck {
  workload: "exec-mask" | "all-agents" | "gfx9";
  sampling?: "host_trap" | "stochastic" | undefined;
  allSampled?: boolean | undefined;
}

const GFX9_RULES = ["pcs/wave-count", "pcs/instruction-class", "pcs/arbiter"];

/** Upstream's `pc_sampling` functions: the `pcs` rules, and what is known of the program that was sampled. */
export async function checkSamples(
  profile: Profile,
  { workload, sampling, allSampled = false }: SampleCheck,
  options: CheckOptions,
): Promise<RunReport> {
  const plan = await makePlan({ ...options, rules: "pcs/*" });
  const general = plan.selected.filter(({ rule }) => rule.id.startsWith("pcs/"));
  const demanded = plan.selected.filter(({ rule }) => rule === layout);
  const isForGfx9 = ({ rule }: PlannedRule) => GFX9_RULES.includes(rule.id);
  if (workload === "gfx9") {
    // A CSV file has no arbiter bits, but without the other two nothing would have been checked.
    plan.selected = general.filter(isForGfx9).map((planned) => ({
      ...planned,
      options: { architecture: "gfx9" },
      required: planned.rule.id !== "pcs/arbiter",
    }));
  } else {
    const rule = workload === "exec-mask" ? execMask : allAgents;
    const needs = sampling ? [`pc_sample_${sampling}` as const] : rule.needs;
    const planned = { rule: { ...rule, needs }, options: { allSampled }, required: true };
    plan.available.set(rule.id, planned);
    plan.selected = [...general.filter((planned) => !isForGfx9(planned)), planned];
  }
  return checkProfile(profile, { ...plan, selected: [...demanded, ...plan.selected] });
}
