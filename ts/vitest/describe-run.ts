import { afterAll, describe, type TestContext, test } from "vitest";
import { type Job, openJob } from "../engine/job.js";
import type { CheckOptions } from "../engine/options.js";
import { needsOverview, type ReportFile, writeReport } from "../engine/outputs.js";
import type { Spelt } from "../engine/spelling.js";
import { asReport, isFailure, type RuleResult, type RunReport } from "../model/report.js";
import type { FoundRun } from "../readers/discover.js";
import { knownFormat, type ReportFormat } from "../reporters/index.js";
import { plain } from "../reporters/plain.js";
import { formatClosing, formatResult, ignoredNotes } from "../reporters/text.js";
import { messageOf, UsageError } from "../support/errors.js";
import { type CallSite, callSite } from "./call-site.js";

export interface DescribeRunOptions extends CheckOptions {
  /** The suite's name; by default, the paths. */
  name?: string;
  /** The files to write the whole report to, by format. */
  reports?: { [F in ReportFormat]?: string };
  /** `"2/4"` takes every fourth run, from the second. The first part also has the job's tests and reports. */
  part?: string | undefined;
}

type Path = string | URL;

/** Whichever test of a run comes first reads its files, which can take minutes. */
const UNHURRIED = { timeout: 0 };
/** So that one run is in memory at a time, whatever the project's settings are. */
const IN_TURN = { concurrent: false };

function parsePart(part = "1/1"): { index: number; total: number } {
  const [index, total] = /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(part)?.slice(1).map(Number) ?? [];
  if (index && total && index <= total) return { index: index - 1, total };
  throw new UsageError(`part is "${part}", but must be like "2/4"`);
}

function parseReports(reports: DescribeRunOptions["reports"] = {}): ReportFile[] {
  return Object.entries(reports).flatMap(([format, file]) =>
    file ? [{ format: knownFormat(format), file }] : [],
  );
}

class JobTests {
  constructor(
    private readonly job: Job,
    private readonly site: CallSite,
  ) {}

  declareRun(run: FoundRun): void {
    const { job } = this;
    describe(plain(run.name), IN_TURN, () => {
      let report: RunReport | undefined;
      for (const id of job.runRuleIds) {
        test(id, UNHURRIED, async (context) => {
          report = await job.checkRun(run);
          this.conclude(id, report.results, context);
        });
      }
      afterAll(() => {
        if (!report) return;
        if (report.results.some(({ undermines }) => undermines))
          console.warn(formatClosing(asReport(report)));
        // A rule that was not chosen is in the report only if it failed, as that on damaged files can.
        const unchosen = report.results.filter(({ rule }) => !job.runRuleIds.includes(rule));
        if (unchosen.length > 0) throw this.site(new Error(unchosen.map(formatResult).join("\n\n")));
      });
    });
  }

  declareJob(reports: ReportFile[], options: CheckOptions): void {
    const { job } = this;
    const notes = ignoredNotes({ ignored: job.ignored, results: [] });
    if (job.jobRuleIds.length + reports.length + notes.length === 0) return;
    describe("job", IN_TURN, () => {
      for (const note of notes) test.skip(plain(note));
      for (const id of job.jobRuleIds) {
        test(id, UNHURRIED, async (context) => this.conclude(id, await job.jobResults(), context));
      }
      for (const target of reports) {
        test(`writes ${target.file}`, UNHURRIED, async () =>
          writeReport(await job.finish(), target, options),
        );
      }
    });
  }

  private conclude(id: string, results: readonly RuleResult[], { skip }: TestContext): void {
    const result = results.find(({ rule }) => rule === id)!;
    if (isFailure(result, this.job.plan.strict)) throw this.site(new Error(formatResult(result)));
    if (result.status === "not-applicable") skip(plain(result.summary ?? "not applicable"));
    if (result.status === "warned") console.warn(formatResult(result));
  }
}

async function declare(paths: Path[], options: DescribeRunOptions, site: CallSite): Promise<void> {
  const { name: _, reports, part, ...checkOptions } = options;
  const { index, total } = parsePart(part);
  const files = parseReports(reports);
  const job = await openJob(paths, { overview: index === 0 && needsOverview(files), ...checkOptions });
  const tests = new JobTests(job, site);
  const runs = job.runRuleIds.length > 0 ? job.runs.filter((_, at) => at % total === index) : [];
  for (const run of runs) tests.declareRun(run);
  if (index === 0) tests.declareJob(files, checkOptions);
  else if (runs.length === 0) test(`part ${part}`, ({ skip }) => skip("the other parts have every run"));
}

/** One test per run and rule, then the tests of the job. A run is read once, when its first test starts. */
export function describeRun<const Given>(
  paths: Path | readonly Path[],
  options?: Spelt<Given, DescribeRunOptions>,
): void;
export function describeRun(paths: Path | readonly Path[], options: DescribeRunOptions = {}): void {
  const site = callSite(describeRun);
  const given = [paths].flat();
  describe(options.name ?? given.join(", "), IN_TURN, () =>
    declare(given, options, site).catch((error) => {
      test("can be checked", () => {
        throw error instanceof UsageError ? site(new Error(messageOf(error))) : error;
      });
    }),
  );
}
