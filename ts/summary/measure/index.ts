import { dispatchTables } from "../../engine/dispatches.js";
import type { FaultyRecords } from "../../engine/faulty-records.js";
import { type Job, type JobOptions, openJob } from "../../engine/job.js";
import { type Selector, UsableRecords } from "../../engine/usable-records.js";
import type { Profile } from "../../model/profile.js";
import type { Report, RunReport } from "../../model/report.js";
import { originOf } from "../../readers/groups.js";
import type { PathInput } from "../../readers/inputs.js";
import { ignoredNotes } from "../../reporters/text.js";
import { UsageError } from "../../support/errors.js";
import { groupBy } from "../../support/group-by.js";
import { describeSelection, type Selection, SUMMARY_FORMAT, type Summary } from "../summary.js";
import { combine } from "./combine.js";
import { executionsOf, type PlacedProcess } from "./executions.js";
import { measureRun } from "./process.js";
import { KernelProperties } from "./properties.js";
import { selectorOf, whyNone } from "./selection.js";
import { doubtsOf, refuseDamage } from "./trust.js";

function gpusOf({ runs }: Report): Summary["gpus"] {
  const gpus = runs.flatMap(({ contents }) => contents?.gpus ?? []);
  return groupBy(gpus, ({ name, architecture }) => `${name} ${architecture}`).map((alike) =>
    alike.reduce((most, gpu) => (gpu.count > most.count ? gpu : most)),
  );
}

/** Checks the runs at some paths, and keeps only the figures of each as it leaves memory. */
export class Summarizer {
  private readonly processes: PlacedProcess[] = [];
  private readonly properties = new KernelProperties();
  private readonly places = new Map<string, Pick<PlacedProcess, "group" | "passName">[]>();
  private leftOut = 0;
  private whyNone = "";
  private job!: Job;

  private constructor(
    private readonly selection: Selection | undefined,
    private readonly selector: Selector | undefined,
    private readonly isBrief: boolean,
  ) {}

  /** Finds the runs, but reads no record. `isBrief` leaves out what a comparison does not use. */
  static async open(
    paths: PathInput | readonly PathInput[],
    options: JobOptions,
    selection: Selection | undefined,
    isBrief: boolean,
  ): Promise<Summarizer> {
    const selector = selection && selectorOf(selection);
    const summarizer = new Summarizer(selection, selector, isBrief);
    summarizer.job = await openJob(paths, { ...options, onRun: summarizer.add });
    for (const group of summarizer.job.groups) {
      for (const run of group.runs) {
        const place = { group: group.name, passName: group.isPasses ? originOf(run, group).name : "" };
        summarizer.places.set(run.name, [...(summarizer.places.get(run.name) ?? []), place]);
      }
    }
    return summarizer;
  }

  get files(): string[] {
    return this.job.paths;
  }

  async finish(): Promise<Summary> {
    const report = await this.job.finish();
    refuseDamage(report);
    const { selection, leftOut } = this;
    const doubts = doubtsOf(report, this.processes);
    const wrong = doubts.filter(({ aspect, verdict }) => aspect === "counters" && verdict === "wrong");
    const isUsable = (name: string) => wrong.every(({ counters }) => counters && !counters.includes(name));
    const { kernels, gpuUse, copies, calls, ...totals } = combine(
      executionsOf(this.processes, this.job.runsAre),
      (kernel) => this.properties.of(kernel, isUsable),
    );
    const name = report.runs.length === 1 ? report.runs[0]!.name : "the runs";
    if (selection && kernels.length === 0)
      throw new UsageError(
        `${describeSelection({ selection })} were asked for, but there are none in ${name}${this.whyNone}`,
      );
    if (kernels.length + copies.length + calls.length + leftOut === 0) {
      const cause = doubts[0] ? ` (${doubts[0].reason})` : "";
      throw new UsageError(`there are no kernels, copies or calls in ${name}${cause}`);
    }
    return {
      format: SUMMARY_FORMAT,
      schemaVersion: 1,
      gpus: gpusOf(report),
      ...(selection && { selection }),
      leftOut,
      doubts,
      ...(report.ignored.length > 0 && { ignored: ignoredNotes({ ...report, results: [] }) }),
      ...totals,
      kernels,
      gpuUse,
      copies,
      calls,
    };
  }

  private readonly add = (report: RunReport, profile: Profile, faulty: FaultyRecords): void => {
    const records = new UsableRecords(profile, report, faulty, this.selector);
    const tables = dispatchTables(records);
    const place = this.places.get(report.name)!.shift()!;
    for (const process of measureRun(records, tables, this.isBrief))
      this.processes.push({ ...process, ...place });
    if (this.selection && this.processes.every(({ launchSets }) => launchSets.length === 0))
      this.whyNone ||= whyNone(this.selection, profile);
    this.properties.add(records, tables);
    this.leftOut += records.leftOut;
  };
}
