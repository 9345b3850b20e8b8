import { type Domain, knownDomain } from "../model/domains/index.js";
import type { Demand, Profile } from "../model/profile.js";
import { isFailure, type RuleResult, type RunReport } from "../model/report.js";
import type { ProfileRecord } from "../model/table.js";
import { type FoundRun, findWholeRuns } from "../readers/discover.js";
import { groupRuns, type RunGroup } from "../readers/groups.js";
import { type PathInput, resolveInputs } from "../readers/inputs.js";
import { readRun } from "../readers/read-run.js";
import { ON_DEMAND_DOMAINS } from "../readers/reader.js";
import { UsageError } from "../support/errors.js";
import { listFew } from "../support/wording.js";
import { checkProfile } from "./check-profile.js";
import { UNUSED_EXPECTATION } from "./config/unused-expectations.js";
import { lostFilesCheck } from "./lost-files.js";
import { type CheckOptions, refuseBadOptions } from "./options.js";
import { notApplicable } from "./outcome.js";
import { mergeGroup, refuseUnmerged } from "./passes/open-passes.js";
import { PassChecks } from "./passes/pass-checks.js";
import { makePlan, neededDomains, type Plan } from "./plan.js";
import type { Spelt } from "./spelling.js";

const OF_A_JOB = "it concerns all the runs of a job, and this is one run";

/** The files of one execution of one process, read once however often they are checked. */
export class Run {
  readonly name: string;
  readonly files: readonly string[];
  private profile: Promise<Profile> | undefined;
  private domains: readonly Demand[] = [];

  /** @internal */
  constructor(private readonly found: FoundRun) {
    this.name = found.name;
    this.files = found.files.map((file) => file.name);
  }

  check<const Given>(options?: Spelt<Given, CheckOptions>): Promise<RunReport>;
  check(options: CheckOptions = {}): Promise<RunReport> {
    return this.checkAs("one of a job", options);
  }

  /** Where it is all that there is, an optional expectation that does not apply to it applies to nothing. @internal */
  async checkAs(role: "one of a job" | "the only run", options: CheckOptions): Promise<RunReport> {
    refuseBadOptions(options);
    const plan = await makePlan(options);
    const unanswerable = [...plan.jobRules, ...plan.passRules.filter(({ rule }) => rule.acrossPasses)].find(
      ({ isInline, required }) => isInline || required,
    );
    if (unanswerable) throw new UsageError(`${unanswerable.rule.id}: ${OF_A_JOB}; check their folder`);
    const profile = await this.read(neededDomains(plan));
    const report = await checkProfile(profile, plan);
    const further = await this.checkAsOnePass(profile, report, plan);
    const unused = role === "the only run" && plan.jobChecks.find(({ id }) => id === UNUSED_EXPECTATION.id);
    if (unused) further.push(...[unused.conclude()].filter(({ violations }) => violations > 0));
    for (const { id, conclude } of lostFilesCheck(this.found.lostNearby ?? [], plan.guard)) {
      report.results = report.results.filter(({ rule, violations }) => rule !== id || violations > 0);
      further.push(conclude());
    }
    report.results.push(...further, ...plan.jobRules.map((planned) => notApplicable(planned, OF_A_JOB)));
    report.ok &&= !further.some((result) => isFailure(result, plan.strict));
    return report;
  }

  /** What a config says of `merged_dispatch` is not meant for one of several passes. What the call says is. */
  private async checkAsOnePass(profile: Profile, report: RunReport, plan: Plan): Promise<RuleResult[]> {
    const { isPasses } = groupRuns([this.found], plan.runsAre)[0]!;
    const listed = plan.passRules.filter(({ rule }) => !rule.acrossPasses || plan.selected.length === 0);
    const due = listed.filter(
      ({ rule, isInline, required }) => !rule.acrossPasses && (!isPasses || isInline || required),
    );
    const checks = new PassChecks([this.alone()], { ...plan, passRules: due, jobRules: [], jobChecks: [] });
    await checks.observe(this.found, profile, report);
    const others = listed.filter((planned) => !due.includes(planned));
    return [...(await checks.conclude()), ...others.map((planned) => notApplicable(planned, OF_A_JOB))];
  }

  private alone(): RunGroup {
    return { name: this.name, runs: [this.found], isPasses: false };
  }

  /** Each record of a domain once, from the richest format that has it. Integers are bigints. */
  async records<D extends Domain>(domain: D): Promise<ProfileRecord<D>[]> {
    const tables = (await this.holding(knownDomain(domain))).preferred(domain);
    return tables.flatMap((table) => table.records<D>());
  }

  /** The profile that has a domain's tables. One run can hold all passes, as a joined file does. @internal */
  async holding(domain: Domain): Promise<Profile> {
    if (domain !== "merged_dispatch") return this.read([domain]);
    const merged = await mergeGroup(this.alone(), () => this.read());
    refuseUnmerged(merged);
    return merged;
  }

  /** Reads the files again only for a table that was left out the first time. @internal */
  read(domains: readonly Demand[] = []): Promise<Profile> {
    const lacking = ON_DEMAND_DOMAINS.filter(
      (domain) => domains.includes(domain) && !this.domains.includes(domain),
    );
    if (!this.profile || lacking.length > 0) {
      this.domains = [...this.domains, ...lacking];
      this.profile = readRun(this.found, { domains: this.domains });
    }
    return this.profile;
  }
}

/** Finds the runs at these paths. A run's files are read when it is first used. */
export async function openRuns(paths: PathInput | readonly PathInput[]): Promise<Run[]> {
  return (await findWholeRuns(paths)).map((run) => new Run(run));
}

/** Opens the one run in a folder, or takes the given files as one run whatever they are called. */
export async function openRun(paths: PathInput | readonly PathInput[]): Promise<Run> {
  const found: FoundRun[] = [];
  for (const input of await resolveInputs(paths)) {
    const runs = await findWholeRuns(input);
    found.push(runs[0]!);
    if (runs.length === 1) continue;
    const names = runs.map((run) => run.name);
    throw new UsageError(
      `${input.name} holds ${runs.length} runs (${listFew(names, 3)}); name the files of one`,
    );
  }
  if (!found[0]) throw new UsageError("no path was given");
  const files = new Map(found.flatMap((run) => run.files).map((file) => [file.path, file]));
  const lostNearby = found.flatMap((run) => run.lostNearby ?? []);
  return new Run({ name: found[0].name, files: [...files.values()], lostNearby });
}
