import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { builtFile } from "./assets.js";
import { isFailure } from "./model/report.js";
import { pythonInterpreter } from "./python/python.js";
import { formatResult } from "./reporters/text.js";
import { cli, testNeeding } from "./testing/environment.js";
import { userProject } from "./vitest/user-project.testing.js";

const root = builtFile("..");
const pytestTest = testNeeding(
  spawnSync(pythonInterpreter(), ["-c", "import pytest"]).status === 0,
  "the Python package pytest",
);

const NOTE_OUTCOMES = `import json
outcomes = {}
def pytest_runtest_logreport(report):
    if report.when == "call" or not report.passed:
        said = report.longrepr[2].removeprefix("Skipped: ") if report.skipped else report.longreprtext
        outcomes[report.nodeid.split("::")[-1]] = report.outcome + (": " + said if said else "")
def pytest_sessionfinish():
    with open("pytest.json", "w") as file: json.dump(outcomes, file)
`;

/** conftest/mixed-project, pointed at a copy of the faulty sample. */
function mixedProject() {
  const source = join(root, "conftest/mixed-project");
  const names = readdirSync(source).filter((name) => /\.\w+$/.test(name) && !/^\.|^rules\.test/.test(name));
  const pointed = (name) =>
    readFileSync(join(source, name), "utf8")
      .replace(/new URL\(.*?\)/, '"out"')
      .replace("../../fixtures/samples/good", "out");
  const files = Object.fromEntries(names.map((name) => [name, pointed(name)]));
  const project = userProject({ ...files, "note_outcomes.py": NOTE_OUTCOMES });
  cpSync(join(root, "fixtures/samples/faulty"), join(project.folder, "out"), { recursive: true });
  return project;
}

function fromCommand({ folder }) {
  const args = ["check", "out", "--config", "rocprof-check.yaml", "--format", "json"];
  const { status, stdout } = cli(args, { cwd: folder });
  const outcomeOf = (result) => {
    if (isFailure(result)) return `failed: ${formatResult(result)}`;
    return result.status === "not-applicable" ? `skipped: ${result.summary}` : "passed";
  };
  const { results } = JSON.parse(stdout).runs[0];
  return { status, outcomes: Object.fromEntries(results.map((result) => [result.rule, outcomeOf(result)])) };
}

function fromVitest(project) {
  const { status, outcomes } = project.vitest();
  const byRule = Object.entries(outcomes).map(([name, outcome]) => [name.split(" > ").at(-1), outcome]);
  return { status, outcomes: Object.fromEntries(byRule) };
}

function fromPytest({ folder, read }) {
  const env = { PYTHONPATH: join(root, "py"), PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" };
  const { status } = spawnSync(
    pythonInterpreter(),
    ["validate.py", "-p", "rocprof_check.plugin", "-p", "note_outcomes"],
    {
      cwd: folder,
      env: { ...process.env, ...env },
    },
  );
  return { status, outcomes: JSON.parse(read("pytest.json")) };
}

function agreedOutcomes(project) {
  const verdict = fromCommand(project);
  expect(verdict.status).toBe(1);
  expect(fromVitest(project)).toEqual(verdict);
  expect(fromPytest(project)).toEqual(verdict);
  return verdict.outcomes;
}

pytestTest("a faulty run gives the same findings from the command, vitest and pytest", () => {
  expect(agreedOutcomes(mixedProject())).toMatchObject({
    "cross/records": expect.stringMatching(/^failed: .*out_results\.json/s),
    "team/whole-wavefronts": "passed",
    "python/every-kernel-was-counted": "passed",
  });
});

pytestTest("so do a team's TypeScript rule and Python check", () => {
  const project = mixedProject();
  const change = (name, from, to) =>
    writeFileSync(join(project.folder, name), project.read(name).replace(from, to));
  change("out/out_counter_collection.csv", /^\d+,2,.*\n/gm, "");
  change("rocprof-check.yaml", "50000000", "50000");
  expect(agreedOutcomes(project)).toMatchObject({
    "team/short-kernels": expect.stringMatching(/^failed: .*dispatch 3, scale: took 57633 ns/s),
    "python/every-kernel-was-counted": expect.stringMatching(/^failed: .*counted\) is \[2\].*checks\.py:6/s),
  });
});
