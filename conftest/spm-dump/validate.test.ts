import { fileURLToPath } from "node:url";
import { decodeSpm, spmSamples } from "rocprof-check/counters";
import { describeRun } from "rocprof-check/vitest";
import { expect, test } from "vitest";

// A synthetic dump: two XCCs with two samples each. Replace it with your own.
const folder = fileURLToPath(new URL("dump", import.meta.url));
const events = ["0:0:0", "6:0:4"];

describeRun(folder, { rules: "spm/*" });

test("the totals", async () => {
  expect(await decodeSpm(folder, { events })).toMatchObject({
    partial: false,
    xccs: [{ totals: [30n, 6n] }, { totals: [32n, 8n] }],
    totals: [62n, 14n],
    noData: [0, 1],
  });
});

test("waves start in every interval", async () => {
  const waves = [];
  for await (const { values } of spmSamples(folder, { events })) waves.push(values[1]);
  expect(waves).toEqual([3, 3, 4, 4]);
});
