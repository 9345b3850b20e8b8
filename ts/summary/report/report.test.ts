import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { cli, scratchFolder } from "../../testing/environment.js";
import { compare, summarize } from "../index.js";
import { MS, runOf } from "../traces.testing.js";
import { COMPARISON_FORMATS, SUMMARY_FORMATS } from "./formats.js";
import { formatComparison, formatSummary } from "./index.js";

const gemm = { name: "gemm", ns: 4 * MS };
const scan = { name: "scan", ns: MS };
const sides = () => [runOf([gemm, scan]), runOf([{ ...gemm, ns: 4.4 * MS, scratch: 4096 }, scan])];

test("each format names the regression and its likely cause", async () => {
  const comparison = await compare(...sides());
  const as = (format) => formatComparison(comparison, format);
  expect(as("text")).toMatch(
    /^slower +\+10\.0% +±1\.0% +400 ms +440 ms +gemm\n {2}scratch 0 → 4,096\nsame /m,
  );
  expect(as("text")).toMatch(/\nNOT OK gemm is 10\.0% slower; all kernels together \+8\.0%\n$/);
  expect(as("markdown")).toContain(
    "| gemm | slower | +10.0% | ±1.0% | 400 ms | 440 ms | scratch 0 → 4,096 |",
  );
  expect(as("github")).toMatch(
    /^::error title=Regression%3A gemm::gemm: slower: \+10\.0%25, 400 ms → 440 ms; scratch/,
  );
  expect(as("junit")).toMatch(
    /tests="3" failures="2".*<testcase name="gemm"[^>]*><failure message="slower: \+10\.0%/s,
  );
  expect(as("html")).toMatch(/<svg .*<g class="failed">.*<rect class="change" x="50\.00%" width="45\.45%"/);
  expect(parse(as("csv"), { columns: true })[0]).toMatchObject({
    name: "gemm",
    change: "0.1",
    totalAfter: "440000000",
  });
  expect(() => as("yaml")).toThrow('there is no report format "yaml"');
});

test("a summary's CSV has a row for each kernel and a column for each counter", async () => {
  const summary = await summarize(
    runOf([gemm, scan].map((launch) => ({ ...launch, counters: { SQ_WAVES: 64 } }))),
  );
  expect(parse(formatSummary(summary, "csv"), { columns: true })).toMatchObject([
    { name: "gemm", calls: "100", median: "4000000", share: "0.8", shapes: "4096 / 256", SQ_WAVES: "64" },
    { name: "scan" },
  ]);
  expect(formatSummary(summary, "markdown")).toContain("| gemm | 80.0% | 400 ms | 100 | 4 ms | 4 ms | 0% |");
});

test("text fits 120 columns, and tells long names apart", async () => {
  const nameOf = (op) => `void at::native::elementwise<${"at::Wrapper<".repeat(20)}${op}>(int, float*)`;
  const [before, after] = [1, 2].map((factor) =>
    runOf(["Add", "Mul"].map((op) => ({ name: nameOf(op), ns: factor * MS }))),
  );
  for (const text of [
    formatSummary(await summarize(before)),
    formatComparison(await compare(before, after)),
  ]) {
    expect(text.split("\n").filter(({ length }) => length > 120)).toEqual([]);
    expect(text).toMatch(/ elementwise<.*…Add>\n.* elementwise<.*…Mul>\n/);
  }
});

test("a kernel's name stays text in every format", async () => {
  const name = '=1+1;@SUM(1) <script>"x"</script> | [a](b) \x1b[31m ##[error]';
  const [before, after] = [MS, 2 * MS].map((ns) => runOf([{ name, ns }]));
  const [summary, comparison] = [await summarize(before), await compare(before, after)];
  const reports = [
    ...SUMMARY_FORMATS.map((format) => [format, formatSummary(summary, format)]),
    ...COMPARISON_FORMATS.map((format) => [format, formatComparison(comparison, format)]),
  ];
  for (const [format, text] of reports) {
    expect(text, format).not.toContain("\x1b");
    if (["html", "junit", "markdown"].includes(format)) expect(text, format).not.toContain("<script>");
    if (["text", "github", "json"].includes(format)) expect(text, format).not.toContain("##[");
    if (format === "csv") expect(parse(text)[1][0]).toMatch(/^'=1\+1;'@SUM/);
  }
});

test("the commands store, pass, fail and refuse, each with its exit status", () => {
  const [before, after] = sides();
  const cwd = scratchFolder();
  const run = (...args) => cli(args, { cwd });
  expect(run("compare", "perf.json", before)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--update"),
  });
  expect(run("summary", before, "--output", "perf.json")).toMatchObject({ status: 0, stdout: "" });
  expect(run("summary", runOf([{ ...gemm, ns: -5 }]), "--output", "bad.json").stderr).toContain("are wrong");
  const failed = run("compare", "perf.json", after, "--format", "json", "--report", "markdown:pr.md");
  expect([failed.status, JSON.parse(failed.stdout).kernels[0].change]).toEqual([1, 0.1]);
  expect(readFileSync(join(cwd, "pr.md"), "utf8")).toContain("❌");
  expect(run("compare", "--before", before, "--after", after, "--kernel", "gem*=15%").status).toBe(0);
  expect(
    run("compare", "perf.json", after, "--threshold", "15", "--fail-on", "scratch,registers").status,
  ).toBe(1);
  expect(run("compare", "perf.json", after, "--output", "perf.json").stderr).toContain(
    "is one of the inputs",
  );
  expect(run("compare", before, after, "--update").stderr).toContain("must be a stored summary");
  expect(run("compare", "perf.json", after, "--update").stdout).toContain("OK stored the summary");
  expect(run("compare", "perf.json", after).status).toBe(0);
});

test("a change is not at odds with the totals beside it, and no change has no sign", async () => {
  const stalled = { ...gemm, ns: (index) => (index === 7 ? 8 * MS : 3.99 * MS) };
  const text = formatComparison(
    await compare(runOf([gemm, scan]), runOf([stalled, { ...scan, ns: MS - 1 }])),
    "text",
  );
  expect(text).toMatch(/^same +-0\.\d% .* 400 ms +403 ms +gemm\n {2}\+0\.8% with a few slow launches/m);
  expect(text).toMatch(/^same +0\.0% .* scan$/m);
});
