import { whyUnread } from "../model/file.js";
import type { Relation } from "../model/passes/names.js";
import type { Demand, Profile } from "../model/profile.js";
import { isFailure, type Report, type RuleResult, type RunReport } from "../model/report.js";
import { type FoundRun, findRuns } from "../readers/discover.js";
import { groupRuns, type RunGroup } from "../readers/groups.js";
import type { PathInput } from "../readers/inputs.js";
import { readerOfMany } from "../readers/read-ahead.js";
import { readRun } from "../readers/read-run.js";
import { UsageError } from "../support/errors.js";
import { sumOf } from "../support/statistics.js";
import { checkProfile } from "./check-profile.js";
import { FaultyRecords } from "./faulty-records.js";
import { lostFilesCheck } from "./lost-files.js";
import { type CheckOptions, refuseBadOptions } from "./options.js";
import { type MergedListener, PassChecks } from "./passes/pass-checks.js";
import { makePlan, neededDomains, type Plan } from "./plan.js";

/** Hears how many of the files' bytes have been read. */
type ProgressListener = (done: number, total: number) => void;

export interface JobOptions extends CheckOptions {
  onProgress?: ProgressListener | undefined;
  /** Stands in for the reader, such as one with a cache. @internal */
  read?: typeof readRun | undefined;
  /** Sees each run's report, and may add to it, while the profile is still in memory. @internal */
  onRun?: ((report: RunReport, profile: Profile, faulty: FaultyRecords) => void | Promise<void>) | undefined;
  /** Sees the counters of each group, merged over its passes, after the last of its runs. @internal */
  onMerged?: MergedListener | undefined;
}

/** The runs at some paths and what is to be checked. Each run is checked once, and only its report is kept. */
export class Job {
  /** The results that each run gives. One that was not chosen is added only if it fails. */
  readonly runRuleIds: readonly string[];
  /** The results that concern the runs together. */
  readonly jobRuleIds: readonly string[];
  /** Each run is in one: the passes of a measurement, or itself alone. */
  readonly groups: readonly RunGroup[];
  /** How the groups relate, if the user said so. */
  readonly runsAre: Relation | undefined;
  /** Of all its files. */
  readonly totalBytes: number;
  private readonly passChecks: PassChecks;
  private readonly reports = new Map<FoundRun, Promise<RunReport>>();
  private readonly cleanResults = new Map<string, RuleResult>();
  private report: Promise<Report> | undefined;
  private passResults: Promise<RuleResult[]> | undefined;
  private readonly domains: readonly Demand[];
  private bytesRead = 0;
  private unreadRuns = 0;

  constructor(
    readonly runs: readonly FoundRun[],
    readonly ignored: Report["ignored"],
    readonly plan: Plan,
    private readonly options: JobOptions,
  ) {
    this.runRuleIds = plan.selected.map(({ rule }) => rule.id);
    this.runsAre = plan.runsAre;
    this.groups = groupRuns(runs, plan.runsAre);
    this.passChecks = new PassChecks(this.groups, plan, options.onMerged);
    this.jobRuleIds = [...this.passChecks.rules.map(({ rule }) => rule), ...plan.jobChecks].map(
      ({ id }) => id,
    );
    this.domains = neededDomains(plan);
    this.totalBytes = sumOf(
      runs.flatMap((run) => run.files),
      (file) => file.bytes,
    );
  }

  /** Of every file that it reads. */
  get paths(): string[] {
    return this.runs.flatMap(({ files }) => files.map(({ path }) => path));
  }

  checkRun(run: FoundRun, read = readRun): Promise<RunReport> {
    if (!this.reports.has(run)) this.reports.set(run, this.readAndCheck(run, this.options.read ?? read));
    return this.reports.get(run)!;
  }

  /** Checks the runs that are still unchecked, and then the job as a whole. */
  finish(): Promise<Report> {
    this.report ??= this.checkAll();
    return this.report;
  }

  /** The results that concern the runs together, for a caller that leaves some runs to other processes. */
  async jobResults(): Promise<RuleResult[]> {
    const { plan, runs, reports } = this;
    const needsEveryReport =
      plan.jobChecks.length > 0 || plan.passRules.some(({ rule }) => !rule.acrossPasses);
    if (needsEveryReport || reports.size === runs.length) return (await this.finish()).results;
    this.passResults ??= this.comparePasses();
    return this.passResults;
  }

  /** Reads the passes for the built-in rules across them, and runs no rule on any one of them. */
  private async comparePasses(): Promise<RuleResult[]> {
    const checks = new PassChecks(this.groups, this.plan);
    const { read = readRun, onProgress } = this.options;
    for (const run of this.groups.flatMap(({ runs, isPasses }) =>
      isPasses && checks.rules[0] ? runs : [],
    )) {
      const profile = await read(run, { domains: [] }, () => onProgress?.(this.bytesRead, this.totalBytes));
      await checks.observe(run, profile, { results: [] });
    }
    return checks.conclude();
  }

  private async readAndCheck(run: FoundRun, read: typeof readRun): Promise<RunReport> {
    const { onProgress, onRun } = this.options;
    const profile = await read(run, { domains: this.domains }, (bytes) => {
      this.bytesRead += bytes;
      onProgress?.(this.bytesRead, this.totalBytes);
    });
    this.refuseIfNothingIsRead(profile);
    const faulty = new FaultyRecords();
    const report = await checkProfile(profile, this.plan, this.runs.length, faulty.note);
    for (const { needs, observe } of this.plan.jobChecks)
      if (!needs?.includes("merged_dispatch")) observe?.(profile, report);
    report.results = report.results.map(this.shared);
    await onRun?.(report, profile, faulty);
    await this.passChecks.observe(run, profile, report);
    return report;
  }

  /** The runs of a job repeat most of their results. Held apart, those of 5,000 runs would take 200 MB. */
  private readonly shared = (result: RuleResult): RuleResult => {
    if (result.findings.length > 0 || result.accepted) return result;
    const key = `${result.rule} ${result.examined} ${result.summary}`;
    if (!this.cleanResults.has(key)) this.cleanResults.set(key, result);
    return this.cleanResults.get(key)!;
  };

  /** Damage is a finding, but a job of which no file could be opened has no verdict. */
  private refuseIfNothingIsRead({ files }: Profile): void {
    if (files.some((file) => file.problems.damaged || !whyUnread(file))) return;
    if (++this.unreadRuns === this.runs.length)
      throw new UsageError(`nothing was checked: ${whyUnread(files[0]!)}`);
  }

  private async checkAll(): Promise<Report> {
    const runs: RunReport[] = [];
    const read = readerOfMany(this.runs.filter((run) => !this.reports.has(run)));
    for (const run of this.runs) runs.push(await this.checkRun(run, read));
    const results = await this.passChecks.conclude();
    results.push(...this.plan.jobChecks.map((jobCheck) => jobCheck.conclude()));
    const ok = runs.every((run) => run.ok) && !results.some((result) => isFailure(result, this.plan.strict));
    return { schemaVersion: 1, ok, runs, results, ...this.relations(), ignored: this.ignored };
  }

  /** What the report says of how the runs relate. */
  relations(): Pick<Report, "runsAre" | "measurements"> {
    const measurements = this.groups
      .filter(({ isPasses }) => isPasses)
      .map(({ name, runs }) => ({ name, runs: runs.map((run) => run.name) }));
    return {
      ...(this.runsAre && { runsAre: this.runsAre }),
      ...(measurements.length > 0 && { measurements }),
    };
  }
}

/** Loads the config and finds the runs, but reads no record. Throws `UsageError` if nothing can be checked. */
export async function openJob(
  paths: PathInput | readonly PathInput[],
  options: JobOptions = {},
): Promise<Job> {
  refuseBadOptions(options, ["onProgress", "read", "onRun", "onMerged"]);
  const plan = await makePlan(options);
  const { runs, ignored, lost } = await findRuns(paths);
  plan.jobChecks.unshift(...lostFilesCheck(lost, plan.guard));
  return new Job(runs, ignored, plan, options);
}
