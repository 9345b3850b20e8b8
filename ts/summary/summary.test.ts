import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { generateRun } from "../../fixtures/index.js";
import { corpusPath, corpusTest, scratchFolder } from "../testing/environment.js";
import { summarize } from "./index.js";
import { summaryJsonSchema } from "./schema.js";
import { formatStored } from "./stored.js";
import { filesOf, GAP, MS, repeatsOf, runOf } from "./traces.testing.js";

test("a kernel's figures are those of its launches", async () => {
  const summary = await summarize(
    runOf([
      { name: "small", calls: 1, ns: 4000 },
      { name: "big", calls: 8, ns: (index) => 1000 * (index + 1), vgprs: 64, scratch: 128 },
      { name: "big", calls: 3, ns: (index) => 1000 * (index + 9), vgprs: 64, grid: 8192 },
    ]),
  );
  expect(summary.kernels[0]).toMatchObject({
    name: "big",
    calls: 11,
    total: 66000,
    share: 0.9429,
    median: 6000,
    p90: 10000,
    spread: 0.5528,
    vgprs: 64,
    scratch: 128,
    shapes: [
      { grid: [4096, 1, 1], workgroup: [256, 1, 1], calls: 8, total: 36000, clipped: 35000, median: 4500 },
      { grid: [8192, 1, 1], calls: 3, total: 30000 },
    ],
  });
  expect(summary).toMatchObject({ executions: 1, timesFrom: "trace", leftOut: 0, doubts: [] });
  expect(summary.gpuUse).toEqual([{ process: 0, agent: 1, busy: 70000, idle: 11 * GAP }]);
});

test("kernels that overlap keep a GPU busy once", async () => {
  const edit = ({ dispatches }) => {
    const [{ start }] = dispatches;
    const spans = [
      [0, 900],
      [100, 200],
      [800, 1000],
      [1500, 1600],
    ];
    for (const [index, [from, to]] of spans.entries())
      Object.assign(dispatches[index], { start: start + BigInt(from), end: start + BigInt(to) });
  };
  const options = { kernels: 4, gpus: 1, formats: ["csv"], domains: ["kernel_dispatch"], edit };
  const { gpuUse } = await summarize(generateRun(scratchFolder(), options).folder, {
    skip: ["kernel", "time"],
  });
  expect(gpuUse).toMatchObject([{ busy: 1100, idle: 500 }]);
});

test("every format gives the same kernels, and statistics give what they have", async () => {
  const run = generateRun(scratchFolder(), {
    kernels: 12,
    formats: ["json", "csv", "perfetto", "rocpd"],
    longUptime: true,
  });
  const figuresOf = async (path, keys) =>
    (await summarize(path)).kernels.map((kernel) => keys.map((key) => kernel[key]));
  const keys = ["name", "calls", "total", "median", "vgprs", "scratch"];
  for (const ending of ["kernel_trace.csv", "counter_collection.csv", "results.pftrace", "results.db"])
    expect(await figuresOf(run.pathOf(ending), keys), ending).toEqual(
      await figuresOf(run.pathOf("results.json"), keys),
    );
  const whole = await summarize(run.folder);
  for (const ending of ["counter_collection.csv", "results.pftrace", "results.db"]) {
    const { counters } = (await summarize(run.pathOf(ending))).kernels[0];
    expect(counters.SQ_WAVES, ending).toBe(whole.kernels[0].counters.SQ_WAVES);
  }
  const kept = ["name", "calls", "total", "min", "max", "spread"];
  expect(await figuresOf(run.pathOf("kernel_stats.csv"), kept)).toEqual(await figuresOf(run.folder, kept));
  const statistics = await summarize(run.files.filter((file) => file.endsWith("_stats.csv")));
  expect(statistics.kernels[0]).not.toHaveProperty("median");
  expect(statistics.calls).toEqual(whole.calls);
  expect(whole.copies).toMatchObject(statistics.copies);
  expect(whole.copies[0].bytes).toBeGreaterThan(0);
});

test("every wrong record is left out and counted, not only those that a report shows", async () => {
  const summary = await summarize(runOf([{ name: "k", ns: (index) => (index % 4 === 0 ? -500 : 1000) }]));
  expect(summary).toMatchObject({ leftOut: 25, kernels: [{ calls: 75, total: 75000 }] });
  expect(summary.doubts).toContainEqual(expect.objectContaining({ aspect: "durations", verdict: "wrong" }));
});

test("a dead counter is named and not summarised, and its kernel keeps its time", async () => {
  const summary = await summarize(
    runOf([{ name: "k", ns: MS, counters: { SQ_WAVES: 64, SQ_INSTS_VALU: 0 } }]),
  );
  expect(summary.kernels).toMatchObject([{ calls: 100, total: 100 * MS }]);
  expect(summary.kernels[0].counters).toEqual({ SQ_WAVES: 64 });
  expect(summary.doubts).toMatchObject([{ counters: ["SQ_INSTS_VALU"], dead: true }]);
});

test("a counter file that was sorted by counter has each launch once", async () => {
  const files = filesOf([{ name: "k", ns: MS, counters: { SQ_WAVES: 64, TCC_HIT_sum: 9 } }]);
  const [header, ...rows] = files["out_counter_collection.csv"].trimEnd().split("\n");
  rows.sort((a, b) => a.includes("TCC") - b.includes("TCC"));
  const sorted = { ...files, "out_counter_collection.csv": `${[header, ...rows].join("\n")}\n` };
  expect(await summarize(scratchFolder(sorted))).toEqual(await summarize(scratchFolder(files)));
});

test("passes give their counters, and their times are not added up", async () => {
  const pass = (number, counters) =>
    filesOf([{ name: "k", ns: number * MS, counters }], { prefix: `pmc_${number}/out`, hour: number });
  const summary = await summarize(
    scratchFolder({ ...pass(1, { SQ_WAVES: 64 }), ...pass(2, { TCC_HIT_sum: 9 }) }),
  );
  expect(summary).toMatchObject({ executions: 2, timesFrom: "counter-collection" });
  expect(summary.kernels).toMatchObject([
    { calls: 100, total: 150 * MS, counters: { SQ_WAVES: 64, TCC_HIT_sum: 9 } },
  ]);
});

test.each([
  ["repeats run in turn", { "a/out": 1, "b/out": 2, "c/out": 3 }, {}, [3, 1]],
  ["ranks run at once", { "7": 1, "8": 1 }, {}, [1, 2]],
  ["ranks on hosts with clocks of their own", { "n1/7": 1, "n2/8": 5 }, {}, [1, 2]],
  ["ranks by name", { rank0: 1, rank1: 5 }, {}, [1, 2]],
  ["repeats of ranks", { "a/r0": 1, "a/r1": 1, "b/r0": 2, "b/r1": 2 }, {}, [2, 2]],
  ["ranks, as the user says", { "a/out": 1, "b/out": 2 }, { runsAre: "ranks" }, [1, 2]],
  ["repeats, as the user says", { rank0: 1, rank1: 1 }, { runsAre: "repeats" }, [2, 1]],
])("%s", async (_, hours, options, [executions, processes]) => {
  const files = Object.entries(hours).map(([prefix, hour], index) =>
    filesOf([{ name: "k", ns: MS + index }], { prefix, hour }),
  );
  const summary = await summarize(scratchFolder(Object.assign({}, ...files)), options);
  expect(summary).toMatchObject({ executions, processes, kernels: [{ calls: 100 * processes }] });
});

test("other programs and other sizes are no repeats, and a copy adds nothing", async () => {
  const executionsOf = async (other) =>
    (await summarize(repeatsOf([[{ name: "k", ns: MS }], [other]]))).executions;
  expect(await executionsOf({ name: "k", ns: MS + 1 })).toBe(2);
  expect(await executionsOf({ name: "other", ns: MS + 1 })).toBe(1);
  expect(await executionsOf({ name: "k", ns: MS + 1, grid: 8192 })).toBe(1);
  expect(await executionsOf({ name: "k", ns: MS })).toBe(1);
});

test("the size of a summary does not follow the number of launch shapes", async () => {
  const launches = Array.from({ length: 300 }, (_, index) => ({
    name: "k",
    calls: 1,
    ns: 1000 + index,
    grid: 256 * (index + 1),
  }));
  const [{ shapes }] = (await summarize(runOf(launches))).kernels;
  expect(shapes).toHaveLength(17);
  expect(shapes.at(-1)).toMatchObject({ calls: 284 });
});

test("a range or a formula selects launches", async () => {
  const start = 3600e9;
  const markers = `Domain,Function,Process_Id,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp
MARKER_CORE_RANGE_API,warm-up,7,7,1,${start - 1},${start + 2 * (9000 + GAP) - 1}
MARKER_CORE_RANGE_API,step 1,7,7,1,${start + 2 * (9000 + GAP)},${start + MS}
`;
  const launches = [{ name: "k", calls: 5, ns: (index) => (index < 2 ? 9000 : 2000) }];
  const folder = scratchFolder({ ...filesOf(launches), "out_marker_api_trace.csv": markers });
  for (const selection of [{ range: "step *" }, { range: "step" }, { where: "iteration > 2" }])
    expect(await summarize(folder, selection)).toMatchObject({
      selection,
      kernels: [{ calls: 3, total: 6000 }],
    });
  await expect(summarize(folder, { range: "warmup" })).rejects.toThrow('did you mean "warm-up"');
  await expect(summarize(folder, { range: "ste" })).rejects.toThrow('did you mean "step 1"');
  await expect(summarize(folder, { range: "epoch" })).rejects.toThrow("its ranges are warm-up and step 1");
  await expect(summarize(runOf(launches), { range: "x" })).rejects.toThrow("--marker-trace");
  await expect(summarize(folder, { where: "nmae == 'k'" })).rejects.toThrow(/^where: .*did you mean "name"/);
  await expect(summarize(folder, { rnage: "x" })).rejects.toThrow('did you mean "range"');
});

test("a stored summary keeps its order when times change, and opens with the costliest first", async () => {
  const summaryOf = (ns) =>
    summarize(
      runOf([
        { name: "a", ns: MS },
        { name: "b", ns },
        { name: "b", ns: MS, grid: 8192 },
        { name: "c", ns: 3 * MS },
      ]),
    );
  const [quick, slow] = [await summaryOf(MS / 2), await summaryOf(4 * MS)];
  const outline = (summary) => formatStored(summary).match(/"name": "[abc]"|\{ "grid": \[ \d+/g);
  expect(outline(slow)).toHaveLength(7);
  expect(outline(slow)).toEqual(outline(quick));
  expect(await summarize(JSON.parse(formatStored(slow)))).toEqual(slow);
});

test("a stored summary that is damaged or of a later version is refused with its cause", async () => {
  const text = readFileSync("fixtures/stored/v1/summary.json", "utf8");
  const read = (content) => summarize(join(scratchFolder({ "s.json": content }), "s.json"));
  expect(await read(`\ufeff${text.replaceAll("\n", "\r\n")}`)).toEqual(JSON.parse(text));
  await expect(read(text.replace(/\n(?= {2}"kernels")/, "\n<<<<<<< HEAD\n"))).rejects.toThrow(
    /line \d+: a merge conflict/,
  );
  await expect(read(text.slice(0, 500))).rejects.toThrow("is not valid JSON");
  await expect(read(text.replace('"schemaVersion": 1', '"schemaVersion": 2'))).rejects.toThrow(
    "version 1 only",
  );
  await expect(read(text.replace(/"median": [\d.]+/, '"median": "1"'))).rejects.toThrow(
    "kernels[0].median: expected a number",
  );
});

test("the published schema is current, and has every key", async () => {
  await expect(`${JSON.stringify(summaryJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    "../../schemas/summary.schema.json",
  );
  const fits = new Ajv2020().compile(summaryJsonSchema({ allowsOtherKeys: false }));
  const repeats = [1, 2].map((seed) => generateRun(scratchFolder(), { seed, formats: ["json"] }).folder);
  expect(
    fits(await summarize(repeats, { runsAre: "repeats", where: "duration > 0" })),
    JSON.stringify(fits.errors),
  ).toBe(true);
});

// The figures were worked out from the files with Python's csv and statistics modules.
corpusTest("real runs of each kind", async () => {
  const first = async (path) => {
    const { kernels, executions } = await summarize(corpusPath(path));
    return { executions, ...kernels[0] };
  };
  expect(await first("repeats/a")).toMatchObject({ calls: 2401, median: 4019002, max: 7013751 });
  expect(await first("rocprofv3/hipcourse-pmc-multipass")).toMatchObject({
    executions: 12,
    calls: 1,
    total: 360373,
  });
  expect(await first("compute/vcopy-MI200")).toMatchObject({ executions: 1, calls: 3, total: 52320 });
  expect(await first("legacy/rocprof-v1-laplacian/results.stats.csv")).toMatchObject({
    calls: 1001,
    total: 2646378558,
  });
  expect(await first("rocprofv3/ullm-trace-pmc")).not.toHaveProperty("counters.FETCH_SIZE");
});
