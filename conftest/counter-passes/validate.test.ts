import { fileURLToPath } from "node:url";
import { openPasses } from "rocprof-check";
import { describeRun } from "rocprof-check/vitest";
import { expect, test } from "vitest";

// Replace the folder, which holds synthetic passes, with that of your own job or workload.
const job = new URL("passes", import.meta.url);

describeRun(job, { config: fileURLToPath(new URL("gates.yaml", import.meta.url)) });

test("no kernel writes more than it reads", async () => {
  const dispatches = await (await openPasses(job)).records("merged_dispatch");
  expect(dispatches).not.toHaveLength(0);
  expect(dispatches.filter(({ WRITE_SIZE, FETCH_SIZE }) => WRITE_SIZE > FETCH_SIZE)).toEqual([]);
});
