import { mkdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { generateRun } from "../../fixtures/index.js";
import { packageIndex } from "../../fixtures/other-tools.js";
import { check } from "../engine/check.js";
import { openRun } from "../engine/run.js";
import { summarize } from "../index.js";
import { scratchFolder } from "../testing/environment.js";

function packageOf(index) {
  const folder = scratchFolder();
  generateRun(join(folder, "dbs"), { formats: ["rocpd"], kernels: 1, prefix: "1" });
  mkdirSync(join(folder, "run.rpdb"));
  writeFileSync(join(folder, "run.rpdb/index.yaml"), index);
  return { folder, path: join(folder, "run.rpdb") };
}

test.each([
  packageIndex("../dbs/1_results.db"),
  'rocprofiler-sdk:\r\n  rocpd:\r\n    files: "../d*/?_results.db" # all\r\n',
])("the databases that an index lists are checked, each once", async (index) => {
  const { folder, path } = packageOf(index);
  for (const given of [path, join(path, "index.yaml"), folder]) {
    const { ok, runs, ignored } = await check(given, { strict: true });
    expect([ok, runs.map(({ name }) => relative(folder, name)), ignored]).toEqual([true, ["dbs/1"], []]);
  }
});

test.each([
  ["2_results.db", "no such file", packageIndex("../dbs/1_results.db", "2_results.db")],
  ["*.db", "no such file", packageIndex("'*.db'")],
  ["index.yaml", "cannot be read", "rocprofiler-sdk:\n  rocpd: [\n"],
  ["index.yaml", "no list of databases", ""],
])("an error names %s: %s", async (name, words, index) => {
  const { path } = packageOf(index);
  const finding = { message: expect.stringContaining(words), locations: [{ file: join(path, name) }] };
  expect(await check(path)).toMatchObject({
    ok: false,
    results: [{ status: "failed", findings: [finding] }],
  });
  await expect(openRun(path)).rejects.toThrow(name);
});

test("a summary is refused for a lost database", async () => {
  const { path } = packageOf(packageIndex("../dbs/1_results.db", "2_results.db"));
  await expect(summarize(path)).rejects.toThrow("2_results.db is damaged or lost");
});
