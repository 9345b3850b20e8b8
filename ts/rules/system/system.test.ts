import { join } from "node:path";
import { expect, test } from "vitest";
import { generateRun } from "../../../fixtures/index.js";
import {
  around,
  CALL_PATHS,
  type CallPath,
  EVENTS,
  slice,
  systemFiles,
  systemTrace,
  timemoryJson,
} from "../../../fixtures/system/index.js";
import { check } from "../../index.js";
import { scratchFolder } from "../../testing/environment.js";
import { failures } from "../../testing/runs.js";
import { describeRule } from "../../vitest/describe-rule.js";
import { causal } from "../validate/causal.js";
import { perfetto } from "../validate/perfetto.js";
import { timemory } from "../validate/timemory.js";
import { childrenFit } from "./children-fit.js";
import { graphSize } from "./graph-size.js";
import { nesting } from "./nesting.js";

const file = (name: string, content: string | Buffer) => () => join(scratchFolder({ [name]: content }), name);
const trace = (...given: Parameters<typeof systemTrace>) =>
  file("perfetto-trace.proto", systemTrace(...given));
const profile = (...given: Parameters<typeof timemoryJson>) =>
  file("wall_clock.json", timemoryJson(...given));
const stream = { track: "HIP Activity Stream 0" };

describeRule(nesting, {
  valid: [
    { name: "live calls, kernels and samples", path: trace(EVENTS) },
    {
      name: "two threads whose packets interleave on one track",
      path: trace(
        slice("a", 1, 2, stream)
          .toSpliced(1, 0, slice("b", 3, 4, { ...stream, thread: 1 })[0]!)
          .concat(slice("b", 3, 4, { ...stream, thread: 1 })[1]!),
      ),
    },
  ],
  invalid: [
    {
      name: "kernels that overlap",
      path: trace([...slice("a", 1, 5, stream), ...slice("b", 3, 9, stream)]),
      findings: [/^a: it does not nest .*Stream 0": it ends at \d+006, but Perfetto shows \d+010$/, /^b: /],
    },
    {
      name: "a call that ends before it starts",
      path: trace(around("main", 0, 9, slice("a", 5, 3))),
      findings: [/^main: /, /^a: its end was written before its start/],
    },
  ],
  notApplicable: [{ name: "lost data", path: trace(EVENTS, { discardedChunks: 1 }), reason: "lost data" }],
});

test.each([
  ["a slice that never ends", systemTrace(EVENTS.toSpliced(9, 1)), 'the slice "main" begins and never ends'],
  ["lost data", systemTrace(EVENTS.slice(1), { discardedChunks: 2 }), "ROCPROFSYS_PERFETTO_BUFFER_SIZE_KB"],
])("%s is one error", async (_, bytes, message) => {
  expect(await failures(file("perfetto-trace.proto", bytes)())).toMatchObject([
    {
      violations: 1,
      findings: [{ message: expect.stringContaining(message), locations: [{ offset: expect.any(Number) }] }],
    },
  ]);
});

test("a region that was entered before tracing started is a warning, and the rest is judged", async () => {
  const { runs, ok } = await check(trace(EVENTS.slice(1))());
  const { results } = runs[0]!;
  expect(ok).toBe(true);
  expect(results.flatMap(({ findings }) => findings)).toMatchObject([
    { severity: "warning", message: expect.stringContaining("a slice ends that never began") },
  ]);
  expect(results.find(({ rule }) => rule === nesting.id)?.status).toBe("passed");
});

test("a zero byte between packets is a warning with its offset", async () => {
  const first = systemTrace(EVENTS);
  const bytes = Buffer.concat([first, Buffer.alloc(1), systemTrace(EVENTS, { pid: 7 })]);
  const { runs, ok } = await check(file("merged.proto", bytes)());
  expect(ok).toBe(true);
  expect(runs[0]!.results.flatMap(({ findings }) => findings)).toMatchObject([
    { severity: "warning", locations: [{ offset: first.length }] },
  ]);
});

const call = (name: string, nanoseconds: number, rest: Partial<CallPath> = {}) => ({
  name,
  calls: 1,
  nanoseconds,
  ...rest,
});
const main = (...children: CallPath[]) => [call("main", 100, { children })];
const overfull = main(call("a", 60), call("b", 41));

describeRule(childrenFit, {
  valid: [
    {
      name: "children that fill their parent",
      path: profile(main(call("a", 60, { children: [call("c", 60)] }), call("b", 40))),
    },
    {
      name: "workers",
      path: profile(main(call("work", 90, { thread: 1 }), call("work", 90, { thread: 2 }))),
    },
    {
      name: "time on the GPU",
      path: profile(main(call("axpy() [clone .kd]", 900), call("MEMORY_COPY_HOST_TO_DEVICE", 900))),
    },
    {
      name: "a parent that never returned",
      path: profile([call("main", 0, { calls: 0, children: [call("a", 5)] })]),
    },
  ],
  invalid: [
    {
      name: "both layouts, once",
      status: "warned",
      path: profile(overfull),
      findings: [
        {
          message: "main: it took 100 ns, but its 2 children took 101 ns",
          at: { pointer: "/timemory/wall_clock/ranks/0/graph/0" },
        },
      ],
    },
    {
      name: "a negative time",
      path: profile(main(call("a", -5))),
      findings: ["a: it took -5 ns"],
    },
    {
      name: "a worker in the tree",
      status: "warned",
      path: profile(main(call("work", 5, { thread: 1, children: [call("a", 6)] }))),
      findings: [
        {
          message: "work: it took 5 ns",
          at: { pointer: "/timemory/wall_clock/graph/0/0/children/0/children/0" },
        },
      ],
    },
  ],
  notApplicable: [
    { name: "a peak", path: profile(overfull, ["flat"], "peak_rss"), reason: "no wall-clock profile" },
  ],
});

describeRule(graphSize, {
  valid: [{ name: "a whole graph", path: profile(CALL_PATHS) }],
  invalid: [
    {
      name: "a lost row",
      path: file("wall_clock.json", timemoryJson(CALL_PATHS).replace('"graph_size": 2', '"graph_size": 3')),
      findings: [
        {
          message: "graph_size is 3, but the graph has 2",
          at: { pointer: "/timemory/wall_clock/ranks/0/graph_size" },
        },
      ],
    },
  ],
  notApplicable: [{ name: "a tree", path: profile(CALL_PATHS, ["tree"]), reason: "tree layout" }],
});

const rows = (calls: number) => ({ labels: ["main", "solve"], counts: [1, calls], depths: [0, 1] });
const named = (name: string) => file(name, systemFiles()[name]!);
const gives = (expected: number) => ({
  validate: [{ experiment: "cpp:10", progressPoint: "step", virtualSpeedup: 20, expected, tolerance: 1 }],
});

describeRule(perfetto!, {
  valid: [{ name: "the rows", path: trace(EVENTS), options: { categories: ["host"], ...rows(2) } }],
  invalid: [
    {
      name: "another count",
      path: trace(EVENTS),
      options: { categories: ["host"], ...rows(3) },
      findings: ["Mismatched count: 2 vs. 3"],
    },
  ],
});

describeRule(timemory!, {
  valid: [
    { name: "the rows", path: named("wall_clock-4100.json"), options: { metric: "wall_clock", ...rows(2) } },
  ],
  invalid: [
    {
      name: "another count",
      path: profile(CALL_PATHS),
      options: { metric: "wall_clock", ...rows(3) },
      findings: ["Mismatched count for |_solve: 2 vs. 3"],
    },
    {
      name: "another metric",
      path: profile(CALL_PATHS),
      options: { metric: "cpu_clock", ...rows(2) },
      findings: ['there is no metric "cpu_clock"; the run has "wall_clock"'],
    },
  ],
});

describeRule(causal!, {
  valid: [{ name: "the speedup", path: named("experiments.json"), options: gives(10) }],
  invalid: [
    {
      name: "another",
      path: named("experiments.coz"),
      options: gives(15),
      findings: [{ message: "10.000 != 15.0 +/- 1.0", at: { line: 10 } }],
    },
  ],
});

test("a config names rule files relative to itself", async () => {
  const { folder } = generateRun(scratchFolder(), { formats: ["rocpd"], kernels: 3 });
  const tables = (min_rows: number) =>
    JSON.stringify({
      required_tables: [{ name_prefix: "rocpd_kernel_dispatch_", required_columns: ["start"], min_rows }],
    });
  const statusWith = async (minRows: number) => {
    const text = "rules: { validate/rocpd: { options: { validationRules: [rules.json] } } }";
    const config = join(scratchFolder({ "c.yaml": text, "rules.json": tables(minRows) }), "c.yaml");
    return (await check(folder, { config, rules: "validate/rocpd" })).runs[0]!.results;
  };
  expect(await statusWith(3)).toMatchObject([{ status: "passed" }]);
  expect(await statusWith(4)).toMatchObject([
    { status: "failed", findings: [{ message: expect.stringContaining("has 3 rows") }] },
  ]);
});

test("options that expect nothing are a mistake in the config", async () => {
  const config = join(
    scratchFolder({ "c.yaml": "rules: { validate/perfetto: { options: { categories: [host] } } }" }),
    "c.yaml",
  );
  await expect(check(trace(EVENTS)(), { config })).rejects.toThrow(/line 1.*it expects nothing/);
});
