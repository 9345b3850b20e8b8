import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { generateRun } from "../../../fixtures/index.js";
import { withDatabase } from "../../../fixtures/sqlite.js";
import {
  CALL_PATHS,
  type CallPath,
  causalCoz,
  causalJson,
  EXPERIMENTS,
  systemFiles,
  timemoryJson,
} from "../../../fixtures/system/index.js";
import { check, inspect } from "../../index.js";
import { corpusPath, corpusTest, scratchFolder } from "../../testing/environment.js";
import { failures, readOne } from "../../testing/runs.js";

test("a process's trace, profiles and metadata are one run", async () => {
  const folder = scratchFolder(systemFiles());
  const { files } = await inspect(folder);
  expect(files.map(({ run, file, records }) => [basename(run), basename(file), records])).toEqual([
    ["experiments", "experiments.coz", { causal_experiment: 12 }],
    ["experiments", "experiments.json", { causal_experiment: 12 }],
    [
      "rocprof-sys-4100",
      "perfetto-trace-4100.proto",
      { host: 3, rocm_hip_api: 2, rocm_hip_stream: 2, timer_sampling: 2 },
    ],
    ["rocprof-sys-4100", "wall_clock-4100.json", { timemory_row: 2, timemory_node: 2 }],
    ["rocprof-sys-4100", "metadata-4100.json", {}],
  ]);
  expect((await check(folder, { strict: true })).ok).toBe(true);
});

test("both timemory layouts give the same calls, each with its pointer", async () => {
  const { rows, profile } = await readOne("wall_clock.json", timemoryJson(CALL_PATHS));
  const solve = { metric: "wall_clock", name: "solve", depth: 1n, threads: "0", calls: 2n, value: 600 };
  expect([rows("timemory_row")[1], rows("timemory_node")[1]]).toMatchObject([solve, solve]);
  expect(profile.tables("timemory_row", "timemory_node").map((table) => table.locate(1).pointer)).toEqual([
    "/timemory/wall_clock/ranks/0/graph/1",
    "/timemory/wall_clock/graph/0/0/children/0/children/0",
  ]);
});

test.each([
  ["|03|07>>>   |_a>>> b", "a>>> b", "7"],
  ["| 0>>> operator|_x", "operator|_x", "0"],
  [">>> |_merged", "merged", undefined],
  [
    "std::vector<std::pair<int, std::set<int>>> f()",
    "std::vector<std::pair<int, std::set<int>>> f()",
    undefined,
  ],
])("the flat prefix %s", async (prefix, name, threads) => {
  const text = JSON.stringify({
    timemory: { x: { thread_count: 8, ranks: [{ graph: [{ prefix, depth: 0 }] }] } },
  });
  const [row] = (await readOne("x.json", text)).rows("timemory_row") as { name: string; threads?: string }[];
  expect([row!.name, row!.threads]).toEqual([name, threads]);
});

test("a call tree whose keys were sorted is refused, not read without its children", async () => {
  const node = { prefix: "main", depth: 1 };
  const mpi = [[{ children: [{ children: [], node }], node }]];
  const { problems } = await readOne("x.json", JSON.stringify({ timemory: { x: { mpi } } }));
  expect(problems.damaged?.examples[0].message).toMatch("children stand before their node");
});

test("a call tree may be far deeper than other JSON", async () => {
  let paths: CallPath[] = [];
  for (let depth = 0; depth < 400; depth++)
    paths = [{ name: "fib", calls: 1, nanoseconds: depth, children: paths }];
  const { rows } = await readOne("wall_clock.json", timemoryJson(paths, ["tree"]));
  expect(rows("timemory_node").at(-1)).toMatchObject({ depth: 399n });
});

const coz = causalCoz(EXPERIMENTS);

test.each([
  ["the old root", "a.json", causalJson(EXPERIMENTS, "omnitrace")],
  ["gzipped JSON", "a.json.gz", gzipSync(causalJson(EXPERIMENTS))],
  ["JSON with a BOM", "a.json", `\ufeff${causalJson(EXPERIMENTS)}`],
  [".coz", "a.coz", coz],
  [
    ".coz with a BOM, CRLF, empty lines and spaces",
    "a.txt",
    `\ufeff${coz.replaceAll("\n", "\r\n\r\n").replaceAll("\t", "    ")}`,
  ],
  [
    "latency points",
    "a.coz",
    coz.replaceAll("throughput-point", "latency-point").replaceAll("delta", "arrivals"),
  ],
])("%s gives the same experiments", async (_, name, content) => {
  const expected = (await readOne("a.json", causalJson(EXPERIMENTS))).rows("causal_progress");
  expect(expected[0]).toEqual({
    name: "solver.cpp:10",
    virtual_speedup: 0n,
    duration: 995n,
    point: "step",
    visits: 10n,
  });
  expect((await readOne(name, content)).rows("causal_progress")).toEqual(expected);
});

test.each([
  ["a.json", timemoryJson(CALL_PATHS).slice(0, 300), "truncated", { offset: 300 }],
  [
    "a.json",
    timemoryJson(CALL_PATHS).replace('"prefix"', '"p"'),
    "has no prefix",
    { pointer: "/timemory/wall_clock/ranks/0/graph/0" },
  ],
  [
    "a.json",
    causalJson(EXPERIMENTS).replace('"duration"', '"d"'),
    '"duration" is missing',
    { pointer: "/rocprofsys/causal/records/0/experiments/0" },
  ],
  ["a.coz", coz.replace("duration=995", "duration=9x5"), 'duration is "9x5", not a number', { line: 2 }],
  ["a.coz", coz.slice(0, -2), "truncated", { line: 27 }],
  ["a.coz", "", "the file is empty", { offset: 0 }],
])("damage is one error with its place (%#)", async (name, content, message, place) => {
  expect((await readOne(name, content)).problems).toEqual({
    damaged: { count: 1, examples: [{ message: expect.stringContaining(message), place }] },
  });
});

corpusTest("all real rocprof-sys output passes", async () => {
  const report = await check(corpusPath("rocprof-sys"));
  expect([report.ok, report.runs.flatMap((run) => run.files).length]).toEqual([true, 15]);
  const fits = report.runs
    .flatMap((run) => run.results)
    .filter(({ rule, examined }) => rule === "system/children-fit" && examined);
  expect(fits).toMatchObject([{ status: "passed", examined: 79 }]);
});

test("a database with the categories of rocprof-sys has its host regions checked as slices", async () => {
  const path = generateRun(scratchFolder(), { formats: ["rocpd"], kernels: 3 }).pathOf("results.db");
  const update = (table: string, change: string) =>
    withDatabase(path, (database) => {
      const sql = "SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE ?";
      database.exec(`UPDATE ${database.get(sql, `rocpd_${table}%`)!.name} SET ${change}`);
    });
  update("info_process", "extdata = '{}'");
  update("string", "string = 'rocm_hip_api' WHERE string LIKE 'HIP_RUNTIME_API%'");
  update("string", "string = 'host' WHERE string LIKE 'MARKER%API'");
  update("string", "string = 'rocm_' || lower(string) WHERE string GLOB '[A-Z][A-Z]*'");
  expect((await inspect(path)).files[0]!.records).toMatchObject({
    host: expect.any(Number),
    kernel_dispatch: 3,
  });
  expect(await failures(path)).toEqual([]);
  update(
    "region",
    `"end" = start - 1 WHERE event_id IN (SELECT e.id FROM rocpd_event e JOIN rocpd_string s ON s.id = e.category_id WHERE string = 'host')`,
  );
  expect(await failures(path)).toMatchObject([{ rule: "time/ordered" }]);
});
