import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import manifest from "../package.json" with { type: "json" };
import { root } from "../scripts/project.mjs";
import { findProgram } from "../ts/harness/process/programs.js";
import { filesOf, MS } from "../ts/summary/traces.testing.js";
import { testNeeding } from "../ts/testing/environment.js";
import { examplesOf } from "../ts/testing/manual.js";
import { userProject } from "../ts/vitest/user-project.testing.js";

/** The samples, with `out` for one of them, and the command on the PATH. */
function project(files = {}, sample = "good") {
  const made = userProject(files);
  const { folder } = made;
  cpSync(join(root, "fixtures/samples"), folder, { recursive: true });
  cpSync(join(folder, sample), join(folder, "out"), { recursive: true });
  mkdirSync(join(folder, "bin"));
  symlinkSync(join(root, manifest.bin[manifest.name]), join(folder, "bin", manifest.name));
  const PATH = [join(folder, "bin"), process.env.PATH].join(delimiter);
  const env = { ...process.env, PATH, GITHUB_STEP_SUMMARY: "summary.md" };
  const shell = (script) => spawnSync("sh", ["-ec", script], { cwd: folder, env, encoding: "utf8" });
  return { ...made, shell };
}

test.each([
  ["README.md", 1],
  ["docs/trust.md", 0],
  ["docs/reports.md", 1],
])("the report in %s is what the command prints", async (page, status) => {
  const [shown] = examplesOf(page, "console");
  const [command] = shown.split("\n");
  const ran = project().shell(command.replace("$ ", ""));
  expect(ran.status).toBe(status);
  const renewed = readFileSync(join(root, page), "utf8").replace(shown, () => `${command}\n${ran.stdout}`);
  await expect(renewed).toMatchFileSnapshot(join(root, page));
});

test.each([
  "README.md",
  ...["trust", "ci", "cli", "reports", "baseline", "compare"].map((name) => `docs/${name}.md`),
])("the commands of %s", (page) => {
  const { shell } = project({ "rocprof-check.yaml": "require: kernel_dispatch" });
  shell("for day in monday tuesday wednesday; do cp -r good $day; done");
  expect(shell(examplesOf(page, "sh").join(""))).toMatchObject({ status: 0, stderr: "" });
});

test("the commands of the counter study", () => {
  const { folder, shell } = project();
  cpSync(join(root, "conftest/counter-passes"), folder, { recursive: true });
  const ran = shell(examplesOf("docs/counter-study.md", "sh").join(""));
  expect(ran).toMatchObject({ status: 0, stderr: "", stdout: expect.stringContaining("L2CacheHit") });
});

test("the manual's mistake in a config is what the command prints", () => {
  const [command, shown] = examplesOf("docs/config.md", "console")[0].split("\n");
  const config = "expect:\n  streams:\n    select: kernel_dispatch\n    each: { straem: 0 }";
  const ran = project({ "ci.yaml": config }).shell(command.replace("$ ", ""));
  expect(ran).toMatchObject({ status: 2, stderr: `${shown}\n` });
});

test("the README's vitest file", () => {
  const { status, outcomes } = project({ "readme.test.ts": examplesOf("README.md", "ts")[0] }).vitest();
  expect([status, outcomes.counters]).toEqual([0, "passed"]);
});

const python = process.env.ROCPROF_CHECK_PYTHON;

testNeeding(Boolean(python), "the package installed in ROCPROF_CHECK_PYTHON")(
  "the README's pytest file",
  () => {
    const { shell } = project({ "test_readme.py": examplesOf("README.md", "python")[0] });
    expect(shell(`"${python}" -m pytest -q test_readme.py`).stdout).toContain("1 passed");
  },
);

test("the TypeScript API's page", () => {
  const examples = examplesOf("docs/typescript.md", "ts");
  const files = examples.map((code, index) => [`${index}.mjs`, code.replaceAll("! ", " ")]);
  const { shell } = project(Object.fromEntries(files));
  for (const [name] of files) expect(shell(`node ${name}`)).toMatchObject({ status: 0, stderr: "" });
});

test("the recipes for GitHub and GitLab fail a faulty run, and leave their reports", () => {
  const [, github, gitlab] = examplesOf("docs/ci.md", "yaml").map((text) => parse(text));
  const { shell, read } = project({}, "faulty");
  const step = github.steps.find(({ run }) => run?.startsWith(manifest.name));
  expect(shell(step.run)).toMatchObject({ status: 1, stdout: expect.stringContaining("::error ") });
  expect(shell(gitlab["check-profile"].script.join("\n")).status).toBe(1);
  for (const file of ["summary.md", "report.html", "junit.xml"])
    expect(read(file)).toContain("cross/records");
});

test("the pull request job fails a slower kernel, and names it", () => {
  const { steps } = parse(examplesOf("docs/ci.md", "yaml")[0]).jobs.speed;
  const traceOf = (prefix, ns, hour) => filesOf([{ name: "gemm", ns }], { prefix, hour });
  const { shell, read } = project({
    ...traceOf("main/app", MS, 1),
    ...Object.assign({}, ...[1, 2, 3].map((n) => traceOf(`later/${n}/app`, 1.1 * MS + n, n))),
  });
  shell("rm -r out; mv later out; rocprof-check summary main --output perf.json");
  const { run } = steps.find(({ run }) => run?.startsWith(manifest.name));
  expect(shell(run)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("the mean of 3 executions"),
  });
  for (const file of ["summary.md", "changes.html"]) expect(read(file)).toContain("gemm is 10.0% slower");
});

test("the vitest file of docs/compare.md", () => {
  const made = project({ "speed.test.ts": examplesOf("docs/compare.md", "ts")[0] });
  expect(made.vitest(["-u"]).outcomes).toEqual({ speed: "passed" });
});

testNeeding(Boolean(findProgram("ctest", [])), "ctest")("the recipe for CTest", () => {
  const { folder, shell } = project({ "CMakeLists.txt": examplesOf("docs/ci.md", "cmake")[0] });
  const profileAs = (sample) => {
    writeFileSync(join(folder, "bin/rocprofv3"), `#!/bin/sh\nrm -rf out; cp -r ../${sample} out`, {
      mode: 0o755,
    });
    return shell("cmake -S . -B build && ctest --test-dir build").stdout;
  };
  expect(profileAs("good")).toContain("100% tests passed");
  expect(profileAs("faulty")).toMatch(/check-profile \.+\*+Failed/);
});
