import { expect, test } from "vitest";
import { generateSampledRun } from "../../../fixtures/pc-samples.js";
import { replaceText } from "../../../fixtures/tamper/bytes.js";
import { complaints, findingsOf } from "../../../fixtures/verdict.js";
import { check, inspect } from "../../index.js";
import { corpusPath, corpusTest, scratchFolder } from "../../testing/environment.js";

const sampledRun = (method: string, indexes?: number[]) =>
  generateSampledRun(scratchFolder(), method, indexes);

const statuses = (report) =>
  Object.fromEntries(
    report.runs[0].results.filter(({ rule }) => rule.startsWith("pcs/")).map((r) => [r.rule, r.status]),
  );

test.each([
  ["host_trap", 4],
  ["stochastic", 7],
])("%s samples agree between JSON and CSV, and pass %i rules of their family", async (method, rules) => {
  const { folder } = sampledRun(method);
  const report = await check(folder);
  expect(complaints(report, "error", "warning")).toEqual([]);
  expect(Object.values(statuses(report)).filter((status) => status === "passed")).toHaveLength(rules);
  const { files } = await inspect(folder);
  expect(files.filter(({ records }) => records[`pc_sample_${method}`] === 3)).toHaveLength(2);
  expect(files.flatMap(({ notChecked }) => notChecked)).toEqual([]);
});

test("one bit of a mask that differs is an error in both files", async () => {
  const { folder, csv } = sampledRun("host_trap");
  replaceText(csv, '18446744073709551615,1,""', '18446744073709551614,1,""');
  expect(findingsOf(await check(folder), "error")).toMatchObject([
    {
      message: expect.stringContaining(
        "exec_mask is 18446744073709551615 in JSON, 18446744073709551614 in CSV",
      ),
      locations: [{ pointer: expect.stringMatching(/pc_sample_host_trap\/2$/) }, { line: 4 }],
    },
  ]);
});

test("an index past the table of instructions is an error", async () => {
  const { pathOf } = sampledRun("host_trap", [0, 5]);
  expect(complaints(await check(pathOf("results.json")), "error")).toEqual([
    expect.stringMatching(/pcs\/decoded.*5, is outside.*pc_sample_host_trap\/1/),
  ]);
});

corpusTest("the samples of a real GPU in the manual pass, also as gfx9's", async () => {
  const config = { rules: { "pcs/*": { options: { architecture: "gfx942" } } } };
  const checked = (name) =>
    check(corpusPath("rocprofv3", "docs-2025-08", `pc_sampling_${name}.csv`), { config });
  for (const name of ["host_trap", "host_trap_debug", "stochastic_debug"])
    expect(complaints(await checked(name), "error", "warning")).toEqual([]);
  expect(statuses(await checked("stochastic_debug"))).toMatchObject({
    "pcs/wave-count": "passed",
    "pcs/instruction-class": "passed",
  });
});
