import { openRun } from "rocprof-check";
import { describeRun } from "rocprof-check/vitest";
import { expect, test } from "vitest";

// Replace it with the folder of your own output.
const profile = new URL("../../fixtures/samples/counters-only", import.meta.url);
const run = await openRun(profile);

describeRun(profile, { require: "counter_collection" });

test("every kernel kept the GPU busy", async () => {
  await expect(run).toMeetExpectations({
    waves: { select: "counter_collection", each: "SQ_WAVES > 0" },
    utilisation: { select: "counter_collection", each: "0 < GPU_UTIL <= 100" },
  });
});

test("the counters are those asked for", async () => {
  const names = (await run.records("counter_value")).map(({ counter }) => counter);
  expect(new Set(names)).toEqual(new Set(["SQ_WAVES", "GRBM_COUNT", "GPU_UTIL"]));
});
