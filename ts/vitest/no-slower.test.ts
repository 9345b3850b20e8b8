import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { summarize } from "../summary/index.js";
import { filesOf, MS, runOf } from "../summary/traces.testing.js";
import "./matchers.js";
import { userProject } from "./user-project.testing.js";

test("toBeNoSlowerThan fails a regression in the report's words", async () => {
  const [before, after] = [10, 11].map((ms) => runOf([{ name: "gemm", ns: ms * MS }]));
  await expect(before).toBeNoSlowerThan(after);
  await expect(await summarize(after)).toBeNoSlowerThan(before, { threshold: 15 });
  await expect(after).not.toBeNoSlowerThan(before);
  await expect(expect(after).toBeNoSlowerThan(before)).rejects.toThrow("NOT OK gemm is 10.0% slower");
  const missing = expect(after).not.toBeNoSlowerThan(join(before, "perf.json"), { update: false });
  await expect(missing).rejects.toThrow("does not exist");
});

test("only -u writes the stored summary", () => {
  const project = userProject({
    ...filesOf([{ name: "gemm", ns: MS }], { prefix: "out/out" }),
    "speed.test.ts": `import "rocprof-check/vitest";
import { expect, test } from "vitest";
test("speed", () => expect("out").toBeNoSlowerThan("perf.json"));`,
  });
  expect(project.vitest().outcomes.speed).toMatch(/^failed: perf.json does not exist/);
  expect(project.vitest(["-u"]).outcomes.speed).toBe("passed");
  expect(existsSync(join(project.folder, "perf.json"))).toBe(true);
});
