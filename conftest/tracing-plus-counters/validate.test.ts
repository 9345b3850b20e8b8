import { openRun } from "rocprof-check";
import { describeRun } from "rocprof-check/vitest";
import { expect, test } from "vitest";

// Replace it with the folder of your own output.
const profile = new URL("../../fixtures/samples/good", import.meta.url);

describeRun(profile, { require: ["hsa_api", "kernel_dispatch", "counter_collection"] });

test("kernels run on their own streams", async () => {
  await expect(await openRun(profile)).toMeetExpectations({
    "own-streams": { select: "kernel_dispatch", each: "stream > 0" },
  });
});

test("the Perfetto trace holds the records of the JSON file", async () => {
  await expect(await openRun(profile)).toPassRules(["cross/records", "cross/perfetto-counters"]);
});
