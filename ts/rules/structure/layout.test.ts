import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { generateRun } from "../../../fixtures/index.js";
import { ERAS } from "../../../fixtures/options.js";
import { check } from "../../index.js";
import { cli, corpusPath, corpusTest, scratchFolder } from "../../testing/environment.js";

function run(settings = {}) {
  const folder = scratchFolder();
  generateRun(folder, { kernels: 3, stats: false, ...settings });
  return folder;
}

function edited(name, change, settings = {}) {
  const folder = run({ formats: [name.endsWith("json") ? "json" : "csv"], ...settings });
  const path = join(folder, `out_${name}`);
  const before = readFileSync(path, "utf8");
  writeFileSync(path, change(before));
  expect(readFileSync(path, "utf8")).not.toBe(before);
  return folder;
}

function editedJson(change, settings = {}) {
  const rewrite = (text) => {
    // Long integers go through as text.
    const data = JSON.parse(text.replace(/(?<=":)\d{16,}(?=[,}])/g, '"#$&"'));
    change(data["rocprofiler-sdk-tool"][0]);
    return JSON.stringify(data).replace(/"#(\d+)"/g, "$1");
  };
  return edited("results.json", rewrite, settings);
}

async function failures(folder, options = {}) {
  const failed = (await check(folder, options)).runs
    .flatMap(({ results }) => results)
    .filter(({ status }) => status === "failed");
  return failed.flatMap(({ rule, findings }) => findings.map(({ message }) => `${rule}: ${message}`));
}

const only = (layout) => ({ layout, rules: "structure/layout" });

test.each(ERAS)("the files of %s have its layout, and not the next one's", async (era) => {
  const [folder, next] = [run({ era }), ERAS[ERAS.indexOf(era) + 1]];
  expect(await failures(folder, only(era))).toEqual([]);
  expect((await failures(folder, only(next ?? "10.0.1"))).length > 0).toBe(next !== undefined);
});

corpusTest("real files have the layouts of their releases", async () => {
  const releases = {
    "writer/transpose": "7.1",
    "rocprofv3/tracelens-json": "7.0",
    "rocprofv3/docs-rocm-6.2": "6.2",
    "rocprofv3/hipcourse-systrace": "6.3",
  };
  for (const [path, release] of Object.entries(releases))
    expect(await failures(corpusPath(path), only(release)), path).toEqual([]);
});

test("a dropped column fails only where a layout is demanded, by any means and whatever rules are chosen", async () => {
  const folder = edited("scratch_memory_trace.csv", (text) => text.replace(/,[^,\n]*$/gm, ""));
  const lack = ["structure/layout: its scratch_memory records lack Allocation_Size, which ROCm 7.1 writes"];
  expect(await failures(folder)).toEqual([]);
  expect(await failures(folder, { layout: "7.1", rules: "time/*" })).toEqual(lack);
  expect(await failures(folder, { config: { layout: 7.1 } })).toEqual(lack);
  expect(await failures(folder, { config: { layout: 7.1 }, layout: "7.0" })).toEqual([]);
  expect(await failures(folder, { config: { layout: 7 } })).toEqual([]);
  expect(cli(["check", folder, "--layout", "7.1"]).status).toBe(1);
});

test.each(["seven", "5.7", ""])("%j is no release", (layout) =>
  expect(check(run({ formats: ["csv"] }), { layout })).rejects.toThrow("layout: give a ROCm release"),
);

test("host functions are demanded where HIP must have registered some", async () => {
  const empty = (process) => process.host_functions.splice(1);
  expect(await failures(editedJson(empty), { layout: "7.1" })).toEqual([
    expect.stringContaining("host_functions is empty"),
  ]);
  expect(await failures(editedJson(empty, { domains: ["kernel_dispatch"] }), only("7.1"))).toEqual([]);
  expect(
    await failures(
      editedJson((process) => delete process.host_functions),
      only("6.4"),
    ),
  ).toEqual(["structure/layout: it lacks host_functions, which ROCm 6.4 writes"]);
});

test("a free with an agent fails in JSON and in CSV, but for the 0 of ROCm 6.4", async () => {
  const inJson = editedJson(({ buffer_records: { memory_allocation: records } }) => {
    records.find(({ allocation_size }) => allocation_size === 0).agent_id = records[0].agent_id;
  });
  const inCsv = edited("memory_allocation_trace.csv", (text) =>
    text.replace('_FREE",""', '_FREE","Agent 1"'),
  );
  for (const folder of [inJson, inCsv])
    expect(await failures(folder)).toEqual([
      expect.stringMatching(/^alloc\/free-agent: .*a free names an agent/),
    ]);
  expect(await failures(run({ era: "6.4" }), { rules: "alloc/free-agent" })).toEqual([]);
});

test("a counter dispatch without values fails, also if it is the only one", async () => {
  for (const kernels of [3, 1]) {
    const folder = editedJson(
      (process) => process.callback_records.counter_collection.at(-1).records.splice(0),
      { kernels },
    );
    expect(await failures(folder)).toEqual([expect.stringMatching(/^counters\/has-values: .*is empty/)]);
  }
  expect(await failures(run(), { rules: "counters/has-values" })).toEqual([]);
});
