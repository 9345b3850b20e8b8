import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { workloadOf } from "../../../fixtures/index.js";
import { complaints, findingsOf } from "../../../fixtures/verdict.js";
import { jsonText } from "../../../fixtures/writers/json-tables.js";
import { sdkToolObject, writeSdkToolTrace } from "../../../fixtures/writers/sdk-tool.js";
import { check, inspect } from "../../index.js";
import { scratchFolder } from "../../testing/environment.js";
import { describeRule } from "../../vitest/describe-rule.js";
import { externalIsThread } from "./external-is-thread.js";
import { phases } from "./phases.js";
import { retired } from "./retired.js";
import { tablesAgree } from "./tables-agree.js";

/** A folder with a synthetic file of the test tool, which `change` may edit first. */
function written(change = (_callbacks, _buffers) => {}, options = {}): string {
  const tool = sdkToolObject(workloadOf(options));
  change(tool.callback_records, tool.buffer_records);
  return scratchFolder({ "tracing-test.json": jsonText({ "rocprofiler-sdk-json-tool": tool }) });
}

const healthy = { name: "a healthy file", path: () => written() };
const faulty = (name: string, change, ...findings) => ({ name, path: () => written(change), findings });
const at = (message: string, pointer: string) => ({
  message,
  at: { pointer: `/rocprofiler-sdk-json-tool/${pointer}` },
});

describe("the file of the SDK's test tool", () => {
  test("passes with its trace beside it, and has its records", async () => {
    const folder = written(undefined, { longUptime: true });
    writeSdkToolTrace(join(folder, "tracing-test.pftrace"), workloadOf({ longUptime: true }));
    const report = await check(folder);
    expect(complaints(report, "error", "warning")).toEqual([]);
    expect(report.runs).toHaveLength(1);
    expect(complaints(await check(join(folder, "tracing-test.pftrace")), "error", "warning")).toEqual([]);
    expect((await inspect(folder)).files[0]).toMatchObject({
      format: "sdk-json",
      records: { kernel_dispatch: 6, counter_collection: 6, memory_copy: 4 },
      notChecked: [],
    });
  });

  test("passes with counters alone, when it has no symbols", async () => {
    const report = await check(written(undefined, { domains: ["counter_collection"] }));
    expect(complaints(report, "error", "warning")).toEqual([]);
  });

  test("gets the rules of rocprofv3's records", async () => {
    const report = await check(
      written((_, { kernel_dispatch }) => Object.assign(kernel_dispatch[1].dispatch_info, { kernel_id: 99 })),
    );
    expect(findingsOf(report, "error").map(({ rule }) => rule)).toContain("kernel/symbol-resolves");
  });

  test("lists arrays that it does not check, and misses one that it must have", async () => {
    const folder = written((_, buffers) => Object.assign(buffers, { ompt_traces: [{}], names: undefined }));
    expect((await inspect(folder)).files[0].notChecked).toEqual(["buffer_records.ompt_traces"]);
    expect(complaints(await check(folder), "error")).toEqual([
      expect.stringContaining("structure/sections: buffer_records.names is missing"),
    ]);
  });
});

describeRule(phases, {
  valid: [
    healthy,
    {
      name: "symbols that stay loaded",
      path: () => written(({ kernel_symbols }) => kernel_symbols.splice(-2)),
    },
  ],
  invalid: [
    faulty(
      "no entry",
      (c) => c.hip_api_traces.splice(2, 1),
      at("exits without having entered", "callback_records/hip_api_traces/2"),
    ),
    faulty(
      "no exit",
      (c) => c.hsa_api_traces.splice(1, 1),
      at("has a record, but never exits", "callback_records/hsa_api_traces/0"),
    ),
    faulty(
      "an exit before its entry",
      (c) => (c.hip_api_traces[1].timestamp = c.hip_api_traces[0].timestamp - 5n),
      "exits 5 ns before it enters",
    ),
    faulty("two entries", (c) => c.hip_api_traces.unshift(c.hip_api_traces[0]), "enters a second time"),
    faulty(
      "no completion",
      (c) => c.kernel_dispatch.splice(5, 1),
      at("no callback on completion", "buffer_records/kernel_dispatch/1"),
    ),
    faulty("two completions", (c) => c.kernel_dispatch.push(c.kernel_dispatch[2]), "completes a second time"),
    faulty(
      "a copy that enters with times",
      (c) => (c.memory_copies[0].payload.end_timestamp = 9),
      "already when it enters",
    ),
    faulty(
      "a symbol that changes its name",
      (c) => (c.kernel_symbols.at(-1).payload.kernel_name = "other.kd"),
      'is unloaded as "other.kd"',
    ),
    {
      ...faulty(
        "a call in which the tool ended",
        (c, b) => [c.hip_api_traces.pop(), b.hip_api_traces.pop()],
        "enters and never exits",
      ),
      status: "warned",
    },
  ],
  notApplicable: [{ name: "rocprofv3's JSON", records: {}, reason: "no file in the SDK test tool's JSON" }],
});

describeRule(externalIsThread, {
  valid: [
    healthy,
    {
      name: "a kernel with another caller's id",
      path: () => written((_, b) => (b.kernel_dispatch[0].correlation_id.external = 4101)),
    },
  ],
  invalid: [
    faulty(
      "a call",
      (c) => (c.hip_api_traces[0].correlation_id.external = 4101),
      at("is 4101, not its thread id, 4100", "callback_records/hip_api_traces/0"),
    ),
    faulty(
      "a copy",
      (_, b) => (b.memory_copies[1].correlation_id.external = 7),
      at("7, is the id of no thread", "buffer_records/memory_copies/1"),
    ),
    {
      ...faulty(
        "the same where HSA calls were not traced",
        (c, b) => {
          c.hsa_api_traces = b.hsa_api_traces = [];
          b.memory_copies[1].correlation_id.external = 7;
        },
        "7, is the id of no thread",
      ),
      status: "warned",
    },
  ],
});

const retiring = (id: (buffers) => number, time: (buffers) => bigint) => (_, buffers) => {
  buffers.retired_correlation_ids.find((r) => r.internal_correlation_id === id(buffers)).timestamp =
    time(buffers);
};
const kernelOutlives = (by: bigint) =>
  retiring(
    (b) => b.kernel_dispatch[0].correlation_id.internal,
    (b) => b.kernel_dispatch[0].end_timestamp - by,
  );

describeRule(retired, {
  valid: [
    healthy,
    { name: "a kernel that ends within the tolerance", path: () => written(kernelOutlives(10_000n)) },
  ],
  invalid: [
    faulty(
      "a kernel that ends later",
      kernelOutlives(10_001n),
      at("ends 10001 ns after", "buffer_records/kernel_dispatch/0"),
    ),
    {
      ...faulty("the same with no tolerance", kernelOutlives(1n), "ends 1 ns after"),
      options: { toleranceNs: 0 },
    },
    faulty(
      "a call that ends later",
      retiring(
        (b) => b.hip_api_traces[0].correlation_id.internal,
        (b) => b.hip_api_traces[0].end_timestamp - 1n,
      ),
      "ends 1 ns after",
    ),
    faulty(
      "an id retired twice",
      (_, b) => b.retired_correlation_ids.unshift(b.retired_correlation_ids[0]),
      at("retired already", "buffer_records/retired_correlation_ids/1"),
    ),
    {
      ...faulty(
        "a call's id never retired, as when its work outlasts the tool",
        (_, b) => b.retired_correlation_ids.shift(),
        at("never retired", "buffer_records/hsa_api_traces/0"),
      ),
      status: "warned",
    },
    faulty(
      "an id never retired, though its kernel ended",
      (_, b) => {
        const id = b.kernel_dispatch[0].correlation_id.internal;
        b.retired_correlation_ids = b.retired_correlation_ids.filter(
          (each) => each.internal_correlation_id !== id,
        );
      },
      "never retired",
      at("never retired", "buffer_records/kernel_dispatch/0"),
    ),
  ],
});

describeRule(tablesAgree, {
  valid: [
    healthy,
    {
      name: "a kind that only one table has",
      path: () => written((c) => c.names.push({ kind: "CODE_OBJECT", operations: ["LOAD"] })),
    },
  ],
  invalid: [
    faulty(
      "an operation that one table lacks",
      (c) => c.names.find(({ kind }) => kind === "SCRATCH_MEMORY").operations.pop(),
      /operation 3 of SCRATCH_MEMORY is "SCRATCH_MEMORY_ASYNC_RECLAIM" for buffer records/,
    ),
  ],
});
