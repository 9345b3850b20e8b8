import type { Profile } from "../../model/profile.js";
import type { Overview, RunReport } from "../../model/report.js";
import { FaultyRecords } from "../faulty-records.js";
import type { ViolationListener } from "../outcome.js";
import type { Plan } from "../plan.js";
import { UsableRecords } from "../usable-records.js";
import { kernelTimes } from "./kernel-times.js";
import { ViolationsByKernel } from "./kernel-violations.js";
import { timelinesOf } from "./timelines.js";

/** The runs of a job share these, so that a fault in each of a thousand still makes a small page. */
const TIMELINES = { perJob: 2000, mostPerRun: 100, fewestPerRun: 2 };
const FAULTY_KERNELS = { perJob: 10_000, mostPerRun: 1000, fewestPerRun: 10 };

function shareOf({ perJob, mostPerRun, fewestPerRun }: typeof TIMELINES, runsInJob: number): number {
  return Math.max(fewestPerRun, Math.min(mostPerRun, Math.floor(perJob / runsInJob)));
}

/** The rules of the whole job are among them, since some front ends put its report together from those of runs. */
function descriptionsOf({ available, passRules, jobRules }: Plan): Record<string, string> {
  const planned = [...available.values(), ...passRules, ...jobRules];
  return Object.fromEntries(planned.map(({ rule }) => [rule.id, rule.description]));
}

/** Hears the violations of one run's check, and then gathers what the HTML report draws. */
export class OverviewBuilder {
  private readonly faulty = new FaultyRecords();
  private readonly violations = new ViolationsByKernel();

  constructor(
    private readonly plan: Plan,
    private readonly runsInJob: number,
  ) {}

  readonly note: ViolationListener = (heard) => {
    this.faulty.note(heard);
    this.violations.note(heard);
  };

  finish(profile: Profile, report: RunReport): Overview {
    return {
      ...kernelTimes(new UsableRecords(profile, report, this.faulty)),
      timelines: timelinesOf(profile, report.results, shareOf(TIMELINES, this.runsInJob)),
      violations: this.violations.most(report.results, shareOf(FAULTY_KERNELS, this.runsInJob)),
      descriptions: descriptionsOf(this.plan),
    };
  }
}
