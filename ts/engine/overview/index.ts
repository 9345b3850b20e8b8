import type { Profile } from "../../model/profile.js";
import type { Overview, RuleResult } from "../../model/report.js";
import { kernelTimes } from "./kernel-times.js";
import { timelinesOf } from "./timelines.js";

/** The runs of a job share one allowance, so that a fault in each of a thousand still makes a small page. */
const TIMELINES = { perJob: 2000, mostPerRun: 100, fewestPerRun: 2 };

export function overviewOf(profile: Profile, results: readonly RuleResult[], runsInJob: number): Overview {
  const share = Math.floor(TIMELINES.perJob / runsInJob);
  const limit = Math.max(TIMELINES.fewestPerRun, Math.min(TIMELINES.mostPerRun, share));
  return { ...kernelTimes(profile), timelines: timelinesOf(profile, results, limit) };
}
