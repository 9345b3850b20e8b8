import {
  appendFileSync,
  chmodSync,
  mkdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { generateRun } from "../../fixtures/index.js";
import { LEGACY_FILES } from "../../fixtures/legacy.js";
import { check } from "../engine/check.js";
import { inspect } from "../engine/inspect.js";
import { openRun } from "../engine/run.js";
import { formatReport, REPORT_FORMATS } from "../reporters/index.js";
import { summarize } from "../summary/index.js";
import { scratchFolder } from "../testing/environment.js";
import { readFile } from "./read-file.js";

const NOBODY = 65_534;
const SMALL = { formats: ["csv"], kernels: 2, stats: false };

/** A healthy rank, and these files beside it. */
function job(files = {}) {
  const folder = scratchFolder();
  const run = generateRun(join(folder, "rank0"), { ...SMALL, prefix: "100" });
  const kernels = readFileSync(run.pathOf("kernel_trace.csv"), "utf8");
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === "function" ? content(kernels) : content);
  }
  return { folder, kernels };
}

/** What a strict check finds, as the status, the file and the message. */
async function found(folder) {
  const report = await check(folder, { strict: true });
  const results = [...report.runs.flatMap((run) => run.results), ...report.results];
  const findings = results.flatMap(({ status, findings }) =>
    findings.map(({ locations, message }) => `${status} ${relative(folder, locations[0].file)}: ${message}`),
  );
  expect(report.ok).toBe(findings.length === 0);
  return findings;
}

const reworded = (text) => text.replace(/.*/, (header) => header.replaceAll("_", " "));

describe("beside a good rank", () => {
  test.each([
    ...[
      "a_results.json",
      "a_results.db",
      "rocpd-7-0.db",
      "pmc_perf_3.csv",
      "a_kernel_trace.csv",
      "results.csv",
      "a.pt.trace.json",
    ].map((name) => [`rank1/${name}`, Buffer.alloc(4096), /^failed rank1.*zeros in place of its content/]),
    ["rank1/101_kernel_trace.csv", "<html>404</html>\n", /^failed rank1.*malformed/],
    ["rank1/101_kernel_trace.csv", reworded, /^warned rank1.*not the header/],
    ["rank0/100_memory_copy_trace.csv", reworded, /^warned rank0.*not the header/],
    [
      "rank0/100_memory_copy_trace.csv",
      "Dispatch_Id,Kernel_Name,GPU_ID,Start_Timestamp,End_Timestamp\n1,f,0,10,95\n",
      /^warned rank0.*not the header/,
    ],
    ["rank0/100_kernel_stats.csv", "Kernel,Count,Total\nf,1,5\n", /^warned rank0.*not the header/],
    ["rank1/101_results.json.zst", "x", /^warned rank1.*only gzip/],
    ["rank1/a.pt.trace.json.tmp", "{", /^warned rank1.*not finished/],
    ["rank1/101_results.def", "x", /^warned rank1.*lost the anchor/],
    [
      "rank1/101_kernel_trace.csv.gz",
      (text) => Buffer.concat([gzipSync(text), Buffer.alloc(9), gzipSync(text)]),
      /^failed rank1.*follows the padding/,
    ],
  ])("%s is not passed over (%#)", async (name, content, expected) => {
    expect(await found(job({ [name]: content }).folder)).toEqual([expect.stringMatching(expected)]);
  });

  test("padding alone after a gzip stream is no fault, however long", async () => {
    const padded = (text) => Buffer.concat([gzipSync(text), Buffer.alloc(200_000)]);
    expect(await found(job({ "rank1/101_kernel_trace.csv.gz": padded }).folder)).toEqual([]);
  });

  test("a link that leads nowhere warns, unless its name is that of a user's file", async () => {
    const { folder } = job();
    for (const name of ["rank1", "notes.txt", "libm.so.6", ".#draft"])
      symlinkSync("gone", join(folder, name));
    expect(await found(folder)).toEqual([expect.stringMatching(/^warned rank1: a link that leads nowhere/)]);
    expect(
      (await check(folder, { strict: true, config: { version: 1, rules: { "structure/readable": "off" } } }))
        .ok,
    ).toBe(true);
  });

  test("a run that is opened by its folder warns of such a link too, and its summary doubts the counts", async () => {
    const { folder } = job();
    symlinkSync("gone", join(folder, "rank1"));
    const { ok, results } = await (await openRun(folder)).check({ strict: true });
    expect([ok, results.filter(({ rule }) => rule === "structure/readable")]).toMatchObject([
      false,
      [{ status: "warned", findings: [{ locations: [{ file: join(folder, "rank1") }] }] }],
    ]);
    expect((await summarize(folder)).doubts).toMatchObject([
      { aspect: "kernel-counts", verdict: "doubtful" },
    ]);
  });

  test("a folder that cannot be listed warns", async () => {
    const { folder } = job();
    await found(folder);
    chmodSync(folder, 0o755);
    mkdirSync(join(folder, "rank1"), { mode: 0 });
    // The superuser may read anything.
    const isRoot = process.geteuid?.() === 0;
    if (isRoot) process.seteuid(NOBODY);
    try {
      expect(await found(folder)).toEqual([expect.stringMatching(/^warned rank1: EACCES/)]);
    } finally {
      if (isRoot) process.seteuid(0);
      chmodSync(join(folder, "rank1"), 0o700);
    }
  });

  test.runIf(process.platform === "linux")("a folder whose name is not UTF-8 is checked", async () => {
    const { folder } = job();
    const run = generateRun(join(folder, "odd"), { ...SMALL, formats: ["rocpd", "csv"] });
    writeFileSync(join(folder, "odd/cut_results.json"), '{"rocprofiler-sdk-tool":[');
    renameSync(run.folder, Buffer.from(`${folder}/r\xe9ng`, "latin1"));
    expect(await found(folder)).toEqual([
      expect.stringMatching(/^failed r\\xe9ng.cut_results.json: truncated/),
    ]);
  });
});

test("a pass that lost its header is an error beside the other passes", async () => {
  const folder = scratchFolder({
    "pmc_perf_0.csv": Object.values(LEGACY_FILES)[0],
    "pmc_perf_1.csv": "a,b\n1,2\n",
  });
  expect(await found(folder)).toContainEqual(expect.stringMatching(/^failed pmc_perf_1.csv: malformed/));
});

test("a file that grows while it is read is damaged", async () => {
  const { folder, kernels } = job();
  const path = join(folder, "rank0/100_kernel_trace.csv");
  const rows = [kernels.slice(kernels.indexOf("\n") + 1)];
  const grow = () => appendFileSync(path, rows.pop() ?? "");
  const { problems, processes } = await readFile(
    { path, name: path, format: "csv", bytes: 0 },
    { domains: [] },
    grow,
  );
  expect([problems.damaged.examples[0].message, processes]).toEqual([
    expect.stringMatching(/^it changed while/),
    [],
  ]);
});

describe("output that is not read", () => {
  const OUTPUT = {
    "rank0/100_7_shader_engine_0_1.att": "\x01",
    "rank0/stats_ui_output_agent_1_dispatch_1.csv": '"CodeObj","Vaddr"\n',
    "rank0/ui_output_agent_1_dispatch_1/code.json": "{}",
    "v1/results.db": 'SQLite format 3\0 CREATE TABLE A ("Index" INTEGER, "KernelName" TEXT)',
    "jax/host.xplane.pb": "\n",
    "rank0/100_kernel_trace (1).csv": (text) => text,
  };

  test("is named by every report and by inspect, and fails nothing", async () => {
    const { folder } = job(OUTPUT);
    const report = await check(folder, { strict: true });
    const names = Object.keys(OUTPUT).map((name) => name.replace("/code.json", ""));
    expect([report.ok, report.ignored.map(({ file }) => relative(folder, file)).sort()]).toEqual([
      true,
      names.sort(),
    ]);
    expect((await inspect(folder)).ignored).toEqual(report.ignored);
    for (const format of REPORT_FORMATS)
      expect(await formatReport(report, format), format).toContain("not read: a thread trace");
  });

  test("is no verdict alone", async () => {
    await expect(check(scratchFolder({ "a_shader_engine_0_1.att": "x" }))).rejects.toThrow("a thread trace");
  });
});

test("a user's own files are not mentioned", async () => {
  const own = {
    "notes.txt": "hello",
    "eval_results.json": '{"score": 1}',
    "list_results.json": "[1, 2]",
    "lfs_results.json": "version https://git-lfs.github.com/spec/v1\n",
    "top_kernel_stats.csv": "Name,Calls\nk,1\n",
    "rank0/plot.csv": "x,y\n1,2\n",
    "rank0/stack_trace.csv": "Kind,Frame\nERROR,main\n",
    "weights.csv": Buffer.alloc(64),
    "config/index.yaml": "entries: []\n",
    "data.json.zst": "x",
    "app.db": "SQLite format 3\0 CREATE TABLE users (name TEXT)",
  };
  const { ok, runs, results, ignored } = await check(job(own).folder, { strict: true });
  expect([ok, runs.length, results, ignored]).toEqual([true, 1, [], []]);
});
