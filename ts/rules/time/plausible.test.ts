import fc from "fast-check";
import { expect, test } from "vitest";
import { runRule, withDefaultOptions } from "../../engine/run-rule.js";
import { syntheticProfile } from "../../engine/synthetic-profile.js";
import { CPU, GPU } from "../../testing/agents.js";
import { scratchFolder } from "../../testing/environment.js";
import { describeRule } from "../../vitest/describe-rule.js";
import { beforeWait } from "./before-wait.js";
import { callsNest } from "./calls-nest.js";
import { inSequence } from "./in-sequence.js";
import { takesTime } from "./takes-time.js";
import { usualDuration } from "./usual-duration.js";
import { withinRun } from "./within-run.js";

const LATE = 2n ** 60n;
const [MS, HOUR] = [1e6, 3600e9];

/** Records above 2^53, from `[start, end, other cells]`. Their ids count up. */
const spans = (...rows) =>
  rows.map(([start, end, cells], row) => ({
    start: LATE + BigInt(start),
    end: LATE + BigInt(end),
    thread: 1,
    correlation_id: row + 1,
    ...cells,
  }));
const kernels = (...rows) => ({
  kernel_dispatch: spans(...rows).map((cells, row) => ({ queue: 1, dispatch_id: row + 1, ...cells })),
});
const startingAt = (...milliseconds) => kernels(...milliseconds.map((time) => [time * MS, time * MS + 900]));

describeRule(takesTime, {
  valid: [
    { name: "one tick", records: kernels([0, 10]) },
    {
      name: "a slice that the overlap repair squeezed",
      formats: { perfetto: kernels([100, 250], [250, 250], [250, 400]) },
    },
  ],
  invalid: [
    {
      name: "kernels and copies",
      records: { ...kernels([0, 900], [950, 951]), memory_copy: spans([5, 5]) },
      findings: [{ message: "only 1 ns", at: { line: 2 } }, "ends when it starts"],
    },
    { name: "a counter record", records: { counter_collection: spans([5, 5]) }, findings: ["ends when"] },
  ],
  notApplicable: [
    { name: "marks", records: { marker_api: spans([5, 5]) }, reason: "has no" },
    {
      name: "whole microseconds",
      path: () => {
        const kernel = (ts, dur) => ({
          ph: "X",
          cat: "kernel",
          name: "k",
          pid: 0,
          tid: 1,
          ts,
          dur,
          args: {},
        });
        const trace = { schemaVersion: 1, roctracer_version: 4.1, traceEvents: [kernel(5, 2), kernel(8, 0)] };
        return scratchFolder({ "a.pt.trace.json": JSON.stringify(trace) });
      },
      reason: "rounded",
    },
  ],
});

describeRule(callsNest, {
  valid: [
    {
      name: "nested, touching and empty",
      records: { hip_api: spans([0, 5], [5, 9], [9, 9], [0, 9], [9, 20]) },
    },
    { name: "two threads", records: { hip_api: spans([0, 10], [5, 15, { thread: 2 }]) } },
    { name: "ranges", records: { hip_api: spans([0, 1]), marker_api: spans([0, 10], [5, 15]) } },
    { name: "rounded times", formats: { "legacy-csv": { hip_api: spans([0, 5000], [4000, 9000]) } } },
  ],
  invalid: [
    {
      name: "by 1 ns",
      records: { hsa_api: spans([0, 3], [4, 11], [10, 20]) },
      findings: [{ message: /id 2\): it ends 1 ns into .*id 3/, at: { line: 2 } }],
    },
    {
      name: "in a format with converted times",
      formats: { "legacy-csv": { hip_api: spans([0, 9000], [4000, 20_000]) } },
      status: "warned",
      findings: ["5 µs into"],
    },
  ],
});

test("calls cross exactly if some pair does, in any order of the file", async () => {
  const call = fc.tuple(fc.nat(40), fc.nat(12), fc.integer({ min: 1, max: 2 }));
  const orders = [() => 0, (a, b) => a[0] - b[0], (a, b) => a[1] - b[1]];
  const agrees = fc.asyncProperty(
    fc.array(call, { minLength: 1, maxLength: 7 }),
    fc.nat(2),
    async (drawn, order) => {
      const calls = drawn
        .map(([start, length, thread]) => [start, start + length, { thread }])
        .sort(orders[order]);
      const crosses = calls.some((a) =>
        calls.some((b) => a[2].thread === b[2].thread && a[0] < b[0] && b[0] < a[1] && a[1] < b[1]),
      );
      const profile = syntheticProfile({ json: { hip_api: spans(...calls) } });
      expect((await runRule(withDefaultOptions(callsNest), profile)).status).toBe(
        crosses ? "failed" : "passed",
      );
    },
  );
  await fc.assert(agrees, { seed: 1, numRuns: 1500 });
});

describeRule(withinRun, {
  valid: [
    { name: "five minutes of loading", records: startingAt(0, 300_000, 300_001) },
    { name: "a pause in a long run", records: startingAt(0, 500_000, 1_000_000, 5_000_000) },
    { name: "a last kernel of an hour", records: kernels([0, 9], [10, 19], [20, HOUR]) },
    { name: "a kernel of an hour, and more", records: kernels([0, 9], [10, HOUR], [HOUR + 5, HOUR + 9]) },
    { name: "a range around it all", records: { ...startingAt(1, 2), marker_api: spans([0, HOUR], [5, 5]) } },
  ],
  invalid: [
    {
      name: "a record on either side",
      records: startingAt(-3_600_000, 0, 1, 2, 7_200_002),
      findings: [
        { message: "3600 s before the rest", at: { line: 1 } },
        { message: "7200 s after the rest", at: { line: 5 } },
      ],
    },
    {
      name: "a step forward is one finding, at the step",
      records: startingAt(0, 1, 3_600_000, 3_600_001, 3_600_002),
      findings: [{ message: "1 more record on its side", at: { line: 2 } }],
    },
    {
      name: "a copy that is far from the kernels",
      records: { ...startingAt(0, 1), memory_copy: spans([HOUR, HOUR + 9]) },
      findings: ["memory copy"],
    },
    {
      name: "an end alone",
      records: kernels([0, HOUR], [10, 19], [20, 29]),
      findings: [{ message: "it ends 3600 s after", at: { line: 1 } }],
    },
  ],
  notApplicable: [
    {
      name: "several processes in one file",
      formats: { "legacy-csv": kernels([0, 9, { pid: 1 }], [HOUR, HOUR + 9, { pid: 2 }]) },
      reason: "no records",
    },
  ],
});

/** Launches of one kernel and grid, one after the other. */
function lasting(durations, cells = {}) {
  const after = (launches) => durations.slice(0, launches).reduce((sum, duration) => sum + duration, 0);
  return kernels(
    ...durations.map((_, row) => [after(row), after(row + 1), { name: "k", grid_size: 64, ...cells }]),
  );
}

describeRule(usualDuration, {
  valid: [
    { name: "a warm-up", records: lasting([MS, HOUR]) },
    { name: "seconds for the first touch of memory", records: lasting([5000 * MS, MS, MS]) },
    { name: "long launches that differ", records: lasting([HOUR, 9000 * MS, 9000 * MS]) },
    { name: "a wait for other ranks", records: lasting([HOUR, MS, MS], { name: "ncclDevKernel_Generic" }) },
    {
      name: "a larger grid",
      records: kernels(
        ...[
          [0, 9, 64],
          [10, 19, 64],
          [20, HOUR, 2 ** 30],
        ].map(([from, to, grid_size]) => [from, to, { name: "k", grid_size }]),
      ),
    },
  ],
  invalid: [
    {
      name: "a copy",
      records: {
        memory_copy: lasting([MS, HOUR, MS]).kernel_dispatch.map(({ start, end, name }) => ({
          start,
          end,
          name,
        })),
      },
      findings: [{ message: "3600 s", at: { line: 2 } }],
    },
    {
      name: "the last end",
      records: lasting([MS, MS, HOUR]),
      findings: [
        {
          message: "it takes 3600 s, and 2 others like it at most 1 ms",
          at: { line: 3 },
        },
      ],
    },
    {
      name: "the first start",
      records: lasting([HOUR, MS, MS]),
      findings: [{ message: "3600 s", at: { line: 1 } }],
    },
  ],
});

const withoutDispatchIds = (...ids) =>
  kernels(...ids.map((id, row) => [row * MS, row * MS + 9, { dispatch_id: undefined, correlation_id: id }]));

describeRule(inSequence, {
  valid: [
    { name: "24 µs backwards", records: kernels([24_000, 30_000], [0, 5000]) },
    { name: "two queues", records: kernels([9 * MS, 10 * MS], [0, 9, { queue: 2 }]) },
    {
      name: "a file in another order",
      records: { kernel_dispatch: startingAt(0, 1, 2).kernel_dispatch.reverse() },
    },
    { name: "a graph's kernels share an id", records: withoutDispatchIds(1, 1, 1, 2) },
    {
      name: "kernels with the ids of nested ranges",
      records: { ...withoutDispatchIds(1, 2, 1), marker_api: spans([0, 9 * MS], [MS, 2 * MS]) },
    },
    {
      name: "an outer call is written after its inner one",
      records: {
        hsa_api: spans([5 * MS, 6 * MS, { correlation_id: 2 }], [0, 9 * MS, { correlation_id: 1 }]),
      },
    },
    {
      name: "copies of threads that share a stream",
      records: {
        memory_copy: spans([9 * MS, 10 * MS], [0, 9]).map((copy) => ({
          ...copy,
          stream: 1,
          thread: undefined,
        })),
      },
    },
  ],
  invalid: [
    {
      name: "a step",
      records: startingAt(10, 11, 12, 5, 6, 7),
      findings: [{ message: /^dispatch 4: it starts 7 ms before .*clock steps back/, at: { line: 4 } }],
    },
    {
      name: "one late kernel",
      records: startingAt(0, 1, 50, 3, 4),
      findings: [/^dispatch 3: it starts 47 ms after/],
    },
    {
      name: "one early kernel",
      records: startingAt(10, 11, 1, 13),
      findings: [/^dispatch 3: .* on its queue$/],
    },
    { name: "a late first kernel", records: startingAt(50, 1, 2), findings: [/^dispatch 1: /] },
    { name: "an early last kernel", records: startingAt(10, 11, 1), findings: [/^dispatch 3: /] },
    {
      name: "one kernel of a graph, whose thread only its call names",
      records: {
        hip_api: spans([0, 1], [2, 3]),
        kernel_dispatch: startingAt(1, 50, 3, 4, 5).kernel_dispatch.map(({ start, end }, row) => ({
          ...{ start, end, queue: 1 },
          correlation_id: row < 3 ? 1 : 2,
        })),
      },
      findings: [{ message: "46 ms after", at: { line: 2 } }],
    },
    {
      name: "a call",
      records: { hip_api: spans([5 * MS, 6 * MS], [7 * MS, 8 * MS], [0, 9], [9 * MS, 10 * MS]) },
      findings: [{ message: "on its thread", at: { line: 3 } }],
    },
  ],
});

/** A launch, and then these calls. Its kernel runs until long after them all. */
function waited(names, { kernel = {}, others = [], gpus = 2, end = 50 * MS } = {}) {
  const calls = ["hipLaunchKernel", ...names].map((name) => (typeof name === "string" ? { name } : name));
  return {
    agent: [CPU, GPU, { ...GPU, node_id: 2, logical_node_id: 2 }].slice(0, 1 + gpus),
    hip_api: spans(...calls.map((cells, row) => [row * MS, row * MS + 900, cells])),
    ...kernels(
      [500, end, { agent: 1, stream: 1, ...kernel }],
      ...others.map((cells) => [0, 9, { correlation_id: 99, ...cells }]),
    ),
  };
}
const unknown = (name, ...run) => ({ name, records: waited(...run), reason: "known to wait" });

describeRule(beforeWait, {
  valid: [{ name: "clocks 209 µs apart", records: waited(["hipDeviceSynchronize"], { end: MS + 209_900 }) }],
  invalid: [
    {
      name: "the device",
      records: waited(["hipMalloc", "hipDeviceSynchronize", "hipDeviceSynchronize"]),
      findings: [{ message: "48 ms after the return of hipDeviceSynchronize", at: { line: 3 } }],
    },
    {
      name: "the only GPU",
      records: waited(["hipSetDevice", "hipDeviceSynchronize"], { gpus: 1 }),
      findings: ["48 ms"],
    },
    { name: "the only stream", records: waited(["hipStreamSynchronize"]), findings: ["49 ms"] },
    {
      name: "the stream that the call names",
      records: waited(
        [2, 1].map((stream) => ({ name: "hipStreamSynchronize", stream })),
        { others: [{ agent: 1, stream: 2 }] },
      ),
      findings: ["48 ms"],
    },
    {
      name: "a blocking copy to the host",
      records: {
        hip_api: spans([0, MS, { name: "hipMemcpy" }]),
        memory_copy: spans([9, 3 * MS, { name: "MEMORY_COPY_DEVICE_TO_HOST" }]),
      },
      findings: ["2 ms after the return of hipMemcpy"],
    },
  ],
  notApplicable: [
    unknown("another device may be meant", ["hipSetDevice", "hipDeviceSynchronize"]),
    unknown("changes of device were not traced", ["hipDeviceSynchronize"], {
      others: [{ agent: 2, stream: 2 }],
    }),
    unknown("another stream may be meant", ["hipStreamSynchronize"], { others: [{ agent: 1, stream: 2 }] }),
    unknown("an idle stream may be meant", ["hipStreamCreate", "hipStreamSynchronize"], {
      kernel: { stream: 0 },
    }),
    unknown("another thread waits", [{ name: "hipDeviceSynchronize", thread: 2 }]),
    unknown("an event may be an older one", ["hipEventSynchronize"]),
  ],
});
