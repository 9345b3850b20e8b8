import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { generateRun } from "../../../fixtures/index.js";
import { isFailure } from "../../model/report.js";
import { cli, corpusPath, corpusTest, scratchFolder } from "../../testing/environment.js";
import { examplesOf } from "../../testing/manual.js";
import { check } from "../check.js";
import { checkSynthetic, namedProfile } from "../jobs.testing.js";
import { Baseline } from "./baseline.js";
import { writeBaseline } from "./index.js";

const failedIn = ({ runs, results }) =>
  [...runs.flatMap((run) => run.results), ...results]
    .filter((result) => isFailure(result))
    .map(({ rule }) => rule);

function baselineOf(jobs, tolerance = 0.2) {
  const baseline = new Baseline();
  for (const runs of jobs) {
    baseline.startJob();
    for (const [name, formats] of Object.entries(runs)) baseline.add(namedProfile(name, formats));
  }
  return baseline.expectations(tolerance);
}
const failures = async (expectations, runs) =>
  failedIn(await checkSynthetic(runs, { expect: expectations, rules: "expect" }));

const kernel = (name, grid_x = 1024) => ({
  name,
  grid_x,
  grid_y: 1,
  grid_z: 1,
  workgroup_x: 64,
  workgroup_y: 1,
  workgroup_z: 1,
});
const traced = (...names) => ({ json: { kernel_dispatch: names.map((name) => kernel(name)) } });
const counted = (counter, ...values) => ({
  json: {
    counter_collection: values.map(() => kernel("scale")),
    counter_value: values.map((value, parent) => ({ parent, counter, value })),
  },
});
const sample = (change = {}) => ({
  a: {
    json: {
      ...counted("GRBM_COUNT", 1000, 1100).json,
      kernel_dispatch: [kernel("scale"), kernel("scale")],
      memory_copy: [{ operation: "MEMORY_COPY_HOST_TO_DEVICE", bytes: 4096 }],
      ...change,
    },
  },
});

test("the manual shows what is written", () => {
  const [shown] = examplesOf("docs/baseline.md", "yaml");
  expect(baselineOf([sample()])).toEqual(parse(shown).expect);
});

test.each([
  ["a counter within the tolerance", counted("GRBM_COUNT", 800, 1320).json, []],
  ["a counter beyond it", counted("GRBM_COUNT", 1000, 1321).json, ["expect/counters"]],
  ["another counter", counted("SQ_WAVES", 1000, 1000).json, ["expect/counters"]],
  ["a lost dispatch", traced("scale").json, ["expect/kernels"]],
  ["a new kernel", traced("scale", "scale", "new").json, ["expect/kernels"]],
  ["another grid", { kernel_dispatch: [kernel("scale"), kernel("scale", 2048)] }, ["expect/kernels"]],
  [
    "another size",
    { memory_copy: [{ operation: "MEMORY_COPY_HOST_TO_DEVICE", bytes: 8 }] },
    ["expect/copy-sizes"],
  ],
  ["no sizes, as in CSV", { memory_copy: [{ operation: "MEMORY_COPY_HOST_TO_DEVICE" }] }, []],
  ["no copy", { memory_copy: [] }, ["expect/copies"]],
])("a later run with %s", async (_, change, failed) => {
  expect(await failures(baselineOf([sample()]), sample(change))).toEqual(failed);
});

test("several executions give ranges", async () => {
  const expectations = baselineOf([{ a: traced("k") }, { a: traced("k", "k", "k", "rare") }]);
  expect(await failures(expectations, { b: traced("k", "k") })).toEqual([]);
  expect(await failures(expectations, { b: traced("k", "k", "k", "k") })).toEqual(["expect/kernels"]);
});

test("ranks that differ are held to the job's totals, whatever they are called", async () => {
  const expectations = baselineOf([{ 100: traced("k", "root"), 101: traced("k") }]);
  expect(await failures(expectations, { 7: traced("k"), 8: traced("k", "root") })).toEqual([]);
  expect(await failures(expectations, { 7: traced("k"), 8: traced("k") })).toEqual([
    "expect/kernels-in-all-runs",
  ]);
  expect(await failures(expectations, { 8: traced("k", "root") })).toContain("expect/runs");
});

test("a dead counter is left out, so that a run in which it counts passes", async () => {
  const run = (cycles, waves = 16) => ({
    a: {
      json: {
        counter_collection: [kernel("scale")],
        counter_value: [
          { parent: 0, counter: "SQ_WAVES", value: waves },
          { parent: 0, counter: "SQ_INSTS_LDS", value: 0 },
          { parent: 0, counter: "GRBM_COUNT", value: cycles },
        ],
      },
    },
  });
  const expectations = baselineOf([run(0)]);
  expect(Object.keys(expectations.counters.groups.scale.groups)).toEqual(["SQ_INSTS_LDS", "SQ_WAVES"]);
  expect(await failures(expectations, run(5000))).toEqual([]);
  expect(await failures(expectations, run(5000, 32))).toEqual(["expect/counters"]);
  expect(baselineOf([{ a: counted("GRBM_COUNT", 0, 0) }])).not.toHaveProperty("counters");
});

test("each pass has its own counters", async () => {
  const passes = (second) => ({ "pmc_1/a": counted("A", 1), "pmc_2/b": second });
  const expectations = baselineOf([passes(counted("B", 50))]);
  expect(await failures(expectations, passes(counted("B", 55)))).toEqual([]);
  expect(await failures(expectations, passes(counted("B", 5)))).toEqual(["expect/counters-of-pass-2"]);
  expect(await failures(expectations, passes(counted("B")))).toContain("expect/counters-in-all-runs");
});

test("too many names to read leave only their count", () => {
  const marker_api = Array.from({ length: 6000 }, (_, step) => ({ name: `step ${step}` }));
  expect(baselineOf([{ a: { json: { marker_api } } }])).toEqual({
    markers: { select: "marker_api", count: 6000 },
  });
});

test("a run passes its own baseline at any tolerance", async () => {
  const values = fc.array(fc.double({ noNaN: true, min: -1e300, max: 1e300 }), {
    minLength: 1,
    maxLength: 3,
  });
  const property = fc.asyncProperty(values, fc.constantFrom(0, 1e-9, 0.2, 3), async (numbers, tolerance) => {
    const runs = { a: counted("C", ...numbers) };
    expect(await failures(baselineOf([runs], tolerance), runs)).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("names that mean something in YAML stay names", async () => {
  const names = ["true", "007", "<<", "a: b # c", "*x", "two\nlines", " padded ", "null", "k".repeat(2000)];
  const folder = scratchFolder();
  const header =
    "Kind,Agent_Id,Queue_Id,Thread_Id,Dispatch_Id,Kernel_Id,Kernel_Name,Correlation_Id,Start_Timestamp,End_Timestamp,Private_Segment_Size,Group_Segment_Size,Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,Grid_Size_X,Grid_Size_Y,Grid_Size_Z";
  const rows = names.map(
    (name, at) =>
      `KERNEL_DISPATCH,1,1,5,${at + 1},${at + 1},"${name}",${at + 1},${at + 1}0,${at + 1}5,0,0,1,1,1,1,1,1`,
  );
  writeFileSync(join(folder, "a_kernel_trace.csv"), `${[header, ...rows].join("\n")}\n`);
  const output = join(scratchFolder(), "b.yaml");
  expect(await writeBaseline([folder], { output, tolerance: 0 })).toEqual({
    expectations: ["kernels"],
    runs: 1,
    dead: [],
  });
  expect(failedIn(await check(folder, { config: output }))).toEqual([]);
});

test("the command writes a config that a changed workload fails", () => {
  const cwd = scratchFolder({ "team/base.yaml": "require: hip_api" });
  generateRun(join(cwd, "good"));
  generateRun(join(cwd, "again"), { pid: 77 });
  generateRun(join(cwd, "changed"), { kernels: 9 });
  expect(
    cli(["baseline", "good", "--output", "team/b.yaml", "--config", "team/base.yaml"], { cwd }).stdout,
  ).toContain("from 1 run: kernels");
  expect(readFileSync(join(cwd, "team/b.yaml"), "utf8")).toContain("extends: base.yaml");
  expect(cli(["check", "again", "--config", "team/b.yaml"], { cwd }).status).toBe(0);
  expect(cli(["check", "changed", "--config", "team/b.yaml"], { cwd })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("expect/kernels"),
  });
});

test("a faulty run is refused, and an input is never overwritten", async () => {
  const run = generateRun(scratchFolder(), { fault: "kernel-end-changed" });
  const output = join(scratchFolder(), "b.yaml");
  expect(cli(["baseline", run.folder, "--output", output])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("cross/records"),
  });
  expect(existsSync(output)).toBe(false);
  await expect(writeBaseline([run.folder], { output: run.files[0], tolerance: 0 })).rejects.toThrow(
    "is one of the inputs",
  );
});

corpusTest("real runs pass their own baselines", async () => {
  const output = join(scratchFolder(), "b.yaml");
  for (const name of [
    "rocprofv3/hipcourse-pmc-multipass",
    "rocprofv3/ullm-trace-pmc",
    "legacy/rocprof-v1-csv-renamed",
    "writer/long-uptime",
  ]) {
    expect(await writeBaseline([corpusPath(name)], { output, tolerance: 0 }), name).toHaveProperty(
      "expectations",
    );
    expect(failedIn(await check(corpusPath(name), { config: output, rules: "expect" })), name).toEqual([]);
  }
});
