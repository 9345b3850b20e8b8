// biome-ignore-all lint/suspicious/noTemplateCurlyInString: specs have variables of this form
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { builtFile } from "../assets.js";
import { cli, scratchFolder, testNeeding } from "../testing/environment.js";
import { formatTestResult } from "./format.js";
import { findProgram } from "./process/programs.js";

const mpiTest = testNeeding(Boolean(findProgram("mpiexec", [])), "mpiexec");
const inCheckout = (path) => join(builtFile(".."), path);

/** Runs a spec that lies beside these shell scripts, which are also on `PATH`. */
function run(folder, name, scripts = {}, flags = []) {
  for (const [program, text] of Object.entries(scripts)) {
    writeFileSync(join(folder, program), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  }
  const env = {
    PATH: folder + delimiter + process.env.PATH,
    TMPDIR: scratchFolder(),
    CI: "",
    GITHUB_RUN_ID: "",
  };
  const { status, stdout, stderr } = cli(["run", join(folder, name), "--format", "json", ...flags], { env });
  expect(stderr).toBe("");
  const { tests } = JSON.parse(stdout);
  return { status, tests, failed: tests.filter((result) => result.status !== "passed") };
}

const MPI_EXAMPLE = inCheckout("conftest/rocprof-sys-mpi");

mpiTest("the MPI example validates each rank", () => {
  const { status, tests, failed } = run(MPI_EXAMPLE, "spec.yaml");
  expect([status, tests.length, failed]).toEqual([0, 12, []]);
});

mpiTest("it notices a rank that does too little", () => {
  const folder = scratchFolder();
  cpSync(MPI_EXAMPLE, folder, { recursive: true });
  const program = join(folder, "relax.py");
  writeFileSync(program, readFileSync(program, "utf8").replace("range(RANK + 1)", "range(1)"));
  const lastLines = expect.arrayContaining([expect.stringContaining("3 vs. 6")]);
  expect(run(folder, "spec.yaml", {}, ["-R", "rank-1"]).failed).toMatchObject([
    { name: "validate-rank-1-timemory", lastLines },
    { name: "validate-rank-1-perfetto", lastLines },
  ]);
});

test("the dispatch-count example notices a lost dispatch, also in a validation of the log", () => {
  const folder = scratchFolder();
  cpSync(inCheckout("conftest/dispatch-count"), folder, { recursive: true });
  const program = join(folder, "app.py");
  writeFileSync(program, readFileSync(program, "utf8").replace("range(THREADS)", "range(1, THREADS)"));
  const file = join(folder, "spec.yaml");
  const validation =
    "  - { kind: validation, test: dispatch-count, check: { log: true, require: kernel_dispatch } }";
  writeFileSync(file, `${readFileSync(file, "utf8")}${validation}\nhost: { cores: 5 }`);
  const { tests } = run(folder, "spec.yaml");
  expect(tests.map(({ status, cause }) => `${cause} ${status}`)).toEqual(["check failed", "check passed"]);
  expect(formatTestResult(tests[0])).toMatch(/FAIL expect\/a-dispatch-for-each-core .*4.*5/s);
});

test("the manual's own specs run", () => {
  const page = readFileSync(inCheckout("docs/harness.md"), "utf8");
  const examples = [...page.matchAll(/\n\n```(yaml|ts)\n(.*?)```/gs)];
  expect(examples).toHaveLength(2);
  const rocprofv3 = `while [ "$1" != -d ]; do shift; done; cp '${inCheckout("fixtures/samples/mpi")}'/rank0_* "$2"; shift 3; exec "$@"`;
  for (const [, language, text] of examples) {
    const folder = scratchFolder({ [`spec.${language}`]: text });
    expect(run(folder, `spec.${language}`, { rocprofv3, app: 'test "$1" -gt 0' }).failed).toEqual([]);
  }
});

test("a causal test's prediction is validated", () => {
  const experiment = (virtual_speedup, duration) => ({
    virtual_speedup,
    duration,
    selection: { symbol_address: 1, info: { file: "a.c", line: 1, func: "slow", dfunc: "slow" } },
    progress_points: [{ name: "step", delta: 10, arrival: 0, departure: 0 }],
  });
  const experiments = [experiment(0, 1000), experiment(0, 1000), experiment(20, 900), experiment(20, 900)];
  const samples = [{ count: 1, location: "a.c:1", info: { dfunc: "slow", dwarf_info: [] } }];
  const predicting = (name, speedup) => ({
    kind: "causal",
    name,
    target: "app",
    mode: "func",
    validate: { args: ["-v", "slow", "step", 20, speedup, 1] },
  });
  const folder = scratchFolder({
    "synthetic.json": JSON.stringify({ rocprofsys: { causal: { records: [{ experiments, samples }] } } }),
    "spec.json": JSON.stringify({ version: 1, tests: [predicting("right", 10), predicting("wrong", 20)] }),
  });
  const profiler = `eval "$(grep _OUTPUT_P "$ROCPROFSYS_CONFIG_FILE")"; to="$ROCPROFSYS_OUTPUT_PATH/\${ROCPROFSYS_OUTPUT_PREFIX}causal"
    mkdir "$to" && cp '${folder}/synthetic.json' "$to/experiments.json"`;
  const { tests, failed } = run(folder, "spec.json", { app: "", "rocprof-sys-causal": profiler });
  expect(tests).toHaveLength(6);
  expect(failed).toMatchObject([{ name: "validate-causal-wrong", exitCode: 255 }]);
});

test("a Python test runs its module, and a later one reads what that wrote", () => {
  const module = `import os, pathlib, sys
out = pathlib.Path(os.environ["ROCPROFSYS_OUTPUT_PATH"], os.environ["ROCPROFSYS_OUTPUT_PREFIX"])
(out / "args.txt").write_text(" ".join(sys.argv[1:]))`;
  const file = "${outputRoot}/p-annotated/${python.version}/args.txt";
  const tests = [
    { kind: "python", name: "p", file: "a.py", args: [5] },
    {
      kind: "python",
      name: "reads",
      command: ["cat"],
      file,
      dependsOn: "p",
      pass: "^--annotate-trace -- .*a.py 5",
    },
  ];
  const pythons = [{ executable: process.env.ROCPROF_CHECK_PYTHON ?? "python3" }];
  const spec = JSON.stringify({ version: 1, pythons, build: { python: "site" }, tests });
  const ran = run(
    scratchFolder({ "a.py": "", "site/rocprofsys/__main__.py": module, "spec.json": spec }),
    "spec.json",
  );
  expect(ran.failed).toEqual([]);
  expect(ran.tests.map(({ name }) => name).join()).toMatch(/^p-3\.\d+,p-3\.\d+-annotated,reads-3\.\d+$/);
});
