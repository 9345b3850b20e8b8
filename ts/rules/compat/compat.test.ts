import { expect, test } from "vitest";
import { generateRun } from "../../../fixtures/index.js";
import { check } from "../../index.js";
import { scratchFolder } from "../../testing/environment.js";
import { describeRule } from "../../vitest/describe-rule.js";
import { allAgents } from "./all-agents.js";
import { execMask } from "./exec-mask.js";

const times = (length, make) => Array.from({ length }, (_, at) => make(at));

const sample = (dispatch, changes = {}) => ({
  dispatch_id: dispatch,
  correlation_id: dispatch,
  exec_mask: (1n << BigInt(Math.min(dispatch, 64))) - 1n,
  instruction: "v_add_f32",
  comment: "app.cpp:10",
  chiplet: 0,
  simd: 0,
  wave_slot: 0,
  wave_in_group: 0,
  ...changes,
});
const even = (line, changes = {}) =>
  sample(65, { instruction: "v_rcp_f64", exec_mask: 0x5555555555555555n, comment: `a:${line}`, ...changes });
const odd = (line) =>
  sample(65, { instruction: "v_rcp_f32", exec_mask: 0xaaaaaaaaaaaaaaaan, comment: `a:${line}` });

const agent = [{ agent_type: "GPU", num_xcc: 1, simd_per_cu: 1, max_waves_per_simd: 1 }];
const withSamples = (...samples) => ({ agent, pc_sample_host_trap: samples });
const strays = (length) => times(length, () => sample(64, { exec_mask: 2n ** 64n - 2n }));

const FAULTS = [
  [sample(3, { correlation_id: 4 }), "is not the dispatch id"],
  [sample(0), "decoded, but of no dispatch"],
  [sample(3, { instruction: "" }), "not decoded"],
  [sample(3, { comment: "" }), "no source line"],
  [sample(66), "only 65 dispatches"],
  [sample(3, { workgroup_id_x: 1024 }), "no such workgroup"],
  [sample(3, { wave_in_group: 1 }), "no such wave"],
  [even(388), "on line 388, not on 288 to 387"],
];

describeRule(execMask, {
  valid: [
    { name: "both branches", records: withSamples(sample(0, { instruction: "" }), even(288), odd(490)) },
    { name: "ten stray masks", records: withSamples(...strays(10)) },
  ],
  invalid: [
    ...FAULTS.map(([faulty, message]) => ({
      name: message,
      records: withSamples(sample(1), faulty),
      findings: [{ message, at: { line: 2 } }],
    })),
    {
      name: "eleven stray masks",
      records: withSamples(...strays(11)),
      findings: ["11 samples of the first 64"],
    },
    {
      name: "a CSV file without one branch",
      formats: { csv: withSamples(even(300)) },
      findings: ["0 of 1 lines of v_rcp_f32"],
    },
  ],
});

const complete = [
  ...times(64, (at) => sample(at + 1)),
  ...times(100, (at) => even(288 + at, { wave_in_group: at % 4 })),
  ...times(100, (at) => odd(391 + at)),
];

describeRule(execMask, {
  valid: [
    { name: "everything was sampled", options: { allSampled: true }, records: withSamples(...complete) },
  ],
  invalid: [
    {
      name: "a dispatch, a line and a chiplet are missing",
      options: { allSampled: true },
      records: { agent: [{ ...agent[0], num_xcc: 2 }], pc_sample_host_trap: complete.slice(1, -1) },
      findings: ["99 of 100 lines of v_rcp_f32", "64 of 65 dispatches", "1 of 2 chiplets"],
    },
  ],
});

const job = (...samples) => ({
  agent: ["Epyc", "gfx90a", "gfx942"].map((name, id) => ({ name, node_id: id, logical_node_id: id })),
  kernel_dispatch: [1, 2].map((id) => ({ dispatch_id: id, agent: id })),
  pc_sample_host_trap: samples,
});
const onLine = (line) => sample(2, { comment: `/src/transpose-all-agents.cpp:${line}` });

describeRule(allAgents, {
  valid: [{ name: "both GPUs", records: job(sample(0), sample(1), onLine(145)) }],
  invalid: [
    { name: "an idle GPU", records: job(sample(1)), findings: [{ message: "no sample", at: { line: 3 } }] },
    { name: "a line beyond the kernel", records: job(sample(1), onLine(146)), findings: ["line 146"] },
    {
      name: "an unknown dispatch",
      records: job(sample(1), sample(2), sample(9)),
      findings: ["dispatch 9 is not"],
    },
  ],
});

test("they run only where they are named", async () => {
  const folder = scratchFolder();
  generateRun(folder, { formats: ["json", "rocpd"], kernels: 3 });
  const statuses = async (rules) =>
    (await check(folder, rules && { config: { rules } })).runs[0].results
      .filter(({ rule }) => rule.startsWith("compat/"))
      .map(({ status }) => status);
  expect(await statuses(undefined)).toEqual([]);
  expect(await statuses({ "*": "warning" })).toEqual([]);
  const counting = (category) => ({
    "compat/category-counts": { options: { format: "rocpd", categories: [category] } },
  });
  expect([await statuses(counting("kernel")), await statuses(counting("kernels"))]).toEqual([
    ["passed"],
    ["failed"],
  ]);
});
