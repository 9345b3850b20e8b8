// biome-ignore-all lint/suspicious/noTemplateCurlyInString: specs have variables of this form
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { cli, scratchFolder } from "../testing/environment.js";
import { formatTestResult, openSpec } from "./index.js";

afterEach(() => vi.unstubAllEnvs());

const script = (name, text, rest = {}) => ({ kind: "command", name, command: ["sh", "-c", text], ...rest });

/** Its process id, in a test's shell. The shell's parent is the supervisor. */
const HARNESS = "$(cut -d' ' -f4 /proc/$PPID/stat)";

async function runAll(tests, options = { outputDir: scratchFolder() }, keys = {}) {
  const spec = await openSpec({ version: 1, tests, ...keys }, options);
  const results = await Promise.all(spec.tests.map(({ name }) => spec.run(name)));
  await spec.close();
  return results;
}

function specFile(tests) {
  const folder = scratchFolder({ "spec.json": JSON.stringify({ version: 1, tests }) });
  return { file: join(folder, "spec.json"), options: { env: { TMPDIR: scratchFolder() } }, folder };
}

test("no shell reads a command", async () => {
  const [result] = await runAll([{ kind: "command", name: "a", command: ["echo", "$HOME; *", "'"] }]);
  expect(readFileSync(result.log, "utf8")).toBe("$HOME; * '\n");
});

test("a failure shows its cause, command and output, with controls made visible", async () => {
  const [result] = await runAll([script("a", "echo first; printf 'Exit code: 3 \\033[2J\\n'; echo last")]);
  expect(
    formatTestResult(result)
      .split("\n")
      .filter((line) => !/command:|log:|folder:/.test(line)),
  ).toEqual([
    'FAIL a  the abort pattern matches at "Exit code: 3 \\u001b[2J"',
    "  output ends:",
    "    first",
    "    Exit code: 3 \\u001b[2J",
    "    last",
  ]);
});

test.each([
  [{ command: ["absent"] }, "the program absent was not found"],
  [{ command: ["absent"], mpi: 1 }, "was not found"],
  [{ command: [import.meta.filename] }, "is not executable"],
  [{ workingDirectory: "/dev/null" }, "it needs /dev/null/"],
])("%j is not run, even if it should fail", async (keys, reason) => {
  const [result] = await runAll([script("a", "false", { willFail: true, ...keys })]);
  expect(result).toMatchObject({
    status: "failed",
    cause: "not-run",
    reason: expect.stringContaining(reason),
  });
});

const LOST = "echo started; echo lost 12 samples";

test("syntax that CMake's dialect lacks keeps its meaning there, with a warning", async () => {
  const [lacking, fine] = await runAll([
    script("a", LOST, { fail: ["lost \\d+ samples", "[[:digit:]]{2}"] }),
    script("b", LOST, { fail: ["a\\\\d", "\\{2\\}", "[\\/]", "\\.\\|"] }),
  ]);
  expect(formatTestResult(lacking).split("\n")).toEqual([
    expect.stringMatching(/^PASS a/),
    "  warning: in the pattern 'lost \\d+ samples', CMake's dialect takes \\d for plain characters; for the usual meaning, set dialect: re2",
    expect.stringContaining("takes [:digit:] and {2} for"),
  ]);
  expect(fine).not.toHaveProperty("warnings");
});

test("a spec, or one test, can choose the usual dialect", async () => {
  const tests = [
    script("escape", LOST, { fail: "^lost \\d{2} samples$" }),
    script("semicolon", LOST, { fail: "started;lost" }),
    script("abort", "echo Exit code: 3", { pass: "(?i)EXIT" }),
    script("cmake", LOST, { fail: "started.lost", dialect: "cmake" }),
  ];
  const results = await runAll(tests, undefined, { dialect: "re2" });
  expect(results.map(({ reason, warnings }) => warnings ?? reason)).toEqual([
    'the fail pattern matches at "lost 12 samples"',
    "it exited with 0",
    'the abort pattern matches at "Exit code: 3"',
    'the fail pattern matches at "lost 12 samples"',
  ]);
  await expect(runAll([script("a", LOST, { fail: "(?=a)", dialect: "re2" })])).rejects.toThrow(
    /tests\[0\].fail: .* is not an RE2 regular expression/,
  );
});

test.each([
  [{ passAll: ["samples", "started"] }, "passed", "every pattern of passAll matches"],
  [{ passAll: ["started", "finished"] }, "failed", 'the output does not match "finished" (exit code 1)'],
  [{ passAll: "started", pass: "done" }, "failed", 'the output does not match "done" (exit code 1)'],
  [{ passAll: "done", pass: "started" }, "failed", 'the output does not match "done" (exit code 1)'],
  [{ passAll: "in ${output}" }, "passed", "every pattern of passAll matches"],
])("%j has %s", async (keys, status, reason) => {
  expect(await runAll([script("a+b", `${LOST} in $PWD; false`, keys)])).toMatchObject([{ status, reason }]);
});

test("variables work in expectations, where other text of that form stays", async () => {
  vi.stubEnv("KERNEL", "k(int*)");
  const expectations = (threads, some, exact, pattern, escaped) => ({
    skip: { select: "kernel_dispatch", per: "name", groups: { k: threads }, total: `count() > ${some}` },
    names: {
      select: "hip_api",
      each: { name: [exact, { matches: pattern }, "${HOME}", "$${HOME}", escaped] },
    },
  });
  const given = expectations(
    "${host.cores}",
    "${host.cores}",
    "${env.KERNEL}",
    "^${env.KERNEL}",
    "$${output}",
  );
  const spec = await openSpec({
    version: 1,
    host: { cores: 7 },
    tests: [script("a", "true", { check: { expect: given } })],
  });
  expect(spec.tests[0].check.options.expect).toEqual(
    expectations(7, 7, "k(int*)", "^k\\(int\\*\\)", "${output}"),
  );
});

test("a dependency runs first and once, and its failure stops nothing", async () => {
  const spec = await openSpec(
    {
      version: 1,
      tests: [
        script("b", "cat ../a/runs", { dependsOn: "a", pass: "^ran.$" }),
        script("a", "sleep 0.1; echo ran >> runs; exit 1"),
        script("unwanted", "true"),
      ],
    },
    { outputDir: scratchFolder(), jobs: 4 },
  );
  expect((await spec.run("b")).status).toBe("passed");
  const first = await spec.run("a");
  await spec.close();
  expect([first.status, readFileSync(join(first.folder, "runs"), "utf8")]).toEqual(["failed", "ran\n"]);
  expect(readdirSync(join(first.folder, "..")).sort()).toEqual(["a", "b"]);
});

test("tests run in parallel, but not beside one that is serial or takes every processor", async () => {
  const meeting = (own, other) =>
    script(own, `touch here; until [ -e ../${other}/here ]; do sleep 0.02; done`);
  const lock = "mkdir ../lock && sleep 0.1 && rmdir ../lock";
  const results = await runAll(
    [
      meeting("a", "b"),
      meeting("b", "a"),
      script("c", lock),
      script("d", lock, { serial: true }),
      script("e", lock),
      script("f", lock, { processors: 9 }),
    ],
    { jobs: 2 },
  );
  expect(results.filter(({ status }) => status !== "passed")).toEqual([]);
});

test("only a failed test and what it needed are kept", async () => {
  const temporary = scratchFolder();
  vi.stubEnv("TMPDIR", temporary);
  await runAll([script("a", "true")], {});
  expect(readdirSync(temporary)).toEqual([]);
  const results = await runAll(
    [script("a", "true"), script("b", "false", { dependsOn: "a" }), script("c", "true")],
    {},
  );
  expect(results.map(({ folder, log }) => [existsSync(folder), existsSync(log)])).toEqual([
    [true, true],
    [true, true],
    [false, false],
  ]);
});

test("output of an earlier run cannot pass", async () => {
  const outputDir = scratchFolder({ "rocprof-sys-tests-output/a/old": "" });
  const results = await runAll([script("a", "true"), { kind: "validation", test: "a", exists: "old" }], {
    outputDir,
  });
  expect(results.map(({ status }) => status)).toEqual(["passed", "failed"]);
});

test.each(["/proc/absent/out", "/dev/null"])("the output folder %s is refused", (outputDir) =>
  expect(runAll([script("a", "true")], { outputDir })).rejects.toThrow(
    `the output cannot be written to ${outputDir}`,
  ),
);

test("a pattern spans a log that is larger than all the memory used", () => {
  const size = 200_000_000;
  const flood = `echo first; yes a line of the log | head -c ${size}; echo last`;
  const peaks = `grep -h VmHWM /proc/$PPID/status /proc/${HARNESS}/status > peak`;
  const { file, folder } = specFile([
    script("a", flood, { pass: "^first.*last", abortPattern: false }),
    script("b", peaks, { dependsOn: "a" }),
  ]);
  expect(cli(["run", file, "--output-dir", folder]).status).toBe(0);
  expect(statSync(join(folder, "rocprof-sys-tests-logs/a.log")).size).toBeGreaterThan(size);
  const kilobytes = readFileSync(join(folder, "rocprof-sys-tests-output/b/peak"), "utf8").match(/\d+/g);
  expect(kilobytes.map((peak) => peak * 1024 < size)).toEqual([true, true]);
});

test("a command's output is checked with the rules", async () => {
  const writing = (name, end, rest = {}) => {
    const header =
      '"Domain","Function","Process_Id","Thread_Id","Correlation_Id","Start_Timestamp","End_Timestamp"';
    return script(
      name,
      `printf '%s\\n' '${header}' '"HIP_RUNTIME_API","hipFree",7,7,1,100,${end}' > x_hip_api_trace.csv`,
      { check: true, ...rest },
    );
  };
  const results = await runAll([
    writing("good", 200),
    writing("bad", 50),
    writing("known", 50, { willFail: true }),
    script("none", "true", { check: true, willFail: true }),
  ]);
  expect(results.map(({ status }) => status)).toEqual(["passed", "failed", "passed", "failed"]);
  expect(formatTestResult(results[1])).toMatch(/FAIL time\/ordered.*x_hip_api_trace.csv:2/s);
  expect(results[3].reason).toContain("no profiler output");
});

test("a TypeScript spec gets the facts of the host", async () => {
  const source = `import { defineSpec, type HostFacts } from "rocprof-check/harness";
    export default defineSpec((host: HostFacts) => ({ version: 1, tests: [{ kind: "command", name: "on-" + host.cores, command: ["true"] }] }));`;
  const folder = scratchFolder({ "spec.ts": source });
  expect(cli(["run", join(folder, "spec.ts")])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^PASS on-\d+ /),
  });
});

test.each([
  [{ name: ["^a$", "c"] }, "a c"],
  [{ label: ["fast", "cpu"] }, "a"],
  [{ name: ["b"] }, "a b"],
  [{ excludeName: ["b"], excludeLabel: ["cpu"] }, "c"],
])("%j selects %s", async (selection, names) => {
  const tests = [
    script("a", "", { labels: ["fast", "cpu"] }),
    script("b", "", { labels: "fast", dependsOn: "a" }),
    script("c", ""),
  ];
  const spec = await openSpec({ version: 1, tests });
  expect(
    spec
      .select(selection)
      .map(({ name }) => name)
      .join(" "),
  ).toBe(names);
});

test("the command reports every test, and exits with 1 on a failure", () => {
  const { file, options } = specFile([
    script("a", "true"),
    script("b", "exit 3"),
    script("c", "echo no GPU", { skip: "GPU" }),
  ]);
  const { status, stdout } = cli(["run", file, "--format", "json"], options);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    schemaVersion: 1,
    ok: false,
    tests: [
      { status: "passed" },
      { status: "failed", cause: "exit-code", exitCode: 3 },
      { status: "skipped" },
    ],
  });
  expect(cli(["run", file, "-E", "b"], options)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("OK 2 tests: 1 passed, 0 failed, 1 skipped"),
  });
});

test("after an interruption, the tests that were waiting are only counted", () => {
  const { file, options } = specFile([
    script("a", `kill -INT ${HARNESS}; exec sleep 90`),
    script("b", "true"),
  ]);
  const { status, stdout } = cli(["run", file, "-j", "1"], options);
  expect([status, stdout.match(/^\S.*/gm)]).toEqual([
    130,
    ["FAIL a  it was interrupted", "NOT OK 2 tests: 0 passed, 1 failed, 0 skipped, 1 not started"],
  ]);
});

test("--dry-run prints the command, environment and config file, and writes nothing", () => {
  const { file, options, folder } = specFile([
    { kind: "modes", name: "a", target: "touch", args: ["${specDir}/a b"] },
  ]);
  const { stdout } = cli(["run", file, "--dry-run", "-L", "baseline"], options);
  expect(stdout).toMatch(
    /command: \S+touch '\S+a b'\n.*OMP_NUM_THREADS=2\n.*a-baseline.cfg:\n.*ROCPROFSYS_TRACE=ON\n/s,
  );
  expect([readdirSync(folder), readdirSync(options.env.TMPDIR)]).toEqual([["spec.json"], []]);
});

test.each([
  [["-R", "other"], "no test of the spec is selected"],
  [["-j", "many"], "the number of jobs"],
  [[], "no test can run"],
])("%j exits with 2: %s", (flags, message) => {
  const { file } = specFile([{ kind: "modes", name: "a", target: "./absent" }]);
  expect(cli(["run", file, ...flags])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
