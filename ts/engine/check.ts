import type { Report, RunReport } from "../model/report.js";
import { discover } from "../readers/discover.js";
import { type PathInput, resolveInputs } from "../readers/inputs.js";
import { readRun } from "../readers/read-run.js";
import { checkProfile } from "./check-profile.js";
import { type CheckOptions, makePlan, neededDomains } from "./plan.js";

/** Hears how many of the files' bytes have been read. */
export type ProgressListener = (done: number, total: number) => void;

/** Checks every run at these paths, holding one in memory at a time. Throws `UsageError` if there is none. */
export async function check(
  paths: PathInput | readonly PathInput[],
  options: CheckOptions & { onProgress?: ProgressListener | undefined } = {},
): Promise<Report> {
  const plan = await makePlan(options);
  const found = discover(await resolveInputs(paths));
  const total = found.runs.flatMap((run) => run.files).reduce((sum, file) => sum + file.bytes, 0);
  let done = 0;
  const advance = (bytes: number) => {
    done += bytes;
    options.onProgress?.(done, total);
  };
  const runs: RunReport[] = [];
  for (const run of found.runs) {
    runs.push(await checkProfile(await readRun(run, { domains: neededDomains(plan) }, advance), plan));
  }
  return { schemaVersion: 1, ok: runs.every((run) => run.ok), runs, results: [], ignored: found.ignored };
}
