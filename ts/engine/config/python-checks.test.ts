import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { pythonInterpreter } from "../../python/python.js";
import { scratchFolder, testNeeding } from "../../testing/environment.js";
import { openRun } from "../run.js";
import { runRule } from "../run-rule.js";
import { loadPythonChecks } from "./python-checks.js";

const pytestTest = testNeeding(
  spawnSync(pythonInterpreter(), ["-c", "import pytest, pandas"]).status === 0,
  "the Python packages pytest and pandas",
);

const RUN = {
  "out/out_hip_api_trace.csv": `Domain,Function,Process_Id,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp
HIP_RUNTIME_API,hipMalloc,7,7,1,9007199254740993,9007199254740995
HIP_RUNTIME_API,hipFree,7,7,2,9007199254740997,9007199254740999
`,
  "out/out_kernel_trace.csv": "",
};

/** The result of each function of `source`, by the name in its id. */
async function resultsOf(source, entry = {}, files = {}) {
  const folder = scratchFolder({ ...RUN, ...files, "checks.py": source });
  const profile = await (await openRun(join(folder, "out"))).read();
  const results = {};
  for (const rule of await loadPythonChecks([{ file: "checks.py", ...entry }], folder)) {
    const { status, summary, findings, examined } = await runRule({ rule, options: undefined }, profile);
    const told = findings.map(({ message, locations }) => [message, ...locations.map((at) => at.line)]);
    results[rule.id.split("/")[1]] = { status, summary, told, examined };
  }
  expect(readdirSync(folder)).not.toContain("__pycache__");
  return results;
}

afterEach(() => vi.unstubAllEnvs());

test("a function can ask for the run, with its tables", async () => {
  const source = `def test_exact(rocprof_run):
    assert [call["start"] - 2**53 for call in rocprof_run.rows("hip_api")] == [1, 5]
def test_wrong(rocprof_run):
    assert [call["name"] for call in rocprof_run.rows("hip_api")] == ["hipFree"]
def test_damaged(rocprof_run):
    assert rocprof_run.rows("kernel_dispatch") == []`;
  expect(await resultsOf(source)).toMatchObject({
    exact: { status: "passed", examined: 2 },
    wrong: { status: "failed", told: [[expect.stringContaining("hipMalloc"), 4]] },
    damaged: { status: "not-applicable", summary: expect.stringContaining("out_kernel_trace.csv") },
  });
});

test("a function gets the fixtures it names, and a failure shows its message, source and line", async () => {
  const results = await resultsOf(`def test_exact(hip_input_data):
    print("noise")
    assert int(hip_input_data[0]["Start_Timestamp"]) == 2**53 + 1
    hip_input_data.clear()
def test_bare(hip_input_data):
    assert int(hip_input_data[0]["End_Timestamp"]) == 5
def test_message(hip_input_data):
    print("looking at", len(hip_input_data))
    assert not hip_input_data, "no calls were expected"
def test_long(hip_input_data):
    assert all(
        row["Function"] == "hipFree"
        for row in hip_input_data
    )
class TestCalls:
    def test_some(self, hip_input_data): assert hip_input_data
def test_lines(): raise AssertionError("they differ:\\n\\n  left: 1\\n")
`);
  expect(results).toMatchObject({
    exact: { status: "passed", examined: 2 },
    bare: {
      status: "failed",
      summary: "test_bare failed",
      told: [
        [
          `assert int(hip_input_data[0]['End_Timestamp']) == 5, where int(hip_input_data[0]['End_Timestamp']) is 9007199254740995`,
          6,
        ],
      ],
    },
    message: { told: [["no calls were expected (assert not hip_input_data); it printed: looking at 2", 9]] },
    long: { told: [[expect.stringContaining("row['Function'] == 'hipFree' for row in hip_input_data"), 11]] },
    "calls-some": { status: "passed" },
    lines: { told: [["they differ: | left: 1", 17]] },
  });
});

test("a missing or damaged file makes a function not applicable", async () => {
  const results = await resultsOf("def test_a(json_data): assert 0\ndef test_b(kernel_input_data): assert 0");
  expect(results).toMatchObject({
    a: { status: "not-applicable", summary: "the run has no results.json for json_data" },
    b: { status: "not-applicable", summary: expect.stringContaining("out_kernel_trace.csv is damaged") },
  });
});

test("whatever is not a verdict is a crash of that check alone", async () => {
  const results = await resultsOf(`import os, sys, time
def test_key(hip_input_data): hip_input_data[0]["Stream_Id"]
def test_fixture(request): pass
def test_exit(): sys.exit(0)
async def test_async(): assert False
def test_abort(): os.abort()
def test_misspelt(jsn_data): pass
def test_after(): pass
`);
  expect(results).toMatchObject({
    key: { status: "crashed", told: [["KeyError: 'Stream_Id'", 2]] },
    fixture: { status: "crashed", told: [[expect.stringContaining("request cannot be served"), 3]] },
    exit: { status: "crashed", told: [["SystemExit: 0", 4]] },
    async: { status: "crashed", told: [[expect.stringContaining("would not run"), 5]] },
    abort: { status: "crashed", told: [["Python crashed: killed by SIGABRT"]] },
    misspelt: { status: "crashed", told: [[expect.stringContaining('did you mean "json_data"?'), 7]] },
    after: { status: "passed" },
  });
});

test("PYTHONOPTIMIZE does not turn the asserts off, also in a module beside the checks", async () => {
  vi.stubEnv("PYTHONOPTIMIZE", "1");
  const source =
    "import os, shared_asserts\ndef test_restart(): os._exit(1)\ndef test_a(): shared_asserts.positive(0)";
  const files = { "shared_asserts.py": "\n\ndef positive(n):\n    assert n > 0" };
  expect((await resultsOf(source, {}, files)).a).toMatchObject({
    status: "failed",
    told: [["assert n > 0", 4]],
  });
});

pytestTest("pytest's fixtures, marks and outcomes keep their meaning", async () => {
  const source = `import pytest
@pytest.fixture
def names(calls): yield list(calls["Function"])
@pytest.mark.parametrize("name", ["hipFree", "hipMemcpy", pytest.param("x", marks=pytest.mark.skip)])
def test_called(names, name): assert name in names
@pytest.mark.skipif(True, reason="no GPU")
def test_marked(): assert False
@pytest.mark.skipif(False, reason="no GPU")
def test_fail(): pytest.fail("too slow")
def test_skip(): pytest.skip("later")
def test_frame(calls): assert calls["End_Timestamp"].max() == 1
`;
  const conftest = "import pytest\n@pytest.fixture\ndef calls(hip_input_data): return hip_input_data";
  const results = await resultsOf(
    source,
    { fixtures: { hip_input_data: "frame" } },
    { "conftest.py": conftest },
  );
  expect(results).toMatchObject({
    called: {
      summary: "test_called failed in 1 of 2 cases",
      told: [[expect.stringContaining("[hipMemcpy] assert name in names, where name is 'hipMemcpy'"), 5]],
    },
    marked: { status: "not-applicable", summary: "no GPU" },
    fail: { status: "failed", told: [["too slow", 9]] },
    skip: { status: "not-applicable", summary: "later" },
    frame: { told: [[expect.stringMatching(/ is 9007199254740999$/), 11]] },
  });
});

test("entries choose functions and name the rules", async () => {
  const folder = scratchFolder({
    "a.py": 'def test_grid_size():\n    """Grids are square."""\ndef is_fast(): pass',
  });
  const rules = await loadPythonChecks(["a.py", "a.py::is_fast", { file: "a.py", family: "team" }], folder);
  expect(rules.map(({ id }) => id)).toEqual(["python/grid-size", "python/is-fast", "team/grid-size"]);
  expect(rules[0].description).toBe("Grids are square.");
});

test.each([
  [["none.py"], "none.py: no such file"],
  [["empty.py"], "empty.py has no function named test_*"],
  [["a.py::test_b"], "a.py has no function test_b; it has test_a"],
  [["a.py", "a.py"], "two Python checks are called python/a"],
  [["syntax.py"], "syntax.py, line 2: SyntaxError"],
  [["imports.py"], "imports.py, line 2: ModuleNotFoundError: No module named 'not_there'"],
  [[{ file: "sleeps.py", timeout: 0.2 }], "sleeps.py: Python did not answer within 0.2 s"],
])("a file that cannot be loaded is a usage error: %j", async (entries, message) => {
  const folder = scratchFolder({
    "empty.py": "",
    "a.py": "\ufeffdef test_a(): pass\r\n",
    "syntax.py": "\ndef test_a(:",
    "imports.py": "\nimport not_there",
    "sleeps.py": "import time; time.sleep(60)",
  });
  const error = { name: "UsageError", message: expect.stringContaining(message) };
  await expect(loadPythonChecks(entries, folder)).rejects.toMatchObject(error);
});

test("Python is needed only by those who name a check", async () => {
  vi.stubEnv("ROCPROF_CHECK_PYTHON", "no-such-python");
  const folder = scratchFolder({ "a.py": "" });
  expect(await loadPythonChecks([], folder)).toEqual([]);
  await expect(loadPythonChecks(["a.py"], folder)).rejects.toThrow("no-such-python: not found");
});
