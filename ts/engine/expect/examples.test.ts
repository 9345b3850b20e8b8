import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../testing/environment.js";
import { examplesOf } from "../../testing/manual.js";
import { parseYaml } from "../config/parse-yaml.js";
import { checkSynthetic, resultsOf } from "../jobs.testing.js";

const blocks = examplesOf("docs/expectations.md", "yaml");
const examples = blocks.flatMap((text) =>
  Object.keys(parseYaml(text, "manual").value.expect).map((name) => [name, text]),
);

const gpu = (id, more = {}) => ({
  logical_node_id: id,
  node_id: id + 4,
  agent_type: "GPU",
  name: "gfx942",
  ...more,
});
const kernels = (...rows) => ({ kernel_dispatch: rows });
const named = (...names) => names.map((name, start) => ({ name, start }));
const times = (count, row) => Array(count).fill(row);
const counted = (rows, more = {}) => ({
  counter_collection: rows.map((_, index) => ({ dispatch_id: index + 1, name: "add", agent: 1, ...more })),
  counter_value: rows.flatMap((row, parent) =>
    Object.entries(row).map(([counter, value]) => ({ parent, counter, value })),
  ),
});
const [TO_DEVICE, TO_HOST] = ["MEMORY_COPY_HOST_TO_DEVICE", "MEMORY_COPY_DEVICE_TO_HOST"];
const [ALLOCATE, FREE] = ["MEMORY_ALLOCATION_ALLOCATE", "MEMORY_ALLOCATION_FREE"];
const [WAVES, CLOCKS] = [{ SQ_WAVES: 1 }, { GRBM_GUI_ACTIVE: 1, GRBM_COUNT: 1 }];
const job = (runs) => ({
  runs: Object.fromEntries(Object.entries(runs).map(([name, json]) => [name, { json }])),
});

/** For each example: synthetic records, which are faulty if `bad`, and the one finding that they then give. */
const CASES = {
  transposes: [
    (bad) =>
      kernels(...times(10, { name: "transpose(int*)", thread: 1, stream: 1 }), {
        name: bad ? "transpose" : "add",
        thread: 1,
        stream: 2,
      }),
    'thread 1: found 11 kernel_dispatch records where name is a match of "transpose", expected 10',
  ],
  "counters-exist": [
    (bad) => (bad ? kernels({ name: "a" }) : counted([WAVES])),
    "found no counter_collection records",
  ],
  "no-scratch": [
    (bad) => ({ scratch_memory: bad ? [{ queue: 1 }] : [] }),
    "found 1 scratch_memory record, expected 0",
  ],
  "allocation-operations": [
    (bad) => ({
      operation: [
        ...times(bad ? 4 : 5, { tracing: "buffer", kind: "MEMORY_ALLOCATION" }),
        { tracing: "callback", kind: "MEMORY_ALLOCATION" },
      ],
    }),
    "found 4 operation records",
  ],
  "absolute-agent-index": [
    (bad) => ({
      runs: {
        a: {
          json: { agent: [gpu(1)], ...kernels({ agent_label: "node 5" }) },
          csv: kernels({ agent_label: bad ? "Agent 1" : "Agent 5" }),
        },
      },
    }),
    "agent_number is 1 and agent.node_id is 5",
  ],
  "take-time": [
    (bad) => ({ ...kernels({ start: 1, end: 2 }), memory_copy: [{ start: 5, end: bad ? 5 : 6 }] }),
    "memory copy: start is 5 and end is 5",
  ],
  "a-second-of-kernels": [
    (bad) => kernels({ start: 0, end: 6e8 }, { start: 0, end: 6e8 + Number(bad) }),
    "sum(duration) is 1200000001",
  ],
  "inside-collection-periods": [
    (bad) => ({
      collection_period: [{ start: 1e6, end: 2e6 }, { start: 5e6, end: 6e6 }, { start: 9e6 }],
      hip_api: [0.9e6, 2.2e6 + Number(bad), 4.8e6, 5.5e6, 20e6].map((start) => ({ start })),
    }),
    "start is 2200001",
  ],
  "dense-correlation-ids": [
    (bad) => ({
      hip_api: [{ correlation_id: 1 }, { correlation_id: bad ? 4 : 3 }],
      hsa_api: [{ correlation_id: 2 }],
    }),
    "max(correlation_id) is 4 and distinct(correlation_id) is 3",
  ],
  "copies-are-asynchronous": [
    (bad) => ({
      hip_api: [{ correlation_id: 1, ancestor_id: 0, name: bad ? "hipMemcpy" : "hipMemcpyAsync" }],
      hsa_api: [{ correlation_id: 2, ancestor_id: 1, name: "hsa_copy" }],
      memory_copy: [{ correlation_id: 2 }],
    }),
    'call_path is "hipMemcpy > hsa_copy"',
  ],
  "runtime-calls-only": [
    (bad) => ({ hip_api: [{ kind: bad ? "HIP_COMPILER_API" : "HIP_RUNTIME_API_EXT" }] }),
    'kind is "HIP_COMPILER_API"',
  ],
  "call-counts": [
    (bad) => ({
      hip_api: named("hipMalloc", "hipMalloc", "hipLaunchKernel", bad ? "hipDeviceReset" : "hipFree"),
    }),
    'name "hipDeviceReset": found 1 hip_api record, expected 0',
  ],
  "call-order": [
    (bad) => ({
      hip_api: [
        { name: "hipFree", start: bad ? 2 : 4 },
        { name: "hipMalloc", start: 1 },
        { name: "hipMemcpyAsync", start: 3 },
      ],
    }),
    'name is "hipFree" at place 2 of the sequence',
  ],
  "decoder-argument": [
    (bad) => ({
      api_argument: [
        { name: "rocDecCreateDecoder", argument: "decoder_create_info", text: bad ? "0x1" : "{width=4}" },
      ],
    }),
    'text is "0x1", expected a match of "width"',
  ],
  "markers-per-thread": [
    (bad) => ({
      marker_api: [1, 1, 2, 2].map((thread, at) => ({
        thread,
        name: bad && at === 3 ? "main" : `iteration ${at}`,
      })),
    }),
    "thread 2: found 1 marker_api record",
  ],
  "dense-dispatch-ids": [
    (bad) => kernels({ dispatch_id: bad ? 3 : 2 }, { dispatch_id: 1 }),
    "max(dispatch_id) is 3",
  ],
  "kernel-names": [
    (bad) => kernels(...named("add(int*)", "__amd_rocclr_copy", bad ? "add" : "scale")),
    'no record whose name is a match of "^scale"',
  ],
  "balanced-kernels": [
    (bad) => kernels(...named("a", "b", "c", ...(bad ? ["a"] : []))),
    'name "a": count() is 2, but 1 for name "b"',
  ],
  "steady-after-warm-up": [
    (bad) => ({
      marker_api: [{ name: "warm-up", start: 1, end: 99 }],
      ...kernels(
        ...[
          [2, 90],
          [100, 110],
          [110, 120],
          [120, bad ? 190 : 131],
        ].map(([start, end]) => ({ name: "k", start, end })),
      ),
    }),
    "but 2 * median(duration) is 20",
  ],
  geometry: [
    (bad) =>
      kernels({
        name: "scale",
        workgroup_x: 4,
        workgroup_y: bad ? 2 : 4,
        workgroup_z: 1,
        grid_x: 1024,
        grid_y: 1024,
        grid_z: 1,
      }),
    'workgroup is "4x2x1"',
  ],
  "default-stream": [(bad) => kernels({ stream: 0 }, { stream: Number(bad) }), "stream is 1, expected 0"],
  "own-streams": [
    (bad) => kernels({ stream: 2 }, { stream: Number(!bad) }),
    "stream is 0, expected stream > 0",
  ],
  "two-streams": [
    (bad) => kernels({ stream: 2 }, { stream: 1 }, { stream: bad ? 3 : 1 }),
    "stream is 3, which is not in the expected set",
  ],
  renamed: [
    (bad) => ({
      kernel_symbol: [{ kernel_id: 1, name: "add" }],
      ...kernels({ kernel_id: 1, name: bad ? "add" : "run/1" }),
    }),
    'name is "add"',
  ],
  "copy-counts": [
    (bad) => ({
      memory_copy: [
        ...times(bad ? 3 : 4, { operation: TO_DEVICE, thread: 7 }),
        { operation: TO_HOST, thread: 7 },
      ],
    }),
    `operation "${TO_DEVICE}", thread 7: found 3 memory_copy records, expected a multiple of 2`,
  ],
  "a-copy-for-each-call": [
    (bad) => ({
      memory_copy: named(TO_HOST),
      hsa_api: named("hsa_amd_memory_async_copy", bad ? "hsa_amd_memory_async_copy_rect" : "hsa_init"),
    }),
    'count(name ~ "memory_async_copy") is 2',
  ],
  "no-leaks": [
    (bad) => ({
      memory_allocation: [
        { address: "0x00f0", operation: ALLOCATE },
        { address: "0xf0", operation: bad ? ALLOCATE : FREE },
      ],
    }),
    'address 0xf0: count(operation ~ "ALLOCATE$") is 2',
  ],
  "allocation-sizes": [
    (bad) => ({
      memory_allocation: [{ bytes: 1024, agent: 1 }, { bytes: 1024, agent: bad ? 1 : 2 }, { bytes: 0 }],
    }),
    "bytes 1024: distinct(agent) is 1",
  ],
  "scratch-alternates": [
    (bad) => ({
      scratch_memory: ["ALLOC", "ALLOC", "FREE", "ALLOC"].map((what, start) => ({
        start,
        thread: start === 1 && !bad ? 2 : 1,
        flags: 0,
        operation: `SCRATCH_MEMORY_${what}`,
      })),
    }),
    'at place 2 of the sequence, expected "SCRATCH_MEMORY_FREE"',
  ],
  "scratch-on-every-gpu": [
    (bad) => ({
      agent: [gpu(0, { agent_type: "CPU" }), gpu(1), gpu(2)],
      scratch_memory: [1, bad ? 1 : 2].map((id) => ({ agent_label: `${id}`, bytes: 64 })),
    }),
    'agent 2: count(domain == "scratch_memory") is 0',
  ],
  "filtered-dispatches": [
    (bad) => ({
      ...counted(times(bad ? 3 : 2, WAVES)),
      ...kernels(...[4, 3, 2, 1].map((id) => ({ dispatch_id: id, name: id === 4 ? "slow_add" : "add" }))),
    }),
    'dispatch 3, add: counters is "SQ_WAVES", name is "add" and iteration is 3',
  ],
  "counter-names": [
    (bad) => counted([WAVES, bad ? WAVES : { GRBM_COUNT: 1 }]),
    'no record whose counter is "GRBM_COUNT"',
  ],
  "waves-were-counted": [
    (bad) => ({ agent: [gpu(1)], ...counted([{ SQ_WAVES: Number(!bad), TCC_HIT: 0 }]) }),
    "SQ_WAVES of dispatch 1, add: value is 0",
  ],
  multiplexed: [
    (bad) => counted([WAVES, WAVES, CLOCKS, CLOCKS, bad ? CLOCKS : WAVES]),
    'at place 5 of the sequence, expected "SQ_WAVES"',
  ],
  "converted-table": [
    (bad) => counted([{ SQ_WAVES: 16 }, { SQ_WAVES: bad ? 33 : 32.5 }]),
    "dispatch 2, add: value is 33",
  ],
  clocks: [
    (bad) => counted([CLOCKS, { GRBM_COUNT: 5, GRBM_GUI_ACTIVE: bad ? 6 : 5 }]),
    "dispatch 2, add: GRBM_COUNT is 5 and GRBM_GUI_ACTIVE is 6",
  ],
  "wave-count": [
    (bad) => ({
      agent: [gpu(1, { wave_front_size: bad ? 32 : 64 })],
      ...counted([{ SQ_WAVES: 2 }], { grid_size: 100 }),
    }),
    "agent.wave_front_size is 32",
  ],
  "a-dispatch-for-each-thread": [
    (bad) => kernels({ thread: 1 }, { thread: bad ? 1 : 2 }),
    "distinct(thread) is 1",
  ],
  "all-lanes-active": [
    (bad) => ({
      pc_sample_host_trap: [2n ** 64n - 1n, ...times(bad ? 11 : 10, 2n ** 64n - 2n)].map((exec_mask) => ({
        exec_mask,
        instruction: "v_rcp_f32",
      })),
    }),
    ") is 11",
  ],
  "source-lines": [
    (bad) => ({
      pc_sample_host_trap: [
        { comment: `/src/kernel.cpp:${bad ? 31 : 30}` },
        { comment: "/src/hip.h:99" },
        { comment: "" },
      ],
    }),
    "source_line is 31",
  ],
  "sample-ids": [
    (bad) => ({ pc_sample_stochastic: [{ dispatch_id: 2, correlation_id: bad ? 3 : 2 }] }),
    "correlation_id is 3",
  ],
  "every-chiplet-sampled": [
    (bad) => ({
      agent: [gpu(1, { num_xcc: 2 })],
      pc_sample_stochastic: [1, 2].map((id) => ({ agent: 1, dispatch_id: id, chiplet: bad ? 0 : id - 1 })),
    }),
    "agent 1: distinct(chiplet) is 1 and max(agent.num_xcc) is 2",
  ],
  "kernel-statistics": [
    (bad) => ({
      statistic: [
        { domain: "hip_api", calls: 1 },
        ...times(2, { domain: "kernel_dispatch", calls: bad ? 16 : 15 }),
      ],
    }),
    "sum(calls) is 32",
  ],
  "command-line": [
    (bad) => ({ process: [{ command: `./transpose 2 ${bad ? 5000 : 500}` }] }),
    'command is "./transpose 2 5000"',
  ],
  settings: [
    (bad) => ({ setting: [{ name: "kernel_rename", text: String(!bad) }] }),
    'text is "false", expected "true"',
  ],
  "output-files": [
    (bad) => ({ runs: { a: { json: {}, [bad ? "perfetto" : "csv"]: {} } } }),
    'format "perfetto": found 1 file, expected 0',
  ],
  "thread-trace": [
    (bad) => ({ saved_file: [{ type: bad ? "code_object" : "thread_trace", name: "a.att" }] }),
    "found no saved_file records",
  ],
  "saved-code-object": [
    (bad, folder) => {
      writeFileSync(join(folder, "saved.out"), bad ? "ELF?" : "ELF");
      return {
        saved_file: ["gone.out", "saved.out"].map((name) => ({
          type: "code_object",
          name: join(folder, name),
        })),
      };
    },
    "found no saved_file records",
  ],
  ranks: [(bad) => job({ a: {}, b: {}, c: {}, ...(!bad && { d: {} }) }), "found 3 runs, expected 4"],
  "ranks-in-each-pass": [
    (bad) => job({ "pmc_1/a": {}, "pmc_1/b": {}, "pmc_2/a": {}, ...(!bad && { "pmc_2/b": {} }) }),
    "pass 2: found 1 run, expected 2",
  ],
  "same-kernels-in-every-pass": [
    (bad) =>
      job({
        "pass_1/a": counted([WAVES], { name: bad ? "sub" : "add" }),
        "pass_2/a": counted([CLOCKS]),
        "pass_3/a": counted([WAVES]),
      }),
    'pass 1: unlike pass 2, it lacks name "add" and has name "sub"',
  ],
  "counters-of-all-passes": [
    (bad) => job({ a: counted([WAVES]), b: counted([bad ? CLOCKS : { GRBM_COUNT: 1 }]) }),
    'counter is "GRBM_GUI_ACTIVE"',
  ],
};

test("each example of the manual has a case", () => {
  expect(examples.map(([name]) => name)).toEqual(Object.keys(CASES));
});

test.each(examples)("%s passes on good records and fails on bad ones", async (name, text) => {
  const folder = scratchFolder({
    "config.yaml": text,
    "converted.csv": '\ufeffDispatch_Id,Kernel_Name,SQ_WAVES\r\n1,"f(int, int)",16.0\r\n2,g,32.5\r\n',
    "reference.out": "ELF",
  });
  const [recordsOf, message] = CASES[name];
  const id = `expect/${name}`;
  async function resultOf(bad) {
    const records = recordsOf(bad, folder);
    const options = { config: join(folder, "config.yaml"), rules: id };
    return resultsOf(await checkSynthetic(records.runs ?? { a: { json: records } }, options), id)[0];
  }
  expect(await resultOf(false)).toMatchObject({ status: "passed", findings: [] });
  const failure = await resultOf(true);
  expect(failure.findings.map((finding) => finding.message)).toEqual([expect.stringContaining(message)]);
  expect(failure).toMatchObject({ status: "failed", violations: 1 });
});
