import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { expect } from "vitest";
import { check, inspect, openRun } from "./index.js";
import { isFailure } from "./model/report.js";
import { formatText } from "./reporters/text.js";
import { corpusPath, corpusTest } from "./testing/environment.js";

const listing = corpusPath("expected.json");
const entries = existsSync(listing) ? JSON.parse(readFileSync(listing, "utf8")) : [];

corpusTest("the corpus lists its expected verdicts", () => expect(entries.length).toBeGreaterThan(0));

/** Its overlaps come to 0.004% of its kernels' time, which moves no sum. */
const SLIGHT_OVERLAPS = "rocprofv3/tracelens-json";

for (const { path, exit, warns, records = {} } of entries) {
  corpusTest(`${path} gets its verdict and record counts`, async () => {
    const report = await check(corpusPath(path));
    const results = report.runs.flatMap((run) => run.results);
    expect(report.ok ? 0 : 1, formatText(report)).toBe(exit);
    expect(results.filter(({ status }) => status === "crashed")).toEqual([]);
    if (warns && path !== SLIGHT_OVERLAPS) expect(results.map(({ status }) => status)).toContain("warned");
    const { files } = await inspect(corpusPath(path));
    expect(Object.fromEntries(files.map((file) => [basename(file.file), file.records]))).toMatchObject(
      records,
    );
  });
}

corpusTest("files of two executions are one error", async () => {
  const [run] = (await check(corpusPath("rocprofv3/csc-lumi"))).runs;
  expect(run.results.filter((result) => isFailure(result))).toMatchObject([
    { rule: "cross/same-run", violations: 1 },
  ]);
});

corpusTest(
  "a real trace's overlaps are too slight to warn of, and are counted exactly if none is allowed",
  async () => {
    const resultsWith = async (options: object) => {
      const config = { rules: { "kernel/overlap": { options } } };
      return (await run.check({ rules: "kernel/overlap", config })).results;
    };
    const run = await openRun(corpusPath(SLIGHT_OVERLAPS));
    expect(await resultsWith({})).toMatchObject([{ status: "passed", examined: 43915 }]);
    expect(await resultsWith({ share: 0 })).toMatchObject([{ status: "warned", violations: 1275 }]);
  },
);

corpusTest("slices last as long as Perfetto's trace processor says", async () => {
  const run = await openRun(corpusPath("rocprofv3/amd-2024-pftrace/trace_file.pb"));
  const total = async (domain: "hip_api" | "kernel_dispatch") =>
    (await run.records(domain)).reduce((sum, { duration }) => sum + duration!, 0n);
  expect([await total("hip_api"), await total("kernel_dispatch")]).toEqual([11293378634n, 721335015n]);
});
