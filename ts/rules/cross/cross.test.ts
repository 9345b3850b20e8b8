import { editedRun } from "../../testing/runs.js";
import { describeRule } from "../../vitest/describe-rule.js";
import { perfettoComplete } from "./perfetto-complete.js";
import { perfettoCounters } from "./perfetto-counters.js";
import { records } from "./records.js";
import { sameRun } from "./same-run.js";

const call = (correlation_id: number, cells: object = {}) => ({
  correlation_id,
  name: "f",
  thread: 5,
  start: 100 * correlation_id,
  end: 100 * correlation_id + 50,
  ...cells,
});
const calls = (json: object[], csv: object[]) => ({ json: { hip_api: json }, csv: { hip_api: csv } });
const healthy = { name: "a generated run", path: () => editedRun() };

describeRule(sameRun, {
  valid: [
    healthy,
    {
      name: "different domains at different times",
      formats: { json: { marker_api: [call(1)] }, csv: { hip_api: [call(9)] } },
    },
    {
      name: "kernels of another thread, whose calls were not traced",
      formats: {
        json: { kernel_dispatch: [call(1, { thread: 6 }), call(2, { thread: 6 })] },
        csv: { hip_api: [call(9)] },
      },
    },
  ],
  invalid: [
    {
      name: "kernels of another thread than their calls",
      formats: {
        json: { kernel_dispatch: [call(1, { thread: 6 }), call(2, { thread: 6 })] },
        csv: { hip_api: [call(1), call(2)] },
      },
      findings: ["no thread in common with the calls"],
    },
    {
      name: "copies that are over before any call",
      formats: {
        json: { hip_api: [call(9)] },
        csv: { memory_copy: [1, 2].map((at) => call(at, { correlation_id: 9 })) },
      },
      findings: ["records end at 250, and the calls with their ids begin at 900"],
    },
    {
      name: "two process ids",
      formats: calls([call(1, { pid: 7 })], [call(1, { pid: 8 })]),
      findings: [{ message: "process 7, the other of process 8", at: { file: "csv", line: 1 } }],
    },
    {
      name: "times apart",
      formats: calls([call(1)], [call(9)]),
      findings: ["one spans 100 to 150, the other 900 to 950"],
    },
    {
      name: "processes side by side",
      formats: calls([call(1)], [call(1, { thread: 6, start: 101 })]),
      findings: ["no thread and no timestamp in common"],
    },
  ],
  notApplicable: [{ name: "one file", records: { hip_api: [call(1)] }, reason: "fewer than two files" }],
});

const kernels = (json: number[][], perfetto: number[][]) => {
  const table = (spans: number[][]) => ({
    kernel_dispatch: spans.map(([start, end], index) => ({
      correlation_id: index + 1,
      queue: 1,
      start,
      end,
    })),
  });
  return { json: table(json), perfetto: table(perfetto) };
};
const named = (name: string, more = {}) => ({
  csv: { kernel_dispatch: [call(1, { name })], ...more },
  perfetto: { kernel_dispatch: [call(1, { name: "void ns::add<float>(float*)" })] },
});
const counted = (exact: number, printed: number) => {
  const table = (value: number) => ({ counter_value: [{ dispatch_id: 1, counter: "C", value }] });
  return { json: table(exact), csv: table(printed) };
};
const annotated = (correlationIds: number[], shown: number[]) => ({
  json: {
    kernel_dispatch: correlationIds.map((id) => call(id)),
    counter_collection: correlationIds.map((id) => call(id)),
    counter_value: [4, 8].map((value, parent) => ({ counter: "C", value, parent })),
  },
  perfetto: {
    kernel_dispatch: correlationIds.map((id) => call(id)),
    slice_counter: shown.map((value, parent) => ({ counter: "C", value, parent })),
  },
});
const OVERLAPPING = [
  [100, 210],
  [200, 300],
];

describeRule(records, {
  valid: [
    healthy,
    { name: "another order", formats: calls([call(1), call(2), call(2)], [call(2), call(1), call(2)]) },
    {
      name: "a repaired overlap",
      formats: kernels(OVERLAPPING, [
        [100, 205],
        [205, 300],
      ]),
    },
    { name: "an overlap across two of the writer's chunks", formats: kernels(OVERLAPPING, OVERLAPPING) },
    { name: "a truncated name", formats: named("add") },
    { name: "a mangled name", formats: named("_ZN2ns3addIfEEvPT_") },
    {
      name: "a name from a marker",
      formats: {
        ...named("step"),
        json: { kernel_dispatch: [call(1, { name: "step" })], marker_api: [call(2, { name: "step" })] },
        perfetto: { ...named("step").perfetto, marker_api: [call(2, { name: "step" })] },
      },
    },
    { name: "a value as the CSV prints it", formats: counted(85.27026392352965, 85.270264) },
    { name: "one sum on each kernel of a graph launch", formats: annotated([1, 1], [12, 12]) },
    {
      name: "a product modulo 2^32",
      formats: {
        json: { kernel_dispatch: [call(1, { grid_x: 2 ** 31, grid_y: 3, grid_z: 1 })] },
        perfetto: { kernel_dispatch: [call(1, { grid_size: 2 ** 31 })] },
      },
    },
    {
      name: "a CSV file that is not there",
      formats: { json: { hip_api: [call(1)], hsa_api: [call(2)] }, csv: { hip_api: [call(1)] } },
    },
  ],
  invalid: [
    {
      name: "1 ns above 2^53",
      formats: calls([call(1, { end: 2n ** 53n })], [call(1, { end: 2n ** 53n + 1n })]),
      findings: [
        { message: "end is 9007199254740992 in JSON, 9007199254740993 in CSV", at: { file: "csv", line: 1 } },
      ],
    },
    {
      name: "a changed key",
      formats: calls([call(1), call(2)], [call(1), call(2, { correlation_id: 1 })]),
      findings: [{ message: "correlation_id is 2 in JSON, 1 in CSV", at: { file: "csv", line: 2 } }],
    },
    {
      name: "a dropped record",
      formats: calls([call(1), call(2), call(3)], [call(1), call(3)]),
      findings: [{ message: "in JSON, but not in CSV", at: { file: "json", line: 2 } }],
    },
    {
      name: "a doubled record",
      formats: calls([call(1), call(2)], [call(1), call(1), call(2)]),
      findings: [{ message: "in CSV more often than in JSON", at: { file: "csv", line: 2 } }],
    },
    {
      name: "a domain that a whole-run format lacks",
      formats: { json: { hip_api: [call(1)] }, perfetto: { hip_api: [call(1)], hsa_api: [call(2)] } },
      findings: ["in Perfetto, but not in JSON"],
    },
    {
      name: "an edge that is no midpoint",
      formats: kernels(OVERLAPPING, [
        [100, 206],
        [205, 300],
      ]),
      findings: ["end is 210 in JSON, 206 in Perfetto"],
    },
    { name: "another kernel's name", formats: named("void sub(float*)"), findings: ["sub(float*)"] },
    {
      name: "a name that may be a label",
      formats: named("sub"),
      status: "warned",
      findings: ["--kernel-rename?"],
    },
    {
      name: "a value off in its last digit",
      formats: counted(85.27026392352965, 85.270265),
      findings: ["value is 85.27026392352965 in JSON, 85.270265 in CSV"],
    },
    {
      name: "a sum over two launches",
      formats: annotated([1, 2], [12, 12]),
      findings: [
        { message: "value is 4 in JSON, 12 in Perfetto", at: { file: "perfetto", line: 1 } },
        "value is 8 in JSON",
      ],
    },
    { name: "a lost annotation", formats: annotated([1, 2], [4]), findings: ["not on the Perfetto slice"] },
  ],
  notApplicable: [
    { name: "one format", records: { hip_api: [call(1)] }, reason: "no records are in two formats" },
  ],
});

const PULSE = [
  [5000, 0],
  [9000, 0],
  [10_000, 7],
  [10_050, 7],
  [10_100, 0],
  [11_100, 0],
  [15_100, 0],
];
const span = { correlation_id: 1, start: 10_000, end: 10_100 };
const sampled = (track: string, samples: number[][]) =>
  samples.map(([timestamp, value]) => ({ track, agent_label: "Agent [2]", timestamp, value }));
const counterTrack = (samples: number[][], counter = "C") => ({
  json: {
    counter_collection: [{ ...span, agent_label: "2" }],
    counter_value: [{ counter: "C", value: 7.9, parent: 0 }],
  },
  perfetto: { track_sample: sampled(`Agent [2] PMC ${counter}`, samples) },
});
const copyTrack = (bytes: number) => ({
  perfetto: {
    memory_copy: [{ ...span, dst_agent_label: "2", bytes }],
    track_sample: sampled("COPY BYTES to Agent [2] (GPU)", PULSE.with(4, [10_100, 7])),
  },
});

describeRule(perfettoCounters, {
  valid: [
    healthy,
    { name: "above 2^53", path: () => editedRun({}, { longUptime: true }) },
    { name: "the track names of ROCm 6.2", path: () => editedRun({}, { era: "6.2" }) },
    {
      name: "CPU 0 and GPU 0, with no list of agents",
      path: () => editedRun({}, { formats: ["perfetto"], agentIndex: "type-relative" }),
    },
    { name: "a value cut to an integer", formats: counterTrack(PULSE) },
    { name: "bytes in flight", formats: copyTrack(7 * 1024 + 5) },
  ],
  invalid: [
    {
      name: "a wrong value",
      formats: counterTrack(PULSE.with(2, [10_000, 8])),
      findings: [{ message: "value is 8, but 7", at: { file: "perfetto", line: 3 } }],
    },
    {
      name: "a moved sample",
      formats: counterTrack(PULSE.with(2, [10_001, 7])),
      findings: ["accounts for this sample", "has no sample at 10000"],
    },
    {
      name: "the track of another counter",
      formats: counterTrack(PULSE, "D"),
      findings: ["no track PMC C of agent 2", "accounts for this track"],
    },
    { name: "other bytes", formats: copyTrack(9 * 1024), findings: Array(3).fill("value is 7, but 9") },
  ],
});

const slices = (...hip_api: object[]) => ({ perfetto: { hip_api } });

describeRule(perfettoComplete, {
  valid: [healthy],
  invalid: [
    {
      name: "an annotation against its slice",
      formats: slices(call(1), call(2, { annotated_end: 251 })),
      findings: [{ message: "end_ns is 251, but the slice's end is 250", at: { line: 2 } }],
    },
    {
      name: "a flow id of another call",
      formats: slices(call(1, { flow_key: 9 }), call(2, { flow_key: 4 }), call(3, { flow_key: 4 })),
      findings: [{ message: "flow id", at: { line: 1 } }],
    },
    {
      name: "another thread's track",
      formats: slices(call(1, { track: "THREAD 1 (6)" })),
      findings: ["its thread is 5, but it is on the track"],
    },
    {
      name: "an end without its begin",
      path: () => editedRun({ "results.pftrace": (bytes) => `${bytes}\x0a\x04\x5a\x02\x48\x02` }),
      findings: ["a slice ends that never began"],
    },
  ],
});
