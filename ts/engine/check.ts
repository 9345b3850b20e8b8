import type { Report } from "../model/report.js";
import type { PathInput } from "../readers/inputs.js";
import { type JobOptions, openJob } from "./job.js";

/** Checks every run at these paths, holding one in memory at a time. Throws `UsageError` if there is none. */
export async function check(
  paths: PathInput | readonly PathInput[],
  options: JobOptions = {},
): Promise<Report> {
  return (await openJob(paths, options)).finish();
}
