import { expect, test } from "vitest";
import { generateRun } from "../../fixtures/index.js";
import { check } from "../engine/check.js";
import { corpusPath, corpusTest, scratchFolder } from "../testing/environment.js";
import { summarize } from "./index.js";

async function expectSameFigures(path) {
  const [{ overview }] = (await check(path, { overview: true })).runs;
  const { kernels, leftOut } = await summarize(path);
  expect(overview.kernels.length).toBeGreaterThan(0);
  expect(overview.kernels).toEqual(
    kernels
      .slice(0, 12)
      .map(({ name, calls, total, median, p90 }) => ({ name, calls, total: String(total), median, p90 })),
  );
  expect(overview.leftOut ?? 0).toBe(leftOut);
}

test.each([{}, { fault: "zero-timestamps" }, { domains: ["counter_collection"] }])(
  "the HTML report has the summary's figures for a run with %j",
  (options) =>
    expectSameFigures(generateRun(scratchFolder(), { kernels: 20, formats: ["csv"], ...options }).folder),
);

test("both count a replayed launch once, also in a kernel trace without its counters", async () => {
  const edit = ({ dispatches }) =>
    dispatches.push(
      ...dispatches.map((one) => ({ ...one, start: one.start + 10n ** 7n, end: one.end + 10n ** 7n })),
    );
  const options = { formats: ["csv"], domains: ["kernel_dispatch"], stats: false, edit };
  const { folder } = generateRun(scratchFolder(), options);
  expect(await summarize(folder)).toMatchObject({ allKernels: { calls: 6 }, leftOut: 0 });
  await expectSameFigures(folder);
});

corpusTest("the figures are the same for real runs, also one that has only statistics", async () => {
  for (const path of [
    "rocprofv3/csc-lumi",
    "rocprofv3/ullm-runtime-trace",
    "legacy/rocprof-v1-laplacian/results.stats.csv",
  ])
    await expectSameFigures(corpusPath(path));
});
