import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { generateRun } from "../../fixtures/index.js";
import { builtFile } from "../assets.js";
import { REPORT_FORMATS } from "../reporters/index.js";
import { AWKWARD_NAME, SHOWN_NAME_PART } from "../reporters/reports.testing.js";
import { cli, scratchFolder } from "../testing/environment.js";
import { userProject } from "../vitest/user-project.testing.js";
import { ProgressBar } from "./progress.js";

const GOOD = "fixtures/samples/good";
const FAULTY = "fixtures/samples/faulty";

/** A folder with the sample as `out`. */
function folderWith(sample, files = {}) {
  const cwd = scratchFolder(files);
  cpSync(sample, join(cwd, "out"), { recursive: true });
  return { cwd, read: (name) => readFileSync(join(cwd, name), "utf8") };
}

describe("the exit status", () => {
  test("is 0 for a good run and 1 for a faulty one, with no colour or progress in a log", () => {
    expect(cli(["check", GOOD])).toEqual({
      status: 0,
      stdout: expect.stringMatching(/^GPU .*\nRecorded .*\nUsable .*\nOK .*\n$/),
      stderr: "",
    });
    const faulty = cli(["check", FAULTY]);
    expect(faulty).toEqual({
      status: 1,
      stdout: expect.stringMatching(/^FAIL .*\nNOT OK .*\n$/s),
      stderr: "",
    });
    expect(faulty.stdout).not.toContain("\x1b");
  });

  test("is 1 for a warning only with --strict", () => {
    const { folder } = generateRun(scratchFolder(), { fault: "kernels-overlap" });
    expect(cli(["check", folder]).status).toBe(0);
    expect(cli(["check", folder, "--strict", "--format", "github"])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^::error .*title=kernel\/overlap::/),
    });
  });

  test.each([
    [[], "missing required argument"],
    [["nowhere"], "nowhere: no such file"],
    [["schemas"], "no profiler output"],
    [[GOOD, "--config", "none.yaml"], "none.yaml"],
    [[GOOD, "--require", "kernel_dispatchs"], 'did you mean "kernel_dispatch"'],
    [[GOOD, "--report", "report.html"], "FORMAT:FILE"],
    [[GOOD, "--report", "htlm:report.html"], 'did you mean "html"'],
    [[GOOD, "--report", "json:r", "--output", "./r"], "two reports would be written to r"],
    [[GOOD, "--output", "schemas"], "schemas is a folder"],
  ])("is 2 for %j", (args, words) => {
    expect(cli(["check", ...args])).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining(words),
    });
  });
});

test("what a rule logs goes to stderr, and leaves the report whole", () => {
  const { cwd } = folderWith(GOOD, {
    "c.yaml": "plugins: [rule.ts]",
    "rule.ts": `import { defineRule } from "rocprof-check";
      console.log("loaded");
      export const chatty = defineRule({ id: "team/chatty", description: "It talks.", check: () => console.info("checked") });`,
  });
  const { stdout, stderr } = cli(["check", "out", "--config", "c.yaml", "--format", "json"], { cwd });
  expect([JSON.parse(stdout).ok, stderr]).toEqual([true, "loaded\nchecked\n"]);
});

test("--require, --config and --catalogue reach the rules", () => {
  const { cwd } = folderWith(GOOD, { "c.yaml": "rules: {time: off}" });
  const catalogues = ["counter_defs.yaml", "extra_counters.yaml"].map((name) =>
    builtFile(`../conftest/counter-catalogue/${name}`),
  );
  const resultsOf = (...args) =>
    JSON.parse(
      cli(
        ["check", "out/out_counter_collection.csv", "out/out_agent_info.csv", "--format", "json", ...args],
        { cwd },
      ).stdout,
    ).runs[0].results;
  const statuses = (results) => Object.fromEntries(results.map(({ rule, status }) => [rule, status]));
  const plain = statuses(resultsOf());
  const set = statuses(
    resultsOf(
      "--config",
      "c.yaml",
      "--require",
      "counter_collection,rccl_api",
      ...catalogues.flatMap((file) => ["--catalogue", file]),
    ),
  );
  expect(set).toMatchObject({
    "expect/require-counter_collection": "passed",
    "expect/require-rccl_api": "failed",
  });
  expect([plain["time/ordered"], set["time/ordered"]]).toEqual(["passed", undefined]);
  expect(plain["counters/available"]).toBe("not-applicable");
  expect(set["counters/available"]).not.toBe("not-applicable");
});

test("the command and vitest write the same reports, in every format, and make their folders", () => {
  const reports = Object.fromEntries(REPORT_FORMATS.map((format) => [format, `vitest/${format}`]));
  const project = userProject({
    "a.test.ts": `import { describeRun } from "rocprof-check/vitest";\ndescribeRun("out", ${JSON.stringify({ reports })});`,
  });
  cpSync(FAULTY, join(project.folder, "out"), { recursive: true });
  const flags = REPORT_FORMATS.flatMap((format) => ["--report", `${format}:a/b/${format}`]);
  const { status, stdout } = cli(["check", "out", ...flags], { cwd: project.folder });
  expect([status, stdout]).toEqual([1, project.read("a/b/text")]);
  expect(JSON.parse(project.read("a/b/json")).runs[0].overview.timelines.length).toBeGreaterThan(0);
  project.vitest();
  for (const format of REPORT_FORMATS)
    expect(project.read(`vitest/${format}`), format).toBe(project.read(`a/b/${format}`));
});

test("a marker's name in a CSV file starts no command in a log", () => {
  const header = "Domain,Function,Process_Id,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp";
  const row = `MARKER_CORE_RANGE_API,"${AWKWARD_NAME.replaceAll('"', '""')}",7,7,1,9,5`;
  const cwd = scratchFolder({ "a_marker_api_trace.csv": `${header}\n${row}\n` });
  const { stdout } = cli(["check", ".", "--rules", "time/ordered"], { cwd });
  expect(stdout).toContain(`\n  \\u003a:error::a${SHOWN_NAME_PART}`);
});

test("no report replaces an input, by any of its names", () => {
  const { cwd, read } = folderWith(GOOD, { "c.yaml": "rules: {}" });
  symlinkSync("out/out_results.json", join(cwd, "link"));
  for (const file of ["link", "c.yaml"]) {
    const before = read(file);
    expect(cli(["check", "out", "--config", "c.yaml", "--report", `json:${file}`], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("is one of the inputs"),
    });
    expect(read(file)).toBe(before);
  }
});

test("reports that lie among the profiler's files are not taken for its output", () => {
  const { cwd } = folderWith(GOOD);
  const args = [
    "check",
    "out",
    ...REPORT_FORMATS.flatMap((format) => ["--report", `${format}:out/report.${format}`]),
  ];
  const first = cli(args, { cwd });
  expect(first.status).toBe(0);
  expect(cli(args, { cwd })).toEqual(first);
});

test("inspect lists each file's records, and exits 1 for a damaged one", () => {
  const { folder } = generateRun(scratchFolder(), { fault: "json-truncated" });
  const { status, stdout } = cli(["inspect", folder]);
  expect(stdout).toMatch(/out_kernel_trace.csv {2}\(csv.*\n {2}records: 6 kernel_dispatch/);
  expect(stdout).toMatch(/out_results.json {2}\(json.*\n {2}error: /);
  expect(status).toBe(1);
});

test("the help of every command has an example of that command", () => {
  const visited = [];
  const visit = (words) => {
    const { status, stdout } = cli([...words, "--help"]);
    expect(status).toBe(0);
    expect(stdout.split(/^Examples?:$/m)[1], words.join(" ")).toContain(
      ["rocprof-check", ...words].join(" "),
    );
    visited.push(words.join(" "));
    const commands = /^Commands:\n(.*?)\n\n/ms.exec(stdout)?.[1] ?? "";
    for (const [, name] of commands.matchAll(/^ {2}(?!help)([a-z-]+)/gm)) visit([...words, name]);
  };
  visit([]);
  expect(visited).toEqual(expect.arrayContaining(["check", "inspect", "counters eval"]));
});

test("the manual has every flag of check", () => {
  const flags = cli(["check", "--help"]).stdout.match(/(?<=^ {2})--[a-z]+/gm);
  for (const flag of flags) expect(readFileSync("docs/cli.md", "utf8")).toContain(`\`${flag}`);
});

describe("the progress bar", () => {
  function shownBy(stream, steps) {
    const written = [];
    let time = 0;
    vi.stubEnv("TERM", "xterm");
    const bar = new ProgressBar({ ...stream, write: (text) => written.push(text) }, () => time);
    for (const [at, done] of steps) {
      time = at;
      bar.update(done * 1e6, 100e6);
    }
    bar.erase();
    return written.map((text) => text.replace("\r\x1b[K", ""));
  }
  const LONG = [
    [10, 1],
    [1500, 50],
    [1501, 51],
    [1502, 100],
  ];

  test("shows long work on a terminal, within its width, and leaves nothing behind", () => {
    expect(shownBy({ isTTY: true, columns: 32 }, LONG)).toEqual([
      "[#####-----]  50%  50 of 100 MB",
      "[##############] 100%  checking",
      "",
    ]);
  });

  test("is not shown for short work, or in a log", () => {
    expect(
      shownBy({ isTTY: true }, [
        [10, 1],
        [900, 100],
      ]),
    ).toEqual([]);
    expect(shownBy({ isTTY: false }, LONG)).toEqual([]);
  });
});
