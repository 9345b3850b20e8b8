import { expect, test } from "vitest";
import { syntheticProfile } from "../../engine/synthetic-profile.js";
import { check, openRun } from "../../index.js";
import { corpusPath, corpusTest } from "../../testing/environment.js";
import { Frame } from "./frame.js";

function cellsOf(profile, table, name) {
  const column = new Frame(profile, table.domain, table).column(name);
  return Array.from({ length: table.length }, (_, row) => column.get(row));
}

function ofKernels(name, records) {
  const profile = syntheticProfile({ csv: records });
  return cellsOf(profile, profile.tables("kernel_dispatch")[0], name);
}

const span = (name, start, end, correlation_id, thread = 1) => ({ name, start, end, correlation_id, thread });
const marker_api = [span("inner", 20, 30, 3), span("warm-up", 10, 50, 1), span("measured", 60, 99, 6)];

test("a kernel is in the ranges of its launch, however late it runs", () => {
  const hip_api = [
    span("launch", 12, 13, 2),
    span("launch", 22, 23, 4),
    span("launch", 55, 56, 5),
    span("launch", 25, 26, 9, 2),
  ];
  const kernel_dispatch = hip_api.map((call) => ({ ...call, name: "k", start: 70, end: 80 }));
  const records = { marker_api, hip_api, kernel_dispatch };
  expect(ofKernels("ranges", records)).toEqual(["warm-up", "warm-up > inner", "", ""]);
  expect(ofKernels("range", records)).toEqual(["warm-up", "inner", "", ""]);
  expect(ofKernels("call_path", records)[1]).toBe("warm-up > inner > launch");
});

test("without its call, a kernel is not in a range that began after its launch", () => {
  const kernel_dispatch = [
    span("k", 40, 45, 4),
    span("k", 62, 70, 5),
    span("k", 71, 80, 7),
    span("k", 120, 130, 6),
  ];
  expect(ofKernels("range", { marker_api, kernel_dispatch })).toEqual([
    "warm-up",
    "",
    "measured",
    "measured",
  ]);
});

corpusTest("the ranges of a thread that launches nothing split a real run", async () => {
  const expectation = { select: "kernel_dispatch", where: 'range ~ "measured$"', per: "range", count: 928 };
  const total = { select: "kernel_dispatch", where: 'call_path ~ "warmup$"', count: 2 * 928 };
  const [run] = (await check(corpusPath("repeats/a"), { rules: "expect/*", expect: { expectation, total } }))
    .runs;
  expect(run.results.map(({ status }) => status)).toEqual(["passed", "passed"]);
});

corpusTest("every format puts a kernel in the same range", async () => {
  const counts = [];
  for (const files of [
    ["results.json"],
    ["results.db"],
    ["results.pftrace"],
    ["kernel_trace.csv", "hip_api_trace.csv", "marker_api_trace.csv"],
  ]) {
    const profile = await (
      await openRun(files.map((file) => corpusPath(`writer/transpose/out_${file}`)))
    ).read();
    counts.push(cellsOf(profile, profile.tables("kernel_dispatch")[0], "range").sort());
  }
  expect(counts[0]).toContain("iteration 0");
  expect(counts).toEqual(Array(4).fill(counts[0]));
});
