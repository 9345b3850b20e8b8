import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { generateRun } from "../../fixtures/index.js";
import { check } from "../engine/check.js";
import { scratchFolder } from "../testing/environment.js";
import { editedRun, failures } from "../testing/runs.js";
import { discover } from "./discover.js";
import { readFile, readFiles } from "./read-file.js";

const NOBODY = 65_534;

const find = (...paths: string[]) => discover(paths.map((path) => ({ path, name: path })));

test("files are grouped by folder and prefix, an empty prefix too, in natural order", () => {
  const folder = scratchFolder();
  for (const prefix of ["pmc_10/a", "pmc_2/a", "pmc_2/a_b", ""]) generateRun(folder, { prefix, kernels: 1 });
  const { runs } = find(folder);
  expect(runs.map(({ name }) => relative(folder, name))).toEqual(["", "pmc_2/a", "pmc_2/a_b", "pmc_10/a"]);
  expect(new Set(runs.map(({ files }) => files.length)).size).toBe(1);
});

test("other programs' files are ignored, even under our names", () => {
  const folder = editedRun();
  const count = find(folder).runs[0].files.length;
  const foreign = {
    "notes.txt": "hello",
    "bench_results.json": '{"score":1}',
    "top_kernel_stats.csv": "Name,Calls\nk,1\n",
    "api.proto": "\nsyntax = 'proto3';",
  };
  for (const [name, text] of Object.entries(foreign)) writeFileSync(join(folder, name), text);
  expect(find(folder).runs.map(({ files }) => files.length)).toEqual([count]);
});

test.each(["out_", ""])(
  "a user's own file is ignored, even under the prefix '%s' of a run",
  async (start) => {
    const { folder } = generateRun(scratchFolder(), {
      prefix: start.slice(0, -1),
      formats: ["csv"],
      stats: false,
    });
    const { files } = find(folder).runs[0];
    const own = {
      [`${start}results.json`]: '{\n  "metadata": {"init_time": 1.5}\n}',
      "bench_results.json": '[{"init_time": 1.5}]',
      "host_results.json": '{"cpu_cores_count": 8}',
      [`._${start}results.pftrace`]: "\0\x05\x16\x07",
    };
    for (const [name, text] of Object.entries(own)) writeFileSync(join(folder, name), text);
    expect(find(folder).runs).toMatchObject([{ files }]);
  },
);

test("beside rocprofv3's output, a table is rocprof v1's or v2's only if it is written as they write it", () => {
  const digests = {
    "timeline.csv": "Dispatch_Id,Kernel_Name,GPU_ID,Start_Timestamp,End_Timestamp\n1,f,0,0.0,9.5\n",
    "top_stats.csv": "Name,Calls,TotalDurationNs,AverageNs,Percentage\nf,1,5,5,100\n",
  };
  const folder = scratchFolder({ ...digests, "v1.stats.csv": digests["top_stats.csv"] });
  const names = (...paths: string[]) => find(...paths).runs.map(({ name }) => basename(name));
  expect(names(folder)).toEqual(["timeline", "top_stats", "v1"]);
  generateRun(folder, { formats: ["csv"], kernels: 1 });
  expect(names(folder)).toEqual(["out", "v1"]);
  expect(names(folder, join(folder, "timeline.csv"))).toEqual(["out", "timeline", "v1"]);
});

test("a file that lost its header is still part of its run", async () => {
  const folder = editedRun({ "kernel_trace.csv": (text) => text.replace(/.*\n/, "") }, { formats: ["csv"] });
  expect(await failures(folder)).toMatchObject([{ rule: "structure/readable" }]);
});

test("in a folder with no file of a known name, renamed files are known by their content", () => {
  const run = generateRun(scratchFolder());
  const others = {
    "empty.csv": "",
    "my_kernel_stats.csv": "a,b\n",
    "input.json": '{"jobs":[{"pmc":["A"]}]}',
  };
  const folder = scratchFolder(others);
  expect(() => find(folder)).toThrow("no profiler output was found there");
  const names = {
    "kernel_trace.csv": "kernel_trace_v2.csv",
    "results.json": "a.json",
    "results.pftrace": "b.pb",
  };
  for (const [ending, name] of Object.entries(names)) renameSync(run.pathOf(ending), join(folder, name));
  expect(find(folder).runs.map(({ files }) => files[0].format)).toEqual(["json", "perfetto", "csv"]);
});

test("a ruined file beside the rest of its run is an error, and the rest is still checked", async () => {
  for (const ending of ["results.json", "kernel_trace.csv", "results.pftrace"]) {
    const [run] = (await check(editedRun({ [ending]: () => "something, else, entirely\n1,2,3\n" }))).runs;
    const failed = run.results.filter(({ status }) => status === "failed");
    expect(failed).toMatchObject([
      {
        rule: "structure/readable",
        violations: 1,
        findings: [{ locations: [{ file: expect.stringContaining(ending) }] }],
      },
    ]);
    expect(run.results).toContainEqual(expect.objectContaining({ rule: "cross/records", status: "passed" }));
  }
});

test("a JSON file with text before it is malformed at its start, also when it is alone", async () => {
  const folder = editedRun({ "results.json": (text) => `// my run\n${text}` }, { formats: ["json"] });
  expect(await failures(folder)).toMatchObject([
    { findings: [{ message: expect.stringMatching(/^malformed JSON/), locations: [{ offset: 0 }] }] },
  ]);
});

test("a named file is recognised by its content", () => {
  const run = generateRun(scratchFolder());
  const formats = ["results.json", "kernel_trace.csv", "results.pftrace"].map((ending, index) => {
    renameSync(run.pathOf(ending), join(run.folder, `file${index}.bin`));
    return find(join(run.folder, `file${index}.bin`)).runs[0].files[0].format;
  });
  expect(formats).toEqual(["json", "csv", "perfetto"]);
});

test("nothing to check is a usage error that names the path", () => {
  const folder = scratchFolder({ "notes.txt": "hello" });
  expect(() => find(join(folder, "absent"))).toThrow("absent: no such file or directory");
  expect(() => find(folder)).toThrow("no profiler output was found there");
  expect(() => find(join(folder, "notes.txt"))).toThrow("notes.txt: not profiler output");
});

test("link loops and special files are harmless", async () => {
  const folder = editedRun();
  mkdirSync(join(folder, "sub"));
  symlinkSync(folder, join(folder, "sub", "up"));
  symlinkSync("self", join(folder, "self"));
  symlinkSync("/dev/zero", join(folder, "zero_results.json"));
  execFileSync("mkfifo", [join(folder, "pipe_kernel_trace.csv")]);
  const report = await check(folder);
  expect([report.ok, report.runs.length]).toEqual([true, 1]);
});

test("a file that cannot be opened is one error", async () => {
  const folder = editedRun({}, { formats: ["csv"] });
  symlinkSync("nowhere", join(folder, "out_results.json"));
  expect(await failures(folder)).toMatchObject([
    { rule: "structure/readable", findings: [{ message: expect.stringMatching(/^unreadable: ENOENT/) }] },
  ]);
});

test("gzipped files give the same verdict, and a cut one is truncated", async () => {
  const zipped = generateRun(scratchFolder(), { gzip: true });
  const counts = async (folder: string) =>
    (await check(folder)).runs[0].results.map(({ status, examined }) => [status, examined]);
  expect(await counts(zipped.folder)).toEqual(await counts(editedRun()));
  const path = zipped.pathOf("results.json");
  writeFileSync(path, readFileSync(path).subarray(0, -200));
  const [{ findings }] = await failures(zipped.folder);
  expect([findings[0].message, basename(findings[0].locations[0].file)]).toEqual([
    "truncated: the gzip stream ends early",
    "out_results.json.gz",
  ]);
});

test("a named file that cannot be profiler output as it stands is refused with the cause", () => {
  const json = '{"rocprofiler-sdk-tool":[]}';
  const folder = scratchFolder({
    "twice.json.gz": gzipSync(gzipSync(json)),
    "wide.json": Buffer.from(`\ufeff${json}`, "utf16le"),
  });
  execFileSync("mkfifo", [join(folder, "pipe.csv")]);
  expect(() => find(join(folder, "twice.json.gz"))).toThrow("gzipped twice");
  expect(() => find(join(folder, "wide.json"))).toThrow("UTF-16");
  expect(() => find(join(folder, "pipe.csv"))).toThrow("not a regular file");
  expect(() => find("/dev/zero")).toThrow("not a regular file");
  symlinkSync("self", join(folder, "self"));
  expect(() => find(join(folder, "self"))).toThrow("unreadable: ELOOP");
});

test("a pipe or a device that is handed straight to a reader is refused unopened", async () => {
  const pipe = join(scratchFolder(), "pipe");
  execFileSync("mkfifo", [pipe]);
  for (const path of [pipe, "/dev/zero"]) {
    const { problems } = await readFile({ path, name: path, format: "perfetto", bytes: 0 }, { domains: [] });
    expect(problems.damaged?.examples[0].message).toBe("unreadable: not a regular file");
  }
});

test("a file or folder without permission is named, and the rest is checked", async () => {
  const folder = editedRun();
  const closed = join(folder, "private");
  chmodSync(folder, 0o755);
  mkdirSync(closed, { mode: 0 });
  chmodSync(join(folder, "out_results.json"), 0);
  // The superuser may read anything.
  const isRoot = process.geteuid?.() === 0;
  if (isRoot) process.seteuid(NOBODY);
  try {
    const { runs, ignored } = find(folder);
    expect(ignored).toEqual([{ file: closed, reason: expect.stringMatching(/^EACCES/) }]);
    expect(() => find(join(closed, "a_results.json"))).toThrow("unreadable: EACCES");
    const read = await readFiles(runs[0].files, { domains: [] });
    expect(read.flatMap(({ problems }) => problems.damaged?.examples ?? [])).toMatchObject([
      { message: expect.stringMatching(/^unreadable: EACCES.*out_results.json/) },
    ]);
  } finally {
    if (isRoot) process.seteuid(0);
    chmodSync(closed, 0o700);
  }
});

test("joined traces and merged JSON files are several processes, whose ids may repeat", async () => {
  const runs = [1, 2].map((seed) => generateRun(scratchFolder(), { seed, pid: 100 * seed }));
  const [first, second] = runs.map((run) => readFileSync(run.pathOf("results.json"), "utf8").trim());
  writeFileSync(
    runs[1].pathOf("results.json"),
    `${first.slice(0, -2)},${second.slice(second.indexOf("[") + 1)}`,
  );
  writeFileSync(
    runs[1].pathOf("results.pftrace"),
    Buffer.concat(runs.map((run) => readFileSync(run.pathOf("results.pftrace")))),
  );
  expect(await failures(runs[1].folder)).toEqual([]);
});

test.each(["out_results.db", "out_kernel_trace.csv"])("%s as a Git LFS pointer says so", async (name) => {
  const folder = scratchFolder({
    [name]: "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n",
  });
  const said = await check(join(folder, name)).then(JSON.stringify, String);
  expect(said).toContain("this is a Git LFS pointer");
});
