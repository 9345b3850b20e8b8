import fc from "fast-check";
import { expect, test } from "vitest";
import { generateRun } from "../../../fixtures/index.js";
import { scratchFolder } from "../../testing/environment.js";
import { check } from "../check.js";
import { checkProfile } from "../check-profile.js";
import { makePlan } from "../plan.js";
import { openRun } from "../run.js";
import { nearestRecords } from "./nearest.js";

const synthetic = (options) => openRun(generateRun(scratchFolder(), options).folder);
const overviewOn = async (options) => (await (await synthetic(options)).check({ overview: true })).overview;
const overviewOf = async (profile, runsInJob, options = {}) =>
  (await checkProfile(profile, await makePlan({ ...options, overview: true }), runsInJob)).overview;
const everyEndChanged = {
  formats: ["json", "csv"],
  edit({ dispatches }, format) {
    if (format === "csv") for (const dispatch of dispatches) dispatch.end += 1n;
  },
};

test("there is none unless it is asked for", async () => {
  expect((await check("fixtures/samples/faulty")).runs[0]).not.toHaveProperty("overview");
});

test("a timeline has both versions of the record exactly, and every other record of its window", async () => {
  const run = await synthetic({ fault: "kernel-end-changed", longUptime: true });
  const { overview, results } = await run.check({ overview: true });
  const { records } = results.find(({ rule }) => rule === "cross/records").findings[1];
  const timeline = overview.timelines.find(({ rule, finding }) => rule === "cross/records" && finding === 1);
  expect(timeline.spans.filter(({ file }) => file)).toMatchObject(
    records.map(({ location, cells: { start, end, agent, queue } }) => ({
      file: location.file,
      start,
      end,
      lane: `agent ${agent}, queue ${queue}`,
    })),
  );
  expect(timeline.thinned).toEqual([]);
  const inWindow = (await run.records("hip_api")).filter(
    ({ start, end }) => end >= BigInt(timeline.start) && start <= BigInt(timeline.end),
  );
  expect(inWindow.length).toBeGreaterThan(1);
  const drawn = timeline.spans.filter(({ domain }) => domain === "hip_api");
  expect(drawn.map(({ lane, start }) => `${lane} ${start}`).sort()).toEqual(
    inWindow.map(({ thread, start }) => `thread ${thread} ${start}`).sort(),
  );
});

test("the timeline of a record that was never timed starts at 0, and reaches the others", async () => {
  const [{ start, spans }] = (await overviewOn({ fault: "zero-timestamps" })).timelines;
  expect(start).toBe("0");
  expect(spans.length).toBeGreaterThan(6);
});

test("the nearest records are those that a full sort gives", async () => {
  const tables = (
    await (await synthetic({ kernels: 700, formats: ["csv"], domains: ["kernel_dispatch"] })).read()
  ).tables("kernel_dispatch");
  const times = Array.from({ length: 700 }, (_, row) =>
    ["start", "end"].map((name) => tables[0].cell(name, row)),
  );
  const property = fc.property(fc.nat(699), fc.nat(1e6), (row, length) => {
    const [from, to] = [times[row][0], times[row][0] + length];
    const gaps = times.map(([start, end]) => Math.max(0, start - to, from - end)).sort((a, b) => a - b);
    expect(nearestRecords(tables, [{ from, to }], 25)[0].map(({ gap }) => gap)).toEqual(gaps.slice(0, 25));
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("its size does not grow with the run's, and it says what it thinned", async () => {
  const sizeOf = async (kernels) => JSON.stringify(await overviewOn({ ...everyEndChanged, kernels })).length;
  expect(await sizeOf(600)).toBeLessThan(1.1 * (await sizeOf(60)));
  const [crowded] = (await overviewOn({ ...everyEndChanged, hsaCallsPerKernel: 40 })).timelines;
  expect(crowded.thinned).toEqual(["hsa_api"]);
  expect(crowded.spans.filter(({ domain }) => domain === "hsa_api")).toHaveLength(24);
});

test("the runs of a large job have few timelines each, for the first findings of different rules", async () => {
  const run = await synthetic({ fault: "kernel-end-changed" });
  const { timelines } = await overviewOf(await run.read(), 1000);
  expect(timelines.map(({ finding }) => finding)).toEqual([0, 0]);
});

test.each([[["kernel_dispatch"]], [["counter_collection"]]])(
  "the kernels of %s are ranked, and the rest summed",
  async (domains) => {
    const run = await synthetic({ kernels: 30, domains, formats: ["json", "csv"] });
    const profile = await run.read();
    const [table] = profile.tables(...domains);
    table.attach(
      "name",
      table.column("dispatch_id").map((id) => `k${id % 15}`),
    );
    const { kernels, otherKernels } = await overviewOf(profile, 1, { rules: "time/ordered" });
    const totals = kernels.map(({ total }) => Number(total));
    expect(totals).toEqual(totals.toSorted((a, b) => b - a));
    expect(otherKernels).toMatchObject({ names: 3, calls: 6 });
    const whole = (await run.records(domains[0])).reduce((sum, { duration }) => sum + Number(duration), 0);
    expect(totals.reduce((a, b) => a + b, Number(otherKernels.total))).toBe(whole);
  },
);

const everyEndSwapped = {
  kernels: 45,
  formats: ["csv"],
  stats: false,
  edit({ dispatches, hipCalls }) {
    for (const record of [...dispatches, ...hipCalls.slice(0, 1)]) record.end = record.start - 1n;
  },
};

test("each violation of a kernel is counted, but none of a call and none that is accepted", async () => {
  const run = await synthetic({ ...everyEndSwapped, domains: ["kernel_dispatch", "hip_api"] });
  const accept = [{ rule: "time/ordered", message: "transpose", reason: "known" }];
  const { results, overview } = await run.check({
    overview: true,
    rules: "time/ordered",
    config: { accept },
  });
  expect(results).toMatchObject([{ violations: 31, accepted: 15 }]);
  expect(overview.violations).toEqual([
    { kernel: expect.stringContaining("reduce"), byRule: { "time/ordered": 15 } },
    { kernel: "scale", byRule: { "time/ordered": 15 } },
  ]);
});

test("a run of a large job counts only the kernels with most violations", async () => {
  const profile = await (await synthetic({ ...everyEndSwapped, domains: ["kernel_dispatch"] })).read();
  const [table] = profile.tables("kernel_dispatch");
  table.attach(
    "name",
    table.column("dispatch_id").map((id) => `k${Math.min(id, 40)}`),
  );
  const { violations } = await overviewOf(profile, 1000, { rules: "time/ordered" });
  expect(violations).toHaveLength(10);
  expect(violations[0]).toEqual({ kernel: "k40", byRule: { "time/ordered": 6 } });
});

test("a timeline tells the instances of a long template apart", async () => {
  const edit = ({ dispatches }) => {
    for (const [index, dispatch] of dispatches.entries())
      dispatch.symbol = { ...dispatch.symbol, formatted: `gemm<${"float, ".repeat(99)}Tile${index}>` };
  };
  const run = await synthetic({
    fault: "kernels-overlap",
    formats: ["csv"],
    domains: ["kernel_dispatch"],
    edit,
  });
  const [{ spans }] = (await run.check({ overview: true, rules: "kernel/overlap" })).overview.timelines;
  expect(spans.map(({ name }) => name.slice(-6)).sort()).toEqual(["Tile0>", "Tile1>"]);
});
