import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  around,
  CALL_PATHS,
  causalJson,
  EVENTS,
  EXPERIMENTS,
  type Experiment,
  slice,
  systemTrace,
  timemoryJson,
} from "../../fixtures/system/index.js";
import { fixed, floatText } from "../rules/validate/python-text.js";
import { corpusPath, corpusTest, scratchFolder } from "../testing/environment.js";
import {
  type CausalOptions,
  type PerfettoOptions,
  type Validation,
  validateCausal,
  validatePerfetto,
  validateTimemory,
} from "./index.js";

const written = (content: string | Buffer) => join(scratchFolder({ input: content }), "input");
const messages = ({ failures }: Validation) => failures.map(({ message }) => message);
const rows = (...expected: [string, number, number][]) => ({
  labels: expected.map(([label]) => label),
  counts: expected.map(([, count]) => count),
  depths: expected.map(([, , depth]) => depth),
});
const main: [string, number, number] = ["main", 1, 0];

describe("perfetto", () => {
  const judge = (options: PerfettoOptions) =>
    validatePerfetto(written(systemTrace(EVENTS)), { categories: ["host"], ...options });

  test("rows come by a name's first start, then by depth's, and depth counts every category", async () => {
    const events = [
      ...slice("b", 50, 60),
      ...around("hidden", 0, 40, [...slice("a", 20, 30), ...slice("b", 10, 15)]),
      ...slice("a", 70, 80),
    ];
    const path = written(
      systemTrace(events.map((event) => (event.name === "hidden" ? { ...event, category: "mpi" } : event))),
    );
    expect((await validatePerfetto(path, { categories: ["host"], print: true })).stdout).toEqual([
      "Printing Perfetto Data ['host']",
      "| |_b                                      |      1 |      1 |",
      "| b                                        |      1 |      0 |",
      "| |_a                                      |      1 |      1 |",
      "| a                                        |      1 |      0 |",
      `${path} validated`,
    ]);
  });

  test.each<[PerfettoOptions, string | undefined]>([
    [{ ...rows(main, ["solve", 2, 1]), strict: true }, undefined],
    [rows(["ai", 1, 0]), undefined],
    [{ ...rows(["ai", 1, 0]), strict: true }, "Mismatched prefix: main vs. ai"],
    [
      { ...rows(main), strict: true },
      "Surplus row solve (count 2, depth 1): the data has 2 rows for 1 label",
    ],
    [{ labelSubstrings: ["ai", "olv"], counts: [1, 2], depths: [0, 1], strict: true }, undefined],
    [rows(["x", 1, 0]), "Mismatched prefix: main does not contain x"],
    [rows(["main", 2, 0]), "Mismatched count: 1 vs. 2"],
    [rows(["main", 1, 3]), "Mismatched depth: 0 vs. 3"],
    [
      rows(main, ["solve", 2, 1], ["x", 1, 1]),
      "No row for x (count 1, depth 1): the data has 2 rows for 3 labels",
    ],
    [{ ...rows(["ai", 1, 0]), exactLabels: true }, "Mismatched prefix: main vs. ai"],
    [{ ...rows(main), exactLabels: true }, undefined],
    [{ labels: ["solve", "main"], strict: true }, undefined],
    [{ labels: ["solve"], strict: true }, "Surplus row main: no label names it"],
    [{ labels: ["olv"] }, "No slice found for expected label 'olv'"],
    [{ labelSubstrings: ["olv", "", "absent"], counts: [2, 3, 0] }, undefined],
    [{ labels: ["solve"], counts: [1] }, "Mismatched count for expected label 'solve': got 2, expected 1"],
    [{ counterNames: ["Page Faults"], counterNamesPresenceOnly: true }, undefined],
    [
      { counterNames: ["q"], counterNamesPresenceOnly: true },
      "No counter tracks matching 'q' found in the traces",
    ],
    [{ ...rows(main), categories: [""] }, "Data is empty but labels are not"],
    [{ keyNames: ["corr_id", "absent"], keyCounts: [2, 0], strict: true }, undefined],
    [{ keyNames: ["corr_id"], keyCounts: [3] }, "Number of entries with corr_id = 2 (expected: 3)"],
    [{ keyNames: ["corr_id"] }, "Key names and key counts differ in number: 1 vs. 0"],
    [{ counterNames: ["gfx_busy [0]", "GPU%(S)"] }, undefined],
    [{ counterNames: ["Busy%GFX"] }, "Counter Busy%GFX is not found in the traces"],
    [{ counterNames: ["Page Faults"] }, "Counter Page Faults is not found in the traces"],
  ])("%j: %s", async (options, failure) => {
    const validation = await judge(options);
    expect([messages(validation), validation.exitCode]).toEqual(failure ? [[failure], 1] : [[], 0]);
    expect(validation.stdout.at(-1)).toMatch(failure ? /^Failure validating \S+$/ : /^\S+ validated$/);
  });

  test("without depths, a name's slices add up over all depths, and the counts must fit the labels", async () => {
    const path = written(systemTrace(around("f", 0, 9, slice("f", 1, 2))));
    expect((await validatePerfetto(path, { labels: ["f"], counts: [2] })).ok).toBe(true);
    await expect(validatePerfetto(path, { labels: ["f"], counts: [1, 1] })).rejects.toThrow(
      "one count per label",
    );
  });

  test("each counter track is paired on its own, and its last sample is the latest", async () => {
    const track = (name: string, ...samples: number[][]) =>
      samples.map(([time, value]) => ({ type: "counter" as const, track: name, time: time!, value }));
    const events = [
      ...track("W0", [9, 0], [1, 5]),
      ...track("W1", [1, 5]),
      ...track("W2", [9, 4], [1, 0]),
      ...track("other", [1, 1]),
    ];
    const validation = await validatePerfetto(written(systemTrace(events)), {
      counterNames: ["W"],
      checkCounterPairing: true,
    });
    expect(messages(validation)).toEqual([
      "Counter track 'W1' has 1 entries (expected even number for paired start/end)",
      "Counter track 'W2' last value is 4.0 (expected 0 for end marker)",
    ]);
  });

  test("a flow leaves a slice if a later one has its id, unless it ended there", async () => {
    const events = [
      ...slice("wait", 50, 60, { flows: [1] }),
      ...slice("record", 10, 20, { flows: [1, 7] }),
      ...slice("launch", 21, 22, { flows: [2] }),
      ...slice("kernel", 30, 40, { flows: [-2] }),
      ...slice("reuse", 70, 80, { flows: [2] }),
    ];
    const flowEvents = ["RECORD", "launch", "wait", "kernel", "reuse"];
    expect(messages(await validatePerfetto(written(systemTrace(events)), { flowEvents }))).toEqual(
      flowEvents.slice(2).map((name) => `flows out of ${name} not found in the traces`),
    );
  });

  corpusTest("in real traces, a flow leads from the innermost traced call to its kernel", async () => {
    const launches = {
      "rocprof-sys/omnitrace-2024/perfetto-trace-180637.proto": "hipLaunchKernel",
      "writer/transpose/out_results.pftrace": "hsa_signal_store_screlease",
    };
    for (const [path, launch] of Object.entries(launches)) {
      const validation = await validatePerfetto(corpusPath(path), {
        flowEvents: [launch, "hipDeviceSynchronize"],
      });
      expect(messages(validation), path).toEqual([
        "flows out of hipDeviceSynchronize not found in the traces",
      ]);
    }
  });

  test("an empty trace fails one expected label", async () => {
    expect((await validatePerfetto(written(systemTrace([])), rows(main))).stdout[0]).toBe(
      "Fail: Data is empty but labels are not",
    );
  });

  test("the ranks of a merged trace add up", async () => {
    const merged = written(Buffer.concat([systemTrace(EVENTS), systemTrace(EVENTS, { pid: 9 })]));
    const options = {
      categories: ["host"],
      ...rows(["main", 2, 0], ["solve", 4, 1]),
      counterNames: ["Busy"],
      print: true,
    };
    expect(await validatePerfetto(merged, options)).toMatchObject({
      ok: true,
      stdout: expect.arrayContaining(["Total value of Busy is 200.0"]),
    });
  });

  test("a cut trace fails at its place, whatever is expected", async () => {
    expect(await validatePerfetto(written(systemTrace(EVENTS).subarray(0, -3)))).toMatchObject({
      exitCode: 1,
      stderr: [expect.stringMatching(/truncated.*\(byte \d+\)$/)],
    });
  });

  test("a misspelt option is refused", async () => {
    await expect(judge({ lables: ["main"] } as PerfettoOptions)).rejects.toThrow(
      /lables: unknown key.*labels/,
    );
  });

  corpusTest("a real trace has the rows and annotations that Perfetto's trace processor finds", async () => {
    const validation = await validatePerfetto(
      corpusPath("rocprof-sys/omnitrace-2024/perfetto-trace-180637.proto"),
      {
        categories: ["host", "pthread"],
        ...rows(["mat_mult_profiling.inst.exe", 1, 0], ["pthread_create", 2, 1]),
        keyNames: ["corr_id"],
        keyCounts: [48],
        strict: true,
      },
    );
    expect(messages(validation)).toEqual([]);
  });
});

describe.each(["flat", "tree"])("timemory, %s", (layout) => {
  const judge = (options: object, paths = CALL_PATHS) =>
    validateTimemory(written(timemoryJson(paths, [layout])), { metric: "WALL_CLOCK", ...options });

  test.each<[object, string | RegExp]>([
    [{ ...rows(main, ["solve", 2, 1]), strict: true }, / validated$/],
    [rows(main), / validated$/],
    [{ ...rows(main), strict: true }, "Surplus row solve"],
    [rows(["ai", 1, 0]), "Mismatched prefix: main vs. ai"],
    [rows(main, ["solve", 2, 2]), "Mismatched prefix: |_solve vs.   |_solve"],
    [rows(main, ["solve", 3, 1]), "Mismatched count for |_solve: 2 vs. 3"],
    [rows(main, ["solve", 2, 1], main), "No row for main"],
  ])("%j: %s", async (options, line) => {
    const { stdout, exitCode } = await judge(options);
    expect(stdout.join("\n")).toMatch(line);
    expect(exitCode).toBe(typeof line === "string" ? 1 : 0);
  });

  test("an empty graph fails, and so does a missing metric", async () => {
    expect(messages(await judge(rows(main), []))).toEqual(["Data is empty but labels are not"]);
    expect(messages(await judge({ metric: "peak_rss" }))).toEqual([
      'there is no metric "peak_rss"; the file has "wall_clock"',
    ]);
  });
});

describe("causal", () => {
  const predict = (experiment: string, expected: number, tolerance = 1) => ({
    experiment,
    progressPoint: ".*",
    virtualSpeedup: 20,
    expected,
    tolerance,
  });
  const judge = (options: CausalOptions, experiments = EXPERIMENTS) =>
    validateCausal(written(causalJson(experiments)), options);

  test("curves are printed with the least impact first", async () => {
    const { stdout } = await judge({ numPoints: 3 });
    expect(stdout.slice(0, 2)).toEqual(["Samples:", "    12 :: solve(int)"]);
    expect(stdout.slice(-5)).toEqual([
      "    [solver.cpp:10][step][  0] speedup:    0.0 +/-   0.50 %",
      "    [solver.cpp:10][step][ 20] speedup:   10.0 +/-   0.50 %",
      "    [solver.cpp:10][step][ 40] speedup:   20.0 +/-   0.50 %",
      "    [solver.cpp:10][step][sum]  impact:  400.0",
      "    [solver.cpp:10][step][avg]  impact:  200.0 +/- 100.00",
    ]);
  });

  const both = predict("solver", 5, 6);
  test.each<[CausalOptions, string[]]>([
    [{ validate: [predict(":10", 10), predict(":30", 0)], strict: true }, []],
    [{ validate: [predict(":10", 11.4)] }, ["failed validation:   10.000 != 11.4 +/- 1.0"]],
    [{ validate: [predict(":10", 11.4)], ci: true }, []],
    [{ validate: [predict(":10", 11, 0.4)] }, []],
    [{ validate: [predict(":10", 13.3, 2)], stddev: 4 }, []],
    [{ validate: [predict(":10", 10)], minExperiments: 3 }, ["matches no experiments"]],
    [{ validate: [predict(":10", 10)], speedups: [0, 40] }, ["matches no experiments"]],
    [{ validate: [both] }, ["matches 2 experiments"]],
    [{ validate: [both, predict("absent", 0)] }, ["[absent][.*][20] matches no experiments"]],
    [{ validate: [predict("solver", 10)] }, []],
    [{ validate: [predict("solver", 10)], strict: true }, ["failed validation", "matches 2 experiments"]],
  ])("%j: %j", async (options, failures) => {
    const validation = await judge(options);
    expect(messages(validation)).toEqual(failures.map((part) => expect.stringContaining(part)));
    expect(validation.exitCode).toBe(failures.length > 0 ? 255 : 0);
  });

  test("without a baseline there is no curve", async () => {
    const experiments = EXPERIMENTS.filter(([, speedup]: Experiment) => speedup > 0);
    expect((await judge({ validate: [predict(":10", 10)] }, experiments)).ok).toBe(false);
  });

  corpusTest("the known answer, to the printed digit", async () => {
    const { stdout } = await validateCausal(corpusPath("rocprof-sys/causal-omnitrace/experiments1.json"), {
      numPoints: 4,
    });
    expect(
      stdout.slice(-6).map((line) => line.replace(/.*causal\.cpp:155\]\[causal-cpu-omni\]/, "")),
    ).toEqual([
      "[  0] speedup:    0.0 +/-   0.01 %",
      "[ 10] speedup:   10.4 +/-   0.38 %",
      "[ 20] speedup:   18.2 +/-   1.09 %",
      "[ 30] speedup:   19.0 +/-   0.42 %",
      "[sum]  impact:  380.8",
      "[avg]  impact:  126.9 +/-  55.87",
    ]);
  });

  corpusTest("a real .coz file gives curves", async () => {
    const path = corpusPath("rocprof-sys/causal-omnitrace/experiments.coz");
    expect((await validateCausal(path, { numPoints: 4 })).stdout.join("\n")).toContain(
      "[cpu_fast_func(long, int)][causal-cpu-omni][ 30] speedup:",
    );
  });
});

test("numbers are spelt as Python spells them", () => {
  expect([fixed(0.25, 1), fixed(0.75, 1), fixed(0.125, 2), fixed(0.35, 1), fixed(-0.04, 1, 5)]).toEqual([
    "0.2",
    "0.8",
    "0.12",
    "0.3",
    " -0.0",
  ]);
  expect([10, 0.5, 1e16, 1.5e-5].map(floatText)).toEqual(["10.0", "0.5", "1e+16", "1.5e-05"]);
});

test("a timemory row is judged by its prefix as written, and by its depth apart from that", async () => {
  const graph = [{ prefix: "|0>>> |_solve", depth: 2, entry: { laps: 1 } }];
  const path = written(JSON.stringify({ timemory: { wall_clock: { ranks: [{ graph }] } } }));
  const judge = async (depth: number) =>
    messages(await validateTimemory(path, { metric: "wall_clock", ...rows(["solve", 1, depth]) }));
  expect(await judge(1)).toEqual(["Mismatched depth for |_solve: 2 vs. 1"]);
  expect(await judge(2)).toEqual(["Mismatched prefix: |_solve vs.   |_solve"]);
});
