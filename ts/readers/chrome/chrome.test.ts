import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  DEVICE,
  micro,
  pytorchEvents,
  pytorchTrace,
  TRACE_START,
  traceText,
  V1_EVENTS,
  V1_SECTIONS,
  v1Event,
  v1Fragment,
  v1Trace,
} from "../../../fixtures/chrome.js";
import { check } from "../../engine/check.js";
import { inspect } from "../../engine/inspect.js";
import { corpusPath, corpusTest, scratchFolder } from "../../testing/environment.js";
import { readOne } from "../../testing/runs.js";

const KERNEL = 4;

const read = (text) => readOne("a.pt.trace.json", text);

async function complaints(path) {
  const report = await check(path);
  return report.runs.flatMap(({ results }) => results.filter(({ violations }) => violations > 0));
}

function edited(edit) {
  const events = pytorchEvents();
  edit(events);
  return pytorchTrace(events);
}

describe("a PyTorch trace", () => {
  test("fills the tables, with exact times and the grid in work-items", async () => {
    const { rows, profile } = await read(pytorchTrace());
    const start = BigInt(TRACE_START) + 9000n;
    expect(rows("kernel_dispatch")[0]).toMatchObject({
      name: "add<float>(float*)",
      start,
      end: start + 5568n,
      agent: 0n,
      agent_type: "GPU",
      stream: 7n,
      correlation_id: 10n,
      grid_x: 2048n,
      grid_y: 2n,
      workgroup_size: 256n,
    });
    expect(profile.tables("kernel_dispatch")[0].locate(1).pointer).toBe("/traceEvents/11");
    expect(rows("hip_api")[1]).toMatchObject({ operation: "hipMemcpyAsync", pid: 251n, thread: 251n });
    expect(rows("memory_copy")[0]).toMatchObject({ operation: "MEMORY_COPY_DEVICE_TO_HOST", bytes: 256n });
    expect(rows("marker_api").slice(0, 2)).toMatchObject([{ name: "ProfilerStep#0" }, { kind: "cpu_op" }]);
    expect(rows("agent")).toMatchObject([{ workgroup_max_size: 1024n, cu_count: 304n, lds_size_in_kb: 64n }]);
  });

  test("passes in a folder under any name, also gzipped, with CRLF, or as a bare list", async () => {
    const folder = scratchFolder({
      "decode.json.gz": gzipSync(pytorchTrace()),
      "windows.json": `\ufeff${pytorchTrace().replaceAll("\n", "\r\n")}`,
      "list.json": traceText(pytorchEvents()),
    });
    const { files } = await inspect(folder);
    expect(files.map(({ records }) => records.kernel_dispatch)).toEqual([3, 3, 3]);
    expect(await complaints(folder)).toEqual([]);
  });

  test("the grid of hipExtModuleLaunchKernel is in work-items already, wherever its call stands", async () => {
    const { rows } = await read(
      edited((events) => {
        events[2].name = "hipExtModuleLaunchKernel";
        events.reverse();
      }),
    );
    expect(rows("kernel_dispatch").map(({ grid_x }) => grid_x)).toEqual([2048n, 2048n, 8n]);
  });

  test("a device that is numbered otherwise than the list gets what the listed GPUs share", async () => {
    const deviceProperties = [DEVICE, { ...DEVICE, id: 1, numSms: 228 }];
    const { rows } = await read(pytorchTrace(pytorchEvents(1, 9), { deviceProperties }));
    expect(rows("agent")).toMatchObject([{ logical_node_id: 9n, workgroup_max_size: 1024n }]);
    expect(rows("agent")[0].cu_count).toBeUndefined();
  });

  test.each([
    ["1695835542514261", 1695835542514261000n],
    ["1695835542514261.127", 1695835542514261127n],
    ["13.700000000000001", 13700n],
    ["0.0019", 2n],
    ["1.5e3", 1500000n],
    ["-2.5", -2500n],
  ])("the time %s is %d ns", async (written, start) => {
    const { rows } = await read(edited((events) => Object.assign(events[KERNEL], { ts: `<${written}>` })));
    expect(rows("kernel_dispatch")[0]).toMatchObject({ start, end: start + 5568n });
  });

  test.each([
    ["time/ordered", "before it starts", (event) => Object.assign(event, { dur: "<-3.5>" })],
    ["kernel/launch-fits", "allows 1024", ({ args }) => Object.assign(args, { block: [2048, 1, 1] })],
    ["structure/record-fields", "dur is missing", (event) => Object.assign(event, { dur: null })],
    ["structure/record-fields", "ph is missing", (event) => Object.assign(event, { ph: undefined })],
    ["time/ordered", "never taken", (event) => Object.assign(event, { cat: "newer_kind", ts: 0 })],
  ])("%s finds that %s", async (rule, words, edit) => {
    const folder = scratchFolder({ "t.json": edited((events) => edit(events[KERNEL])) });
    const [{ message, locations }] = (await complaints(folder)).find(
      (result) => result.rule === rule,
    ).findings;
    expect([message, locations[0].pointer]).toEqual([expect.stringContaining(words), "/traceEvents/4"]);
  });

  test("a kernel of a graph has no grid", async () => {
    const folder = scratchFolder({ "t.json": edited((events) => delete events[KERNEL].args.grid) });
    const sized = { select: "kernel_dispatch", where: { grid: { matches: "x" } }, count: 2 };
    expect((await check(folder, { expect: { sized } })).ok).toBe(true);
  });

  test("cut anywhere, it is truncated", async () => {
    const text = pytorchTrace(pytorchEvents(1), {}, 0);
    for (let length = 1; length < text.length; length += 13) {
      const { problems } = await read(text.slice(0, length));
      expect(problems.damaged?.examples[0].message, `at ${length}`).toMatch(/^truncated/);
    }
  });

  test("events are read as JSON.parse reads them, whatever their order of keys and their spacing", async () => {
    const event = fc.record({
      name: fc.string({ unit: "grapheme", maxLength: 30 }).map((name) => `n${name}`),
      ns: fc.bigInt({ min: 1n, max: 2n ** 62n }),
      tid: fc.nat(),
      extra: fc.dictionary(fc.constantFrom("x", "Ev Idx", "ünknown key", "k".repeat(130)), fc.jsonValue()),
      shift: fc.nat(7),
      indent: fc.constantFrom(0, 1, 8),
    });
    const property = fc.asyncProperty(fc.array(event, { minLength: 1, maxLength: 40 }), async (events) => {
      const texts = events.map(({ name, ns, tid, extra, shift, indent }) => {
        const entries = Object.entries({
          ph: "X",
          cat: "cpu_op",
          name,
          tid,
          ts: micro(ns),
          dur: 1,
          args: extra,
        });
        return traceText(Object.fromEntries([...entries.slice(shift), ...entries.slice(0, shift)]), indent);
      });
      const { rows } = await read(`{"traceEvents": [${texts.join(",\n")}]}`);
      expect(rows("marker_api")).toMatchObject(
        events.map(({ name, ns, tid }) => ({ name, start: ns, end: ns + 1000n, thread: BigInt(tid) })),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test("events that cross the reader's window are read once", async () => {
    const { rows } = await read(pytorchTrace(pytorchEvents(1200)));
    const expected = Array.from({ length: 1200 }, (_, step) => BigInt(TRACE_START + step * 100_000 + 9000));
    expect(rows("kernel_dispatch").map(({ start }) => start)).toEqual(expected);
  });

  test("the ids of merged ranks are not joined", async () => {
    const other = pytorchEvents().map((event) => (event.pid === 251 ? { ...event, pid: 252 } : event));
    const { rows, unchecked } = await read(pytorchTrace([...pytorchEvents(), ...other]));
    expect([rows("hip_api")[0].correlation_id, unchecked]).toEqual([
      undefined,
      [expect.stringContaining("merged")],
    ]);
  });

  test.each([
    ["NVIDIA GPU", pytorchTrace([], { hip_runtime_version: undefined, cupti_version: 26 })],
    ["NVIDIA GPU", traceText(pytorchEvents()).replaceAll('"hip', '"cuda')],
    ["JAX", '{"displayTimeUnit":"ns","metadata":{"highres-ticks":true},"traceEvents":[{}]}'],
    ["neither PyTorch nor", '{"traceEvents":[{"ph":"X","name":"Frontend"}]}'],
  ])("a trace that is not ours is named: %s", async (words, text) => {
    const folder = scratchFolder({ "other.json": text });
    await expect(check(folder)).rejects.toThrow(words);
    const report = await check([folder, scratchFolder({ "own.json": pytorchTrace() })]);
    expect([report.ok, JSON.stringify(report)]).toEqual([true, expect.stringContaining(words)]);
  });
});

describe("the trace of rocprof v1", () => {
  const STATISTICS =
    '"Name","Calls","TotalDurationNs","AverageNs","Percentage"\n"CopyHostToDevice",1,27360,27360,100.0\n';

  test("has the exact times of its args", async () => {
    const { rows } = await readOne("results.json", v1Trace());
    expect(rows("kernel_dispatch")).toMatchObject([
      { name: "scale(float*)", start: 533384871060123n, agent: 0n },
    ]);
    expect(rows("hip_api").map(({ name, duration }) => [name, duration])).toEqual([
      ["hipMemcpy", 40205n],
      ["hipLaunchKernel", 2421n],
    ]);
  });

  test("a barrier is no kernel, and a kernel that two tracers saw is one", async () => {
    const seen = v1Event(6, "scale.kd", 60_000, 357_000, {
      KernelName: "scale.kd",
      "gpu-id": "0",
      grd: "64",
    });
    const barrier = v1Event(6, "<barrier packet>", 500_000, 10, { "dev-id": "0" });
    const names = async (events) =>
      (await readOne("results.json", v1Trace(events))).rows("kernel_dispatch").map(({ name }) => name);
    expect(await names([...V1_EVENTS, barrier])).toEqual(["scale(float*)"]);
    expect(await names([seen, ...V1_EVENTS])).toEqual(["scale.kd"]);
  });

  test("is of one run with its statistics, which are recomputed from it", async () => {
    const files = { "results.json": v1Trace(), "results.copy_stats.csv": STATISTICS };
    expect(await complaints(scratchFolder(files))).toEqual([]);
    files["results.json"] = v1Trace([...V1_EVENTS, v1Event(1, "CopyHostToDevice", 500_000, 27_000)]);
    expect(await complaints(scratchFolder(files))).toMatchObject([{ rule: "stats/match-records" }]);
  });

  test("holds the kernels of its CSV", async () => {
    const kernel = (at) => {
      const { args } = v1Event(6, "", at, 9000);
      return v1Event(6, "k.kd", at, 9000, {
        KernelName: "k.kd",
        "gpu-id": "0",
        DispatchNs: args.BeginNs,
        CompleteNs: args.EndNs,
      });
    };
    const kernels = [kernel(0), kernel(20_000)];
    const columns = [
      "KernelName",
      "gpu-id",
      "pid",
      "DispatchNs",
      "BeginNs",
      "EndNs",
      "CompleteNs",
      "DurationNs",
    ];
    const rows = kernels.map(({ args }, index) => [index, ...columns.map((name) => args[name])]);
    const csv = `${[["Index", ...columns], ...rows].join("\n")}\n`;
    const withTrace = (events) =>
      complaints(scratchFolder({ "results.csv": csv, "results.json": v1Trace(events) }));
    expect(await withTrace(kernels)).toEqual([]);
    expect(await withTrace(kernels.slice(0, 1))).toMatchObject([
      { rule: "legacy/trace-agrees", findings: [{ locations: [{ line: 3 }, {}] }] },
    ]);
  });

  test("the fragment that a run without a trace leaves is no fault, unless it is cut", async () => {
    const fragment = v1Fragment([...V1_SECTIONS, ...V1_EVENTS]);
    expect(await complaints(scratchFolder({ "results.json": fragment }))).toEqual([]);
    const cut = scratchFolder({ "results.json": fragment.slice(0, -9) });
    expect(await complaints(cut)).toMatchObject([{ rule: "structure/readable" }]);
  });
});

// The counts are those that Python's json module gives.
corpusTest("real traces are read whole", async () => {
  const records = async (path) => (await inspect(corpusPath(path))).files[0].records;
  expect(await records("pytorch/sglang-graph")).toEqual({
    kernel_dispatch: 555,
    hip_api: 29,
    memory_copy: 3,
    marker_api: 884,
  });
  expect(await records("pytorch/vllm-graph")).toEqual({
    kernel_dispatch: 413,
    hip_api: 381,
    memory_copy: 10,
    marker_api: 17681,
  });
  expect(await records(join("legacy/rocprof-v1-hsa-trace", "result.json.gz"))).toEqual({
    kernel_dispatch: 1,
    hsa_api: 9496,
    memory_copy: 3,
  });
});
