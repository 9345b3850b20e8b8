import { existsSync, readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { generateRun } from "../../fixtures/index.js";
import { mean, standardDeviation, sum } from "../support/statistics.js";
import { corpusPath, corpusTest, scratchFolder } from "../testing/environment.js";
import { bareName } from "./compare/names.js";
import { compare, summarize } from "./index.js";
import { filesOf, MS, repeatsOf, runOf } from "./traces.testing.js";

const gemm = { name: "void blas::gemm<float>(float*)", ns: 4 * MS };
const scan = { name: "scan(int*)", ns: MS };
const tiny = { name: "tiny()", ns: 3000 };
const usual = [gemm, scan, tiny];

const between = (before, after, options) => compare(runOf(before), runOf(after), options);
const verdictsOf = ({ kernels }) =>
  Object.fromEntries(kernels.map(({ name, shape, verdict }) => [shape ?? bareName(name), verdict]));
const times = (launch, factor) => ({ ...launch, ns: launch.ns * factor });

describe("one execution on each side", () => {
  test("each kernel gets a verdict, and the regression comes first", async () => {
    const before = [gemm, scan, tiny, { name: "old", ns: 9000 }, { name: "still", ns: MS }];
    const after = [
      times(gemm, 0.9),
      times(scan, 1.089),
      times(tiny, 1.1),
      { name: "new", ns: 9000 },
      { name: "still", ns: 1.02 * MS },
    ];
    const comparison = await between(before, after);
    expect(comparison).toMatchObject({ schemaVersion: 1, ok: false, allKernels: { verdict: "faster" } });
    expect(comparison.kernels[0]).toMatchObject({
      name: scan.name,
      verdict: "slower",
      change: 0.089,
      ok: false,
    });
    expect(verdictsOf(comparison)).toEqual({
      scan: "slower",
      gemm: "faster",
      tiny: "unsure",
      old: "removed",
      new: "added",
      still: "same",
    });
  });

  test("a clear change of too small a share fails only under a threshold of its own", async () => {
    const after = [gemm, scan, times(tiny, 2)];
    expect(await between(usual, after)).toMatchObject({
      ok: true,
      kernels: [{ reason: "too small a share" }, {}, {}],
    });
    expect((await between(usual, after, { kernels: { tiny: 50 } })).ok).toBe(false);
    expect((await between(usual, after, { minShare: 0 })).ok).toBe(false);
  });

  test("many small kernels that are all slower fail together", async () => {
    const small = (ns) => Array.from({ length: 20 }, (_, index) => ({ name: `k${index}`, calls: 20, ns }));
    const beside = await between([gemm, ...small(20_000)], [gemm, ...small(40_000)]);
    expect(beside).toMatchObject({ ok: false, allKernels: { verdict: "same" } });
    expect(beside.kernels[0]).toMatchObject({ verdict: "slower", reason: "with other small kernels" });
    const alone = await between(small(20_000), small(22_000));
    expect(alone).toMatchObject({ ok: false, allKernels: { verdict: "slower", change: 0.1 } });
    expect(alone.kernels[0].verdict).toBe("unsure");
  });

  test("a slowdown of 9% is found in a kernel of 30 µs, and one of 12% is noise in a kernel of 6 µs", async () => {
    const short = (ns) => [{ name: "short", calls: 20, ns }];
    expect((await between(short(30_000), short(32_670))).ok).toBe(false);
    expect((await between(short(6000), short(6720))).ok).toBe(true);
  });

  test("a kernel called once may vary sevenfold, unless it is long", async () => {
    const once = (ns) => [{ name: "once", calls: 1, ns }, tiny];
    expect((await between(once(100_000), once(700_000))).ok).toBe(true);
    expect((await between(once(500 * MS), once(550 * MS))).ok).toBe(false);
  });

  test("a stall is no regression and hides none, but slow launches that are frequent are one", async () => {
    const stalling = (every, ns = gemm.ns) => [
      { ...gemm, ns: (index) => (index % every === 7 ? 100 * MS : ns) },
    ];
    expect(await between([gemm], stalling(100))).toMatchObject({
      ok: true,
      kernels: [{ verdict: "unsure", change: 0.24 }],
    });
    expect(await between([gemm], stalling(100, 4.2 * MS))).toMatchObject({
      ok: false,
      kernels: [{ change: 0.05 }],
    });
    expect((await between([gemm], stalling(10))).ok).toBe(false);
  });

  test("launches that differ by chance widen the noise, and those that differ in a cycle do not", async () => {
    const waiting = (factor) => [
      { name: "wait", calls: 64, ns: (index) => factor * MS * (1.1 + Math.sin(index ** 2)) },
    ];
    expect(verdictsOf(await between(waiting(1), waiting(1.1)))).toEqual({ wait: "unsure" });
    const cycling = (factor) => [
      { name: "layer", calls: 64, ns: (index) => factor * MS * (1 + (index % 4)) },
    ];
    expect(verdictsOf(await between(cycling(1), cycling(1.1)))).toEqual({ layer: "slower" });
  });
});

test("statistics alone show a slowdown, and their spread gives a stall away", async () => {
  const statisticsOf = (durations) => {
    const figures = [durations.length, sum(durations), mean(durations), 100];
    const row = [
      "gemm",
      ...figures,
      Math.min(...durations),
      Math.max(...durations),
      standardDeviation(durations),
    ];
    return scratchFolder({
      "out_kernel_stats.csv": `Name,Calls,TotalDurationNs,AverageNs,Percentage,MinNs,MaxNs,StdDev\n${row}\n`,
    });
  };
  const steady = Array(100).fill(4 * MS);
  const verdictOn = async (after) =>
    verdictsOf(await compare(statisticsOf(steady), statisticsOf(after))).gemm;
  expect(await verdictOn(steady.map((ns) => 1.05 * ns))).toBe("slower");
  expect(await verdictOn([100 * MS, ...steady.slice(1)])).toBe("unsure");
});

describe("calls", () => {
  const longer = (launches) => launches.map((launch) => ({ ...launch, calls: 200 }));

  test("more calls of one kernel make it slower", async () => {
    const after = [gemm, { ...scan, calls: 200 }, tiny];
    expect((await between(usual, after)).kernels[0]).toMatchObject({
      verdict: "slower",
      change: 1,
      differences: [{ kind: "calls", before: 100, after: 200 }],
    });
    expect((await between(usual, after, { by: "call" })).ok).toBe(true);
  });

  test("runs of different length are compared per call", async () => {
    expect(await between(usual, longer(usual))).toMatchObject({
      ok: true,
      notes: [expect.stringContaining("per call")],
    });
    expect((await between(usual, longer(usual), { by: "total" })).ok).toBe(false);
    expect((await between(longer(usual), [times(gemm, 1.05), scan, tiny])).kernels[0]).toMatchObject({
      ok: false,
      change: 0.05,
    });
  });

  test("fewer calls do not pass a kernel for faster whose launches are slower", async () => {
    const batched = (ns) => between(usual, [gemm, { ...scan, calls: 50, ns }, tiny]);
    expect(verdictsOf(await batched(MS)).scan).toBe("faster");
    expect(verdictsOf(await batched(1.5 * MS)).scan).toBe("unsure");
    expect((await batched(2 * MS)).ok).toBe(false);
  });
});

describe("shapes and names", () => {
  const large = { ...gemm, grid: 65536, ns: 40 * MS };

  test("one slower shape is found behind another, and shapes that agree share a verdict", async () => {
    const one = await between([gemm, large], [times(gemm, 1.2), large]);
    expect(verdictsOf(one)).toEqual({ "4096x1x1 / 256x1x1": "slower", "other shapes": "same" });
    expect(one.kernels[0]).toMatchObject({ name: gemm.name, change: 0.2 });
    expect(verdictsOf(await between([gemm, large], [times(gemm, 1.2), times(large, 1.1)]))).toEqual({
      gemm: "slower",
    });
  });

  test("a kernel whose shape changed is still compared", async () => {
    const { kernels } = await between(usual, [{ ...times(gemm, 1.1), grid: 8192 }, scan, tiny]);
    expect(kernels[0]).toMatchObject({ verdict: "slower", change: 0.1, differences: [{ kind: "shape" }] });
  });

  test.each(["gemm", "_ZN4blas4gemmIfEEvPT_.kd", `${gemm.name} [clone .kd]`, `${gemm.name} (.kd)`])(
    "%s is the same kernel",
    async (name) => {
      expect((await between([gemm], [{ ...times(gemm, 1.1), name }])).kernels).toMatchObject([
        { verdict: "slower" },
      ]);
    },
  );

  test("a truncated name stands for all its instances", async () => {
    const before = [gemm, { ...gemm, name: "void blas::gemm<double>(double*)" }];
    expect(verdictsOf(await between(before, [{ ...gemm, name: "gemm", calls: 200 }]))).toEqual({
      gemm: "same",
    });
  });

  test("a renamed kernel fails only if the whole is slower", async () => {
    const renamed = (factor) => between(usual, [{ ...times(gemm, factor), name: "gemm_v2" }, scan, tiny]);
    expect(await renamed(1)).toMatchObject({
      ok: true,
      kernels: [{ verdict: "added" }, { verdict: "removed" }, {}, {}],
    });
    expect(await renamed(1.1)).toMatchObject({ ok: false, allKernels: { verdict: "slower" } });
  });

  test("formats can be compared with each other", async () => {
    const run = generateRun(scratchFolder(), {
      kernels: 12,
      counters: 0,
      formats: ["json", "csv", "perfetto", "rocpd"],
    });
    for (const ending of ["kernel_trace.csv", "kernel_stats.csv", "results.pftrace", "results.db"]) {
      const { kernels } = await compare(run.pathOf("results.json"), run.pathOf(ending));
      expect(kernels, ending).toMatchObject(Array(3).fill({ verdict: "same", change: 0 }));
    }
  });
});

describe("repeats", () => {
  const sideOf = (launch, factors) => repeatsOf(factors.map((factor) => [times(launch, factor)]));

  test("a change that is smaller than their noise is unsure", async () => {
    const comparison = await compare(sideOf(gemm, [0.9, 1, 1.1]), sideOf(gemm, [1, 1.1, 1.2]));
    expect(comparison).toMatchObject({
      ok: true,
      before: { executions: 3 },
      kernels: [{ verdict: "unsure" }],
    });
  });

  test("where they agree, they show what one execution cannot", async () => {
    const once = { name: "once", calls: 1, ns: 20_000 };
    expect((await between([once], [times(once, 1.2)])).ok).toBe(true);
    expect((await compare(sideOf(once, [0.99, 1, 1.01]), sideOf(once, [1.19, 1.2, 1.21]))).ok).toBe(false);
    expect((await compare(sideOf(once, [1, 1.0001]), sideOf(once, [1.2]))).ok).toBe(true);
  });

  test("those that overlap in time are added up, which is said", async () => {
    const files = ["a/out", "b/out"].map((prefix) => filesOf([gemm], { prefix }));
    const { ok, notes } = await compare(runOf([gemm]), scratchFolder(Object.assign({}, ...files)));
    expect([ok, notes[0]]).toEqual([true, expect.stringContaining("say --runs-are repeats")]);
  });

  test("a slow launch that comes every time is no stall", async () => {
    const side = (first) =>
      repeatsOf([0, 1, 2].map((extra) => [{ ...gemm, ns: (index) => (index ? gemm.ns : first) + extra }]));
    expect((await compare(side(gemm.ns), side(100 * MS))).kernels).toMatchObject([
      { verdict: "slower", change: 0.24 },
    ]);
  });
});

describe("limits", () => {
  const slower = [times(gemm, 1.1), scan, tiny];
  const counted = (counters) => [{ ...gemm, counters: { SQ_WAVES: 64, TCC_HIT_sum: 1000, ...counters } }];

  test("thresholds hold for all and per kernel, and the call's replace the config's", async () => {
    const config = join(
      scratchFolder({ "c.yaml": "compare:\n  threshold: 20\n  kernels: { nothing: 1 }" }),
      "c.yaml",
    );
    expect(await between(usual, slower, { config })).toMatchObject({
      ok: true,
      notes: ['no kernel fits "nothing"'],
    });
    expect((await between(usual, slower, { config, kernels: { "*blas*": { threshold: 5 } } })).ok).toBe(
      false,
    );
    expect((await between(usual, slower, { config, threshold: 5 })).ok).toBe(false);
    for (const limit of [15, "ignore"])
      expect((await between(usual, slower, { kernels: { gemm: limit } })).ok).toBe(true);
    await expect(between(usual, slower, { threshold: -1 })).rejects.toThrow(
      "threshold: it must be at least 0",
    );
  });

  test("more scratch and more registers are shown, and fail on request", async () => {
    const after = [{ ...gemm, vgprs: 24 }, scan, tiny, { name: "spills", ns: 2000, scratch: 4096 }];
    const failing = async (failOn) =>
      (await between(usual, after, { failOn })).kernels.filter(({ ok }) => !ok);
    expect(await failing(undefined)).toEqual([]);
    expect(await failing("scratch")).toMatchObject([
      { name: "spills", differences: [{ before: 0, after: 4096, fails: true }] },
    ]);
    expect(await failing(["registers"])).toMatchObject([
      { verdict: "same", differences: [{ name: "VGPRs" }] },
    ]);
    expect((await between(after, usual, { failOn: ["scratch", "registers"] })).ok).toBe(true);
  });

  test("a counter may be kept from rising or from falling", async () => {
    const fallen = (counters) => between(counted(), counted({ TCC_HIT_sum: 800 }), { counters });
    expect(await fallen({ TCC_HIT_sum: 10 })).toMatchObject({
      ok: true,
      kernels: [{ differences: [{ before: 1000, after: 800 }] }],
    });
    expect((await fallen({ TCC_HIT_sum: -10 })).ok).toBe(false);
    expect(
      (await between(counted(), counted({ TCC_HIT_sum: 1020 }), { counters: { TCC_HIT_sum: 1 } })).ok,
    ).toBe(false);
  });

  test("a dead counter is no improvement, and a limit that cannot be applied is refused", async () => {
    const sides = [counted({ SQ_INSTS_VALU: 6400 }), counted({ SQ_INSTS_VALU: 0 })];
    expect(await between(...sides)).toMatchObject({
      kernels: [{ differences: [] }],
      notes: [expect.stringContaining("is dead")],
    });
    await expect(between(...sides, { counters: { SQ_INSTS_VALU: 5 } })).rejects.toThrow(
      "SQ_INSTS_VALU is dead in",
    );
    await expect(between(...sides, { counters: { SQ_WAVE: 5 } })).rejects.toThrow('did you mean "SQ_WAVES"');
    const statistics = generateRun(scratchFolder(), { formats: ["csv"] }).pathOf("kernel_stats.csv");
    await expect(compare(statistics, statistics, { failOn: "scratch" })).rejects.toThrow(
      "do not record scratch",
    );
  });

  test("against a trace, a run that collected counters shows only large changes", async () => {
    const against = (factor) => between([gemm], [times(counted()[0], factor)]);
    expect(await against(1.2)).toMatchObject({
      ok: true,
      notes: [expect.stringContaining("only one side collected")],
    });
    expect((await against(2)).ok).toBe(false);
  });
});

describe("what cannot be compared", () => {
  test("wrong durations, on either side and in a stored summary", async () => {
    const wrong = runOf([{ ...gemm, ns: (index) => (index === 5 ? -500 : gemm.ns) }]);
    for (const sides of [
      [wrong, runOf(usual)],
      [runOf(usual), wrong],
      [await summarize(wrong), runOf(usual)],
    ])
      await expect(compare(...sides)).rejects.toThrow(/durations of .* are wrong \(time\/ordered/);
  });

  test("launches that take no time, which would pass for a speed-up", async () => {
    const instant = (every) => [{ ...gemm, calls: 200, ns: (index) => (index % every ? gemm.ns : 0) }];
    await expect(between([gemm], instant(1))).rejects.toThrow("200 of 200 launches take no time");
    await expect(between(instant(4), [gemm])).rejects.toThrow("50 of 200 launches take no time");
    expect((await between([gemm], instant(200))).ok).toBe(true);
  });

  test("a doubtful launch that outweighs the rest is not passed as a stall", async () => {
    const stalled = await summarize(runOf([{ ...gemm, ns: (index) => (index === 7 ? 900 * MS : gemm.ns) }]));
    const doubts = [{ aspect: "durations", verdict: "doubtful", reason: "a rule: its finding" }];
    await expect(compare(runOf([gemm]), { ...stalled, doubts })).rejects.toThrow(
      "a few launches make up most",
    );
  });

  test.each(["kernel_trace.csv", "memory_copy_trace.csv", "marker_api_trace.csv"])(
    "a run whose %s is cut off, which gets no summary either",
    async (ending) => {
      const run = generateRun(scratchFolder(), { formats: ["csv"] });
      const whole = await summarize(run.folder);
      truncateSync(run.pathOf(ending), statSync(run.pathOf(ending)).size - 30);
      const refusal = `${ending} is damaged or lost (truncated`;
      await expect(compare(whole, run.folder)).rejects.toThrow(refusal);
      await expect(summarize(run.folder)).rejects.toThrow(refusal);
    },
  );

  test("doubtful durations can, with twice the noise", async () => {
    const before = await summarize(runOf([gemm]));
    const doubts = [{ aspect: "durations", verdict: "doubtful", reason: "a rule: its finding" }];
    const comparison = await compare({ ...before, doubts }, runOf([times(gemm, 1.05)]));
    expect(comparison).toMatchObject({ ok: false, kernels: [{ noise: 0.02 }] });
    expect(comparison.notes[0]).toContain("durations are doubtful (a rule: its finding)");
  });

  test("another model of GPU, unless that is allowed", async () => {
    const on = (gpu, architecture, options) =>
      compare(runOf(usual), runOf(usual, { gpu, architecture }), options);
    await expect(on("MI210", "gfx90a")).rejects.toThrow("ran on MI250X (gfx90a)");
    await expect(on("MI250X", "gfx942")).rejects.toThrow("--allow-other-gpu");
    expect((await on("AMD Instinct MI250X", "gfx90a")).notes).toEqual([]);
    expect((await on("MI210", "gfx90a", { allowOtherGpu: true })).notes).toHaveLength(1);
  });

  test("two programs", () => expect(between([gemm], [scan])).rejects.toThrow("no kernel in common"));

  test("runs without durations, unless there is another limit", async () => {
    const { folder } = generateRun(scratchFolder(), {
      era: "6.2",
      formats: ["csv"],
      domains: ["counter_collection"],
    });
    await expect(compare(folder, folder)).rejects.toThrow("has no durations");
    expect(await compare(folder, folder, { failOn: "scratch" })).toMatchObject({
      ok: true,
      allKernels: { change: null },
    });
  });
});

describe("a stored summary", () => {
  test("must exist, is written on request, and keeps its selection", async () => {
    const stored = join(scratchFolder(), "new/perf.json");
    const slower = runOf([times(gemm, 1.1), times(scan, 2)]);
    await expect(compare(stored, slower)).rejects.toThrow("does not exist; --update");
    expect(existsSync(stored)).toBe(false);
    expect(await compare(stored, runOf(usual), { update: true, where: "name ~ 'gemm'" })).toMatchObject({
      ok: true,
      updated: stored,
    });
    expect((await compare(stored, slower)).kernels).toMatchObject([{ verdict: "slower", change: 0.1 }]);
    await expect(compare(stored, slower, { range: "step" })).rejects.toThrow(
      "is a summary of the kernels where",
    );
    await compare(stored, slower, { update: true });
    expect(await compare(stored, slower)).toMatchObject({ ok: true, kernels: [{}] });
  });

  test("is not written from wrong durations, nor over a profile", async () => {
    const stored = join(scratchFolder(), "perf.json");
    await expect(compare(stored, runOf([{ ...gemm, ns: -5 }]), { update: true })).rejects.toThrow(
      "are wrong",
    );
    expect(existsSync(stored)).toBe(false);
    const profile = generateRun(scratchFolder(), { formats: ["json"] }).pathOf("results.json");
    expect(await compare(profile, profile, { update: true })).not.toHaveProperty("updated");
  });

  test("gives the verdicts of the runs that it was made from", async () => {
    const before = repeatsOf([usual, usual.map((launch) => times(launch, 1.01))]);
    const after = scratchFolder(filesOf([times(gemm, 1.1), scan]));
    const stored = JSON.parse(JSON.stringify(await summarize(before)));
    expect((await compare(stored, after)).kernels).toEqual((await compare(before, after)).kernels);
  });
});

describe("three real executions of one workload", () => {
  const folders = ["repeats/a", "repeats/b", "rocprofv3/ullm-marker-partial"].map((name) => corpusPath(name));

  function withSlower(folder, kernel, factor) {
    const name = readdirSync(folder).find((file) => file.includes("kernel_trace"));
    const bytes = readFileSync(join(folder, name));
    const [header, ...lines] = String(name.endsWith(".gz") ? gunzipSync(bytes) : bytes)
      .trimEnd()
      .split("\n");
    const rows = lines.map((line) => line.split(",")).sort((a, b) => a[9] - b[9]);
    let delay = 0;
    for (const cells of rows) {
      const [start, end] = [Number(cells[9]), Number(cells[10])];
      cells[9] = start + delay;
      if (cells[7] === `"${kernel}"`) delay += Math.round((end - start) * (factor - 1));
      cells[10] = end + delay;
    }
    return scratchFolder({ "out_kernel_trace.csv": `${[header, ...rows].join("\n")}\n` });
  }

  corpusTest("none is slower than another, and a planted slowdown is named first", async () => {
    const summaries = await Promise.all(folders.map((folder) => summarize(folder)));
    for (const before of summaries) {
      for (const after of summaries) {
        const { ok, kernels } = await compare(before, after);
        expect([ok, kernels.filter(({ verdict }) => verdict !== "same" && verdict !== "unsure")]).toEqual([
          true,
          [],
        ]);
      }
    }
    summaries.push(await summarize(folders.slice(0, 2)));
    for (const [rank, factor] of [
      [0, 1.05],
      [2, 1.2],
    ]) {
      const { name } = summaries[0].kernels[rank];
      const planted = await summarize(withSlower(folders[2], name, factor));
      for (const before of summaries) {
        const { kernels } = await compare(before, planted);
        expect(kernels.filter(({ ok }) => !ok)).toEqual([kernels[0]]);
        expect(kernels[0]).toMatchObject({
          name,
          verdict: "slower",
          change: expect.closeTo(factor - 1, 1.7),
        });
      }
    }
  });
});

corpusTest("real workloads of two releases of rocprofiler-compute have their kernel in common", async () => {
  const { kernels } = await compare(
    corpusPath("compute/vcopy-MI300X_A1"),
    corpusPath("compute/vcopy-MI300X_A1_rocpd"),
  );
  expect(kernels).toMatchObject([{ before: { calls: 3, total: 45840 }, after: { calls: 3 } }]);
});
