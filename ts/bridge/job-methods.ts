import * as z from "zod/mini";
import { type Job, openJob } from "../engine/job.js";
import { plain } from "../reporters/plain.js";
import { UsageError } from "../support/errors.js";
import { suitInliningTo } from "../support/inlining.js";
import { fileCache } from "./file-cache.js";
import { Inputs, Options } from "./params.js";
import { encode, method } from "./rpc.js";

/** Each request describes its job in full, so that a new child can take over from one that died. */
const Description = z.object({ inputs: Inputs, options: Options });

let current: { key: string; job: Job } | undefined;

async function jobOf(description: z.infer<typeof Description>, onProgress: () => void): Promise<Job> {
  const key = encode(description);
  if (current?.key !== key) {
    const { inputs, options } = description;
    current = { key, job: await openJob(inputs, { ...options, onProgress, read: fileCache.read }) };
    suitInliningTo(current.job.totalBytes);
  }
  return current.job;
}

/** What `pytest --rocprof-dir` asks. */
export const jobMethods = {
  openJob: method({ job: Description }, async ({ job }, onProgress) => {
    current = undefined;
    const opened = await jobOf(job, onProgress);
    const { runRuleIds, jobRuleIds, plan } = opened;
    const runs = opened.runs.map(({ name }) => plain(name));
    return {
      runs,
      runRuleIds,
      jobRuleIds,
      strict: plan.strict,
      ignored: opened.ignored,
      relations: opened.relations(),
    };
  }),

  checkJobRun: method(
    { job: Description, index: z.number(), name: z.string() },
    async (asked, onProgress) => {
      const job = await jobOf(asked.job, onProgress);
      const run = job.runs[asked.index];
      if (run && plain(run.name) === asked.name) return job.checkRun(run);
      throw new UsageError(`the runs have changed since ${asked.name} was found`);
    },
  ),

  finishJob: method({ job: Description }, async ({ job }, onProgress) =>
    (await jobOf(job, onProgress)).jobResults(),
  ),
};
