import type { Report } from "../model/report.js";
import type { PathInput } from "../readers/inputs.js";
import { type JobOptions, openJob } from "./job.js";
import type { Spelt } from "./spelling.js";

/** Checks every run at these paths, holding one in memory at a time. Throws `UsageError` if there is none. */
export async function check<const Given>(
  paths: PathInput | readonly PathInput[],
  options?: Spelt<Given, JobOptions>,
): Promise<Report> {
  return (await openJob(paths, options)).finish();
}
