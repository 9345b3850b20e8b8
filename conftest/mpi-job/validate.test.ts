import { fileURLToPath } from "node:url";
import { openRuns } from "rocprof-check";
import { describeRun } from "rocprof-check/vitest";
import { expect, test } from "vitest";

// Replace it with the folder of your own job.
const job = new URL("../../fixtures/samples/mpi", import.meta.url);

describeRun(job, { config: fileURLToPath(new URL("job.yaml", import.meta.url)) });

test("no rank does twice the work of another", async () => {
  const busy: number[] = [];
  for (const rank of await openRuns(job)) {
    const kernels = await rank.records("kernel_dispatch");
    busy.push(kernels.reduce((sum, { duration }) => sum + Number(duration), 0));
  }
  expect(Math.max(...busy)).toBeLessThan(2 * Math.min(...busy));
});
