// biome-ignore-all lint/suspicious/noTemplateCurlyInString: specs have variables of this form
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { scratchFolder } from "../../testing/environment.js";
import { openSpec } from "../index.js";
import { ABORT_PATTERN } from "../patterns/abort.js";

const OUT = "/b/rocprof-sys-tests-output";
const app = { kind: "modes", name: "t", target: "app" };
const plain = { kind: "command", name: "c", command: ["x"] };

beforeEach(() => {
  for (const name of ["CI", "ROCPROFSYS_CI", "GITHUB_RUN_ID", "LD_LIBRARY_PATH", "PATH"])
    vi.stubEnv(name, "");
});
afterEach(() => vi.unstubAllEnvs());

/** The tests by name, with the spec's folder written as `.`. The launcher accepts only the flags given. */
async function expand(tests, rest = {}, acceptedFlags = "none") {
  const mpiexec = `#!/bin/sh\ncase $1 in ${acceptedFlags}) exit 0;; esac; exit 1\n`;
  const spec = JSON.stringify({
    version: 1,
    host: { cores: 4, gpu: false },
    mpi: { launcher: "./mpiexec" },
    tests,
    ...rest,
  });
  const folder = scratchFolder({ app: "", mpiexec, "spec.json": spec });
  for (const program of ["app", "mpiexec"]) chmodSync(join(folder, program), 0o755);
  const opened = await openSpec(join(folder, "spec.json"), { outputDir: "/b" });
  const planned = JSON.parse(JSON.stringify(opened.tests).replaceAll(folder, "."));
  return Object.fromEntries(planned.map((one) => [one.name, { ...one, line: one.command.join(" ") }]));
}

const column = (tests, read) => Object.values(tests).map(read);

describe("the five modes", () => {
  test("have upstream's commands, folders, limits and labels", async () => {
    const own = {
      sampling: { args: ["-f", 5] },
      binaryRewrite: { args: ["-e"], timeout: 7 },
      runtimeInstrument: { args: ["-v"] },
    };
    const tests = await expand([{ ...app, args: [1], mpi: true, labels: "mine", ...own }]);
    expect(column(tests, ({ name, line }) => `${name}: ${line}`)).toEqual([
      "t-baseline: ./mpiexec -n 2 ./app 1",
      "t-sampling: ./mpiexec -n 2 rocprof-sys-sample -f 5 -- ./app 1",
      `t-binary-rewrite: rocprof-sys-instrument -o ${OUT}/t-binary-rewrite/t.inst --print-instrumented functions -e -- ./app`,
      `t-binary-rewrite-run: ./mpiexec -n 2 rocprof-sys-run -- ${OUT}/t-binary-rewrite/t.inst 1`,
      "t-runtime-instrument: rocprof-sys-instrument --print-instrumented functions -v -- ./app 1",
    ]);
    expect(column(tests, ({ timeout }) => timeout)).toEqual([7, 120, 7, 7, 300]);
    expect(column(tests, ({ serial }) => serial)).toEqual([true, true, false, true, true]);
    expect(tests["t-binary-rewrite-run"]).toMatchObject({
      folder: `${OUT}/t-binary-rewrite`,
      dependsOn: ["t-binary-rewrite"],
      labels: ["binary-rewrite", "app", "mpi", "parallel-2", "mine"],
      patterns: { pass: [], fail: [`(${ABORT_PATTERN})`], skip: [] },
    });
    expect(tests["t-sampling"].config.text).not.toContain("USE_PID");
  });

  test("split their settings between the environment and a config file", async () => {
    vi.stubEnv("ROCPROFSYS_TRACE", "OFF");
    const environment = {
      ROCPROFSYS_TRACE: "ON",
      ROCPROFSYS_DEBUG_PUSH: 1,
      ROCPROFSYS_CI: "OFF",
      OTHER: "${host.testThreads}",
    };
    const { "t-sampling": sampling } = await expand([{ ...app, environment }]);
    expect(sampling.environment).toEqual({
      ROCPROFSYS_DEFAULT_MIN_INSTRUCTIONS: "64",
      ROCPROFSYS_DEBUG_PUSH: "1",
      ROCPROFSYS_CI: "ON",
      OTHER: "6",
      ROCPROFSYS_CI_TIMEOUT: "120",
      ROCPROFSYS_CONFIG_FILE: "/b/rocprof-sys-tests-config/t-sampling.cfg",
      ROCPROFSYS_DEBUG_SETTINGS: "1",
    });
    expect(sampling.config.text).toContain(
      "ROCPROFSYS_SAMPLING_CPUS = 0-3\nROCPROFSYS_SAMPLING_GPUS = $env:HIP_VISIBLE_DEVICES\n",
    );
    expect(sampling.config.text.split("# This test\n")[1]).toBe(
      `ROCPROFSYS_TRACE=ON\nROCPROFSYS_USE_PID=OFF\nROCPROFSYS_OUTPUT_PATH=${OUT}\nROCPROFSYS_OUTPUT_PREFIX=t-sampling/\n`,
    );
    expect(sampling.config.overridden).toEqual(["ROCPROFSYS_TRACE"]);
  });

  test("add an environment to a named preset", async () => {
    vi.stubEnv("LD_LIBRARY_PATH", "/before");
    const declared = { ...app, preset: "attach", environment: { ROCPROFSYS_USE_OMPT: "OFF" } };
    const { "t-baseline": baseline } = await expand([declared], { build: { lib: "lib" } });
    expect(baseline.environment).toMatchObject({ OMP_NUM_THREADS: "4", LD_LIBRARY_PATH: "./lib:/before" });
    expect(baseline.config.text).toMatch(/USE_OMPT=OFF\nROCPROFSYS_USE_KOKKOSP=ON\n.*TIME_OUTPUT=OFF/s);
  });

  test("are preloaded, slower and fewer in a sanitizer build", async () => {
    const tests = await expand([app], { build: { sanitizer: { type: "address", library: "/asan.so" } } });
    expect(
      column(tests, ({ skip, environment, timeout }) => skip ?? [environment.LD_PRELOAD, timeout]),
    ).toEqual([
      "this is a sanitizer build",
      ["/asan.so", 240],
      [undefined, 240],
      ["/asan.so", 240],
      "this is a sanitizer build",
    ]);
  });

  test.each([
    [{}, 5, "none", "./mpiexec -n 1 ./app", false],
    [{ ranks: 0 }, 3, "none", "./app", false],
    [{}, 3, "--*", "./mpiexec --oversubscribe -n 3 ./app", true],
    [{ runAsRoot: true }, 3, "--*", "./mpiexec --allow-run-as-root --oversubscribe -n 3 ./app", true],
    [{ runAsRoot: true }, 3, "none", "./mpiexec -n 3 ./app", true],
  ])(
    "with MPI settings %j, %i ranks and the flags %s run `%s`",
    async (mpi, ranks, flags, line, isLabelled) => {
      const { "t-baseline": baseline } = await expand(
        [{ ...app, mpi: ranks }],
        { mpi: { launcher: "./mpiexec", ...mpi } },
        flags,
      );
      expect([baseline.line, baseline.labels.includes("mpi")]).toEqual([line, isLabelled]);
    },
  );

  test.each([
    [true, {}, ["gpu", "rocm", "amd-smi"]],
    [true, { ROCPROFSYS_USE_ROCM: "OFF" }, ["gpu"]],
    [false, { ROCPROFSYS_USE_ROCM: "ON" }, ["rocm"]],
    [false, { ROCPROFSYS_USE_AMD_SMI: "ON" }, ["amd-smi"]],
  ])("with gpu %s and %j are labelled %j", async (gpu, environment, labels) => {
    expect((await expand([{ ...app, gpu, environment }]))["t-baseline"].labels.slice(2)).toEqual(labels);
  });

  test("leave out both rewrite tests together", async () => {
    const tests = await expand([{ ...app, skipModes: ["baseline", "binary-rewrite"] }]);
    expect(Object.keys(tests)).toEqual(["t-sampling", "t-runtime-instrument"]);
  });
});

test("a causal test is a baseline, a profile and a validation", async () => {
  vi.stubEnv("GITHUB_RUN_ID", "1");
  const stages = { causal: { args: ["-n", "${host.causalIterations}"] }, validate: { args: ["-m", 3] } };
  const tests = await expand([{ ...app, kind: "causal", mode: "line", environment: { A: "b" }, ...stages }]);
  expect(column(tests, ({ name, timeout }) => [name, timeout])).toEqual([
    ["t-baseline", 600],
    ["causal-t", 600],
    ["validate-causal-t", 60],
  ]);
  expect(tests["t-baseline"].patterns.fail).toEqual([]);
  expect(tests["causal-t"]).toMatchObject({
    line: "rocprof-sys-causal --reset -m line -n 63 -- ./app",
    labels: ["causal", "causal-profiling", "app"],
    environment: { A: "b", OMP_NUM_THREADS: "2", ROCPROFSYS_DEBUG_SETTINGS: "0" },
  });
  expect(tests["causal-t"].config.text).toContain("ROCPROFSYS_CAUSAL_RANDOM_SEED=1342342");
  expect(tests["validate-causal-t"].line).toContain(
    `cli.cjs validate-causal --ci -m 3 -i ${OUT}/causal-t/causal/experiments.json`,
  );
});

test("a Python test is made for each interpreter", async () => {
  const pythons = [{ executable: "/py", version: "3.10" }, { executable: "/absent" }];
  const python = { kind: "python", file: "a.py" };
  const reading = {
    command: ["cat"],
    file: "${outputRoot}/p/${python.version}/x.txt",
    dependsOn: "p-${python.version}",
  };
  const tests = await expand(
    [
      { ...python, name: "p", profileArgs: ["-b"], args: [5] },
      { ...python, name: "s", standalone: true },
      { ...python, name: "k", ...reading },
    ],
    { pythons, build: { python: "site" } },
  );
  expect(column(tests, ({ name, line, skip }) => `${name}: ${skip ?? line}`)).toEqual([
    "p-3.10: /py -m rocprofsys -b -- ./a.py 5",
    "p-3.10-annotated: /py -m rocprofsys -b --annotate-trace -- ./a.py 5",
    "p-unknown: /absent does not run",
    "p-unknown-annotated: /absent does not run",
    "s-3.10: /py ./a.py",
    "s-unknown: /absent does not run",
    `k-3.10: cat ${OUT}/p/3.10/x.txt`,
    "k-unknown: /absent does not run",
  ]);
  expect(tests["p-3.10-annotated"]).toMatchObject({
    environment: {
      ROCPROFSYS_OUTPUT_PREFIX: "p-annotated/3.10/",
      ROCPROFSYS_USE_PID: "OFF",
      PYTHONPATH: "./site",
    },
    requiredFiles: ["./a.py"],
  });
  expect(tests["k-3.10"].labels).toEqual(["python", "python-3.10", "python-check", "python-3.10-check"]);
});

test("a validation reads its test's folder, after the rewritten program has run", async () => {
  const files = {
    timemory: { file: "w.json", metric: "wall" },
    perfetto: { file: "p.proto" },
    exists: "a/b",
  };
  const tests = await expand([{ kind: "validation", test: "t-binary-rewrite", args: ["-p"], ...files }, app]);
  const folder = `${OUT}/t-binary-rewrite`;
  expect(tests["validate-t-binary-rewrite-a-b-exists"].line).toBe(`test -e ${folder}/a/b`);
  expect(tests["validate-t-binary-rewrite-perfetto"].command.slice(2)).toEqual([
    "validate-perfetto",
    "-m",
    "",
    "-p",
    "-i",
    `${folder}/p.proto`,
  ]);
  expect(tests["validate-t-binary-rewrite-timemory"]).toMatchObject({
    dependsOn: ["t-binary-rewrite", "t-binary-rewrite-run"],
    labels: ["validate", "validate-t-binary-rewrite"],
    patterns: { pass: ["rocprof-sys-tests-output/t-binary-rewrite/w\\.json validated"] },
    timeout: 30,
  });
});

test.each([
  [{ gpu: true }, "there is no GPU"],
  [{ disabled: true }, "it is disabled"],
  [{ target: "./absent" }, "its target ./absent was not found"],
  [{ skipIf: [{ cores: 3 }, { cores: { atLeast: 4 }, gpu: false }] }, "cores is 4 and gpu is false"],
  [{ skipIf: { missing: "absent", cores: 4 } }, "cores is 4 and absent was not found"],
  [{ skipIf: [{ missing: "./app" }, { missing: "absent", cores: 3 }] }, undefined],
  [{ skipIf: { cores: { atMost: 4 }, osRelease: ["other-1"] } }, undefined],
])("with %j a test and its validation are left out: %s", async (keys, reason) => {
  const tests = await expand([
    { ...app, ...keys },
    { kind: "validation", test: "t-sampling", exists: "a" },
  ]);
  expect(tests["t-sampling"].skip).toBe(reason);
  expect(tests["validate-t-sampling-a-exists"].skip).toBe(reason && "it needs t-sampling, which is left out");
});

test("variables are replaced, and are literal in a pattern", async () => {
  vi.stubEnv("WORD", "a+b");
  const command = ["x", "${output}", "${env.WORD}", "${env.UNSET_HERE:-d}", "$${kept}", "$kept"];
  const { c } = await expand([
    { ...plain, command, pass: "^${env.WORD}$", fail: "x|ROCPROFSYS_ABORT_FAIL_REGEX" },
  ]);
  expect(c.line).toBe(`x ${OUT}/c a+b d \${kept} $kept`);
  expect(c.patterns).toEqual({ pass: ["^a\\+b$"], fail: [`x|${ABORT_PATTERN}`], skip: [] });
});

test("words keep their spelling, also through an alias", async () => {
  const text = `version: 1
pythons: [{ executable: /py, version: 3.10 }]
tests:
  - &first { kind: python, name: a, file: /a.py, standalone: true, timeout: &limit 0.50, environment: { A: 0.10 },
      args: [3.10, 007, 1e6, 0x10, True, 18446744073709551617, *limit] }
  - { <<: *first, name: b }`;
  const { tests } = await openSpec(join(scratchFolder({ "spec.yaml": text }), "spec.yaml"));
  expect(tests[1]).toMatchObject({
    name: "b-3.10",
    command: "/py /a.py 3.10 007 1e6 0x10 True 18446744073709551617 0.50".split(" "),
    environment: { A: "0.10" },
    timeout: 0.5,
  });
});

test("no name depends on where the output goes", async () => {
  const exists = ["${output}/a/b", "${outputRoot}/d", "${specDir}/e"];
  expect(Object.keys(await expand([plain, { kind: "validation", test: "c", exists }]))).toEqual([
    "c",
    "validate-c-a-b-exists",
    "validate-c-..-d-exists",
    "validate-c-e-exists",
  ]);
});

describe("a mistake is refused with its place", () => {
  test.each([
    [
      [{ ...app, sampling: { fail: "a*?" } }],
      'tests[0].sampling.fail: "a*?" is not a CMake regular expression',
    ],
    [[{ ...plain, pass: "a", fail: "b" }], "tests[0].fail: a pass pattern hides the exit code"],
    [[{ ...plain, kind: "comand" }], "tests[0].kind: use modes, causal"],
    [[{ ...plain, timout: 1 }], 'tests[0].timout: unknown key; did you mean "timeout"?'],
    [[{ ...plain, name: "../up" }], "tests[0].name: a name has only"],
    [[{ ...plain, command: "echo a" }], "tests[0].command: expected a list"],
    [[{ ...plain, command: ["${host.core}"] }], 'did you mean "host.cores"?'],
    [
      [{ ...plain, command: ["${env.UNSET_HERE}"] }],
      "tests[0].command[0]: the environment variable UNSET_HERE is not set",
    ],
    [[{ ...plain, check: { rules: "absent/rule" } }], 'tests[0].check: no rule matches "absent/rule"'],
    [[plain, plain], 'tests[1].name: a second test is called "c"'],
    [[app, { ...app, name: "t-run" }], 'would write into the output folder of "t-baseline"'],
    [[{ ...plain, dependsOn: "d" }], 'tests[0].dependsOn: there is no test "d"'],
    [
      [
        { ...plain, dependsOn: "d" },
        { ...plain, name: "d", dependsOn: "c" },
      ],
      "in a circle: c -> d -> c",
    ],
    [[app, { kind: "validation", test: "t-samplin", exists: "a" }], 'did you mean "t-sampling"?'],
    [[app, { kind: "validation", test: "t-sampling" }], "tests[1]: it validates nothing"],
    [[{ ...app, environment: { ROCPROFSYS_A: "a\nb" } }], "cannot have more than one line"],
    [[{ ...app, kind: "causal" }], "tests[0].mode: it is missing"],
    [[], "tests: it must not be empty"],
  ])("%j", (tests, message) => expect(expand(tests)).rejects.toThrow(message));

  test("a version in quotes", () =>
    expect(expand([plain], { version: "1" })).rejects.toThrow(/version: expected 1, found "1"$/));

  test("a sanitizer without its library", () =>
    expect(expand([app], { build: { sanitizer: { type: "thread" } } })).rejects.toThrow(
      "build.sanitizer: give the library",
    ));

  test.each([
    ["skip: (", "tests[0].skip:"],
    ["labels: [${output}]", "inside [ ] or { }, text with a variable needs quotes"],
  ])("in YAML, with its line: %s", async (line, message) => {
    const text = `version: 1\ntests:\n  - kind: command\n    name: a\n    command: [a]\n    ${line}\n`;
    const file = join(scratchFolder({ "spec.yaml": text }), "spec.yaml");
    await expect(openSpec(file)).rejects.toThrow(`spec.yaml, line 6: ${message}`);
  });
});

test("a dollar sign in the output folder stays in the paths to check", async () => {
  const tests = [{ ...plain, check: { paths: ["${output}/good"] } }];
  const spec = await openSpec({ version: 1, tests }, { outputDir: "/a$$b$&" });
  expect(spec.tests[0].check.paths).toEqual(["/a$$b$&/rocprof-sys-tests-output/c/good"]);
});
