import type { MergedProfile } from "../../model/passes/merged-profile.js";
import { MAX_EXAMPLES } from "../../model/problem.js";
import type { Profile } from "../../model/profile.js";
import type { RuleResult, RunReport } from "../../model/report.js";
import { worstFirst } from "../../model/status.js";
import type { FoundRun } from "../../readers/discover.js";
import type { RunGroup } from "../../readers/groups.js";
import { sumOf } from "../../support/statistics.js";
import { count } from "../../support/wording.js";
import { checkProfile } from "../check-profile.js";
import { notApplicable } from "../outcome.js";
import { type Plan, readsMerged } from "../plan.js";
import type { PlannedRule } from "../run-rule.js";
import { PassCollector } from "./collector.js";

export type MergedListener = (profile: MergedProfile, group: RunGroup) => void | Promise<void>;

const NO_PASSES = "nothing shows that the runs are passes; if they are, say so with --runs-are passes";

/** What a rule said about each group of a tree, as one result. */
function combine(planned: PlannedRule, results: readonly RuleResult[]): RuleResult {
  const sorted = worstFirst(results, ({ status }) => status);
  const [worst] = sorted;
  if (!worst || worst.status === "not-applicable")
    return notApplicable(planned, worst?.summary ?? NO_PASSES, worst?.remedy);
  const sum = (key: "examined" | "violations" | "accepted") => sumOf(results, (result) => result[key]);
  const faulty = sorted.filter(({ violations }) => violations > 0);
  const undermines = sorted.flatMap((result) => result.undermines ?? []);
  return {
    ...worst,
    examined: sum("examined"),
    violations: sum("violations"),
    findings: sorted.flatMap(({ findings }) => findings).slice(0, MAX_EXAMPLES),
    ...(faulty.length > 1 && {
      summary: `${count(sum("violations"), "finding")} in ${faulty.length} measurements`,
    }),
    ...(sum("accepted") > 0 && { accepted: sum("accepted") }),
    ...(undermines.length > 0 && { undermines }),
  };
}

/** Merges the passes of each group once its last run has been read, and runs the rules that need them together. */
export class PassChecks {
  /** Those that give a result. The built-in ones give none where the job has no passes, unless they were asked for. */
  readonly rules: readonly PlannedRule[];
  private readonly groupOf = new Map<FoundRun, RunGroup>();
  private readonly open = new Map<RunGroup, { collector: PassCollector; failures: RuleResult[] }>();
  private readonly results: RuleResult[] = [];
  private readonly needsLoneRuns: boolean;
  /** A group without counters is judged only if the job has none at all, so that no gate passes on nothing. */
  private uncounted: (() => Promise<void>) | undefined;
  private hasCounters = false;

  constructor(
    private readonly groups: readonly RunGroup[],
    private readonly plan: Plan,
    private readonly onMerged?: MergedListener,
  ) {
    const selected = plan.passRules;
    const isAllThatRuns = plan.selected.length + plan.jobChecks.length === 0;
    const hasPasses = groups.some(({ isPasses }) => isPasses);
    this.rules = selected.filter(
      ({ rule, required }) => !rule.acrossPasses || hasPasses || required || isAllThatRuns,
    );
    this.needsLoneRuns =
      selected.some(readsMerged) || plan.jobRules.some(readsMerged) || onMerged !== undefined;
    for (const group of groups) for (const run of group.runs) this.groupOf.set(run, group);
  }

  async observe(run: FoundRun, profile: Profile, { results }: Pick<RunReport, "results">): Promise<void> {
    const group = this.groupOf.get(run)!;
    if (!this.needsLoneRuns && !(group.isPasses && this.rules.length > 0)) return;
    if (!this.open.has(group))
      this.open.set(group, { collector: new PassCollector(group, this.groups), failures: [] });
    const { collector, failures } = this.open.get(group)!;
    collector.add(run, profile);
    failures.push(...results.filter(({ status, examined }) => status === "failed" && examined > 0));
    if (!collector.isComplete) return;
    this.open.delete(group);
    const merged = await collector.finish();
    const { counters } = collector;
    const known = this.results.length;
    if (group.isPasses) await this.check(merged, failures, ({ rule }) => Boolean(rule.acrossPasses));
    // A doubt about all counters is about those of this measurement, not of the others in the tree.
    for (const doubt of this.results.slice(known).flatMap(({ undermines = [] }) => undermines))
      if (doubt.aspect === "counters" && counters.length > 0) doubt.counters ??= counters;
    const checkMerged = async () => {
      await this.check(merged, failures, readsMerged);
      for (const { needs, observe } of this.plan.jobChecks)
        if (needs?.includes("merged_dispatch")) observe?.(merged, { results: failures });
    };
    if (merged.whyNotMerged || merged.merged.length > 0) {
      this.hasCounters = true;
      await checkMerged();
    } else {
      this.uncounted ??= checkMerged;
    }
    await this.onMerged?.(merged, group);
  }

  async conclude(): Promise<RuleResult[]> {
    if (!this.hasCounters) await this.uncounted?.();
    return this.rules.map((planned) =>
      combine(
        planned,
        this.results.filter(({ rule }) => rule === planned.rule.id),
      ),
    );
  }

  /** `failures` are those of the group's runs, on which a rule may depend. */
  private async check(
    profile: Profile,
    failures: readonly RuleResult[],
    isDue: (planned: PlannedRule) => boolean,
  ): Promise<void> {
    const { plan, results } = this;
    const selected: PlannedRule[] = [];
    // A rule that was asked for by its id must apply to some group, and not to each.
    for (const planned of this.rules.filter(isDue).map((entry) => ({ ...entry, required: false }))) {
      const cause = failures.find(({ rule }) => planned.rule.dependsOn?.includes(rule));
      if (cause && (planned.isAffected?.(profile) ?? true))
        results.push(notApplicable(planned, `${cause.rule} failed`));
      else selected.push(planned);
    }
    if (selected.length === 0) return;
    const available = new Map(
      this.rules.map((planned) => [planned.rule.id, { ...planned, required: false }]),
    );
    const report = await checkProfile(profile, {
      ...plan,
      available,
      selected,
      guard: undefined,
      overview: false,
    });
    results.push(
      ...report.results.filter(({ rule }) => selected.some((planned) => planned.rule.id === rule)),
    );
  }
}
