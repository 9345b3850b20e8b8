import { dirname } from "node:path";
import { stripVTControlCharacters } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { check } from "../engine/check.js";
import { corpusPath, corpusTest } from "../testing/environment.js";
import {
  AWKWARD_NAME,
  reportOn,
  reportSaying,
  result,
  run,
  SHOWN_NAME_PART,
  syntheticReport,
} from "./reports.testing.js";
import { styleFor } from "./terminal.js";
import { formatClosing, formatResult, formatText } from "./text.js";

const lacking = (rule) => result(rule, "not-applicable", { summary: "the run has no spm_file records" });

test("failures come first, then warnings and the verdict", () => {
  const results = [
    result("a/warns", "warned", { summary: "1 finding" }),
    result("a/fails", "failed", { summary: "1 of 5 differ", hint: "Try again." }),
    result("a/passes", "passed", { accepted: 2 }),
    result("a/depends", "not-applicable", { summary: "a/fails failed" }),
    ...["a/other", "spm/x", "spm/y"].map(lacking),
  ];
  expect(formatText(reportOn([run("out/a", ...results)]))).toBe(`FAIL a/fails  1 of 5 differ
  it is wrong
    a.csv:3
  hint: Try again.

WARN a/warns  1 finding
  it is wrong
    a.csv:3

NOT OK out/a: 1 file; 1 passed, 1 failed, 1 warned; 2 findings accepted
`);
  const report = reportOn([run("out/a", ...results)]);
  expect(formatText(report, { detail: "verbose" })).toContain(`Checked 3 of 7 rules. Not checked:
  a/depends: a/fails failed
  a/other, spm/x, spm/y: the run has no spm_file records
`);
  expect(formatText(report, { detail: "quiet" })).toMatch(/^FAIL a\/fails(?!.*WARN).*\nNOT OK out\/a/s);
  expect(formatText(reportOn([run("out/a", results[0])]), { detail: "quiet" })).toBe("");
});

test("a healthy run is described, with the checks that its user could gain", async () => {
  const { runs } = await syntheticReport();
  runs[0].results.push(result("a/b", "not-applicable", { remedy: "give --more" }));
  expect(formatText(reportOn(runs))).toMatch(
    /^GPU +.*\(gfx\w+\)\nRecorded +\d+ kernels, .*\nUsable +kernel counts, .* consistent\nFor more +give --more\nOK /s,
  );
});

corpusTest("a healthy real run or job takes at most 10 lines of 120 columns", async () => {
  for (const path of ["rocprofv3/hipcourse-systrace", "rocprofv3/hipkittens-pmc", "writer/transpose"]) {
    const report = await check(corpusPath(path));
    const lines = formatClosing(report).replace(corpusPath(), "").split("\n");
    expect(lines.length).toBeLessThanOrEqual(10);
    expect(lines.filter((line) => line.length > 120)).toEqual([]);
  }
});

test("the last line is not OK if only the job failed, a warning did, or the check was cut short", () => {
  const lastLine = (report) => formatText(report).trimEnd().split("\n").at(-1);
  const good = run("a", result("a/b", "passed"));
  const results = [result("expect/ranks", "failed")];
  expect(lastLine(reportOn([good], { ok: false, results }))).toBe(
    "NOT OK a: 1 file; 1 passed, 1 failed, 0 warned",
  );
  expect(lastLine(reportOn([good, good], { ok: false, results }))).toBe(
    "NOT OK 2 runs: 1 rule failed across the runs; 0 warnings",
  );
  expect(lastLine(reportOn([good, run("b", result("a/b", "warned"))]))).toBe(
    "OK 2 runs: 2 OK, 0 not OK; 1 warning",
  );
  const strict = { ...run("a", result("a/b", "warned")), ok: false, strict: true };
  expect(lastLine(reportOn([strict]))).toMatch(/^NOT OK .*warnings count as failures$/);
  expect(lastLine(reportOn([], { ok: false }))).toMatch(/^NOT OK 0 runs.*did not finish/);
});

test("a small job shows each run's own findings and verdict", () => {
  const failing = (name, summary) => run(name, result("a/b", "failed", { summary }));
  const text = formatText(reportOn([failing("x", "one"), failing("y", "two"), failing("z", "one")]));
  expect(text).toContain("In x, and in 1 more run (z):\nFAIL a/b  one");
  expect(text).toContain("In y:\nFAIL a/b  two");
  expect(text.match(/^NOT OK [xyz]:/gm)).toHaveLength(3);
});

test("a job of 1,000 runs stays short, and a rare failure is not lost among common ones", () => {
  const runs = Array.from({ length: 1000 }, (_, rank) =>
    run(
      `rank${rank}`,
      result("a/everywhere", "warned", { summary: `${rank} findings` }),
      result("a/half", rank % 2 ? "failed" : "passed", { summary: `${rank} findings` }),
      result("a/rare", rank === 998 ? "failed" : "passed"),
    ),
  );
  const text = formatText(reportOn(runs));
  expect(text.split("\n").length).toBeLessThan(40);
  expect(text).toContain("In rank1, and in 499 more runs (rank3, rank5, rank7, rank9, rank11 and 494 more):");
  expect(text).toContain("In rank998:\nFAIL a/rare");
  expect(text).toMatch(/and 485 more runs not OK\nNOT OK 1000 runs: 499 OK, 501 not OK; 1000 warnings\n$/);
});

test("it fits any width and loses nothing, and colour adds only colour", async () => {
  const report = await syntheticReport({ fault: "kernel-end-changed" });
  const whole = formatText(report);
  for (const failure of report.runs[0].results.filter(({ status }) => status === "failed")) {
    expect(whole).toContain(formatResult(failure));
  }
  for (const width of [20, 47, 80]) {
    const text = formatText(report, { width });
    const wrapped = text
      .split("\n")
      .filter((line) => !line.startsWith(`    ${dirname(report.runs[0].name)}/`));
    expect(Math.max(...wrapped.map(({ length }) => length))).toBeLessThanOrEqual(width);
    expect(text.replace(/\s/g, "")).toBe(whole.replace(/\s/g, ""));
    const coloured = formatText(report, { width, colour: true });
    expect(coloured).toContain("\x1b[1;31mFAIL");
    expect(stripVTControlCharacters(coloured)).toBe(text);
  }
});

test("only a terminal gets colour and a width", () => {
  const terminal = { isTTY: true, columns: 90 };
  expect(styleFor(terminal, {})).toEqual({ width: 90, colour: true });
  expect(styleFor(terminal, { NO_COLOR: "1" })).toEqual({ width: 90, colour: false });
  expect(styleFor(terminal, { TERM: "dumb" }).colour).toBe(false);
  expect(styleFor({ isTTY: false, columns: 90 }, {})).toEqual({});
});

const ACTS_IN_A_LOG = /^\s*::|##(vso)?\[|(?!\n)[\p{Cc}\p{Cf}]/mu;

test("a name stays text", () => {
  const text = formatText(reportSaying(AWKWARD_NAME));
  expect(text).toContain(SHOWN_NAME_PART);
  expect(text).not.toMatch(ACTS_IN_A_LOG);
  for (const line of text.split("\n")) expect(line).toMatch(/^($| {2}|In |FAIL |ignored |NOT OK )/);
});

test("no text becomes a command of a CI log, wherever the lines break", () => {
  const unit = fc.constantFrom(
    ":",
    "::error::",
    " ",
    "\n",
    "#",
    "##[",
    "##vso[",
    "\u200b",
    "\x1b",
    "word",
    "😀",
  );
  const property = fc.property(
    fc.string({ unit, maxLength: 40 }),
    fc.option(fc.integer({ min: 20, max: 60 })),
    (name, width) => {
      const text = formatText(reportSaying(name), { width });
      expect(text).not.toMatch(ACTS_IN_A_LOG);
      expect(text.isWellFormed()).toBe(true);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

corpusTest("a run with nothing to judge says so in place of a list of what is not checked", async () => {
  for (const path of [
    "rocprof-sys/causal-coz",
    "rocprof-sys/timemory-tree",
    "rocprofv3/flydsl-att-json-quant",
  ])
    expect(formatText(await check(corpusPath(path)))).toMatch(/^Usable +no verdict, as /m);
});
