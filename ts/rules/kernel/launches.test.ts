import { expect, test } from "vitest";
import { runRule, withDefaultOptions } from "../../engine/run-rule.js";
import { syntheticProfile } from "../../engine/synthetic-profile.js";
import { CPU, GPU } from "../../testing/agents.js";
import { describeRule } from "../../vitest/describe-rule.js";
import { dispatchComplete } from "./dispatch-complete.js";
import { launchFits } from "./launch-fits.js";
import { launchesDispatched } from "./launches-dispatched.js";
import { oneIdentity } from "./one-identity.js";
import { overlap } from "./overlap.js";
import { queueAgent } from "./queue-agent.js";

const withIds = (...ids) => ids.map((dispatch_id) => ({ dispatch_id }));
const GAPPED = withIds(1, 2, 9);

describeRule(dispatchComplete, {
  valid: [
    { name: "out of order, and replayed", records: { kernel_dispatch: withIds(2, 1, 3, 3, 5, 4) } },
    { name: "an id that the runtime used up", records: { kernel_dispatch: withIds(1, 3, 4) } },
    { name: "counted from 0", formats: { "legacy-csv": { kernel_dispatch: withIds(0, 1, 2) } } },
  ],
  invalid: [
    {
      name: "two gaps, the larger first",
      records: { kernel_dispatch: withIds(1, 2, 3, 4, 6, 10) },
      findings: [
        {
          message: "dispatches 7 to 9 have no record; the trace lacks 4 of 10 dispatches (40%)",
          at: { line: 6 },
        },
        { message: "dispatch 5 has no record", at: { line: 4 } },
      ],
    },
    { name: "a late start", records: { kernel_dispatch: withIds(8, 9) }, findings: ["dispatches 1 to 7"] },
    {
      name: "an early id, if none may be missing",
      records: { kernel_dispatch: withIds(1, 3) },
      options: { startupIds: 0 },
      findings: ["dispatch 2 has"],
    },
    {
      name: "a database with more kernels than counter records",
      formats: { rocpd: { kernel_dispatch: GAPPED, counter_collection: withIds(1) } },
      findings: ["3 to 8"],
    },
  ],
  notApplicable: [
    {
      name: "a pause",
      records: { kernel_dispatch: GAPPED, marker_api: [{ name: "roctxProfilerPause" }] },
      reason: "paused",
    },
    {
      name: "collection periods",
      records: { kernel_dispatch: GAPPED, collection_period: [{ start: 1, end: 2 }] },
      reason: "periods",
    },
    {
      name: "a database of filtered counters",
      formats: { rocpd: { kernel_dispatch: GAPPED, counter_collection: GAPPED } },
      reason: "filter",
    },
  ],
});

const inCsv = (kernel_dispatch, more = {}) => ({ formats: { csv: { kernel_dispatch, ...more } } });
const named = (...names) => names.map((name) => ({ kernel_id: 7, name }));

describeRule(oneIdentity, {
  valid: [
    {
      name: "one name under two ids, and LDS that varies",
      ...inCsv(
        [7, 7, 8].map((kernel_id, row) => ({
          kernel_id,
          name: "k",
          vgpr_count: kernel_id,
          lds_block_size: row,
        })),
      ),
    },
    {
      name: "renamed after a marker",
      ...inCsv(named("k(int)", "forward"), { marker_api: [{ name: "forward" }] }),
    },
    { name: "renamed with no marker trace", ...inCsv(named("k(int)", "step 1", "step 2")) },
  ],
  invalid: [
    {
      name: "the first has the odd registers",
      ...inCsv([16, 8, 8].map((vgpr_count) => ({ kernel_id: 7, vgpr_count, sgpr_count: vgpr_count }))),
      findings: [
        { message: "its vgpr_count is 16, but other dispatches of kernel id 7 have 8", at: { line: 1 } },
      ],
    },
    {
      name: "two symbols",
      ...inCsv(named("k(int)", "void j<2>(int)", "k(int)")),
      status: "warned",
      findings: [{ message: 'have "k(int)"', at: { line: 2 } }],
    },
  ],
});

const queued = (...rows) => ({ kernel_dispatch: rows.map(([queue, agent, pid]) => ({ queue, agent, pid })) });

describeRule(queueAgent, {
  valid: [
    { name: "a queue each", records: queued([1, 1], [2, 2], [1, 1]) },
    { name: "two processes in one file", formats: { "legacy-csv": queued([0, 1, 50], [0, 2, 51]) } },
  ],
  invalid: [
    {
      name: "one stray",
      records: queued([1, 2], [1, 1], [1, 1]),
      findings: [{ message: "it is on agent 2, but its queue, 1, belongs to agent 1", at: { line: 1 } }],
    },
  ],
});

const launch = (cells = {}) => ({
  ...{ agent: 1, workgroup_x: 256, workgroup_y: 1, workgroup_z: 1, grid_x: 1024, grid_y: 1, grid_z: 1 },
  ...cells,
});
const onGpu = (...launches) => ({
  agent: [CPU, { ...GPU, workgroup_max_size: 1024, lds_size_in_kb: 64 }],
  kernel_dispatch: launches.map(launch),
});

describeRule(launchFits, {
  valid: [
    {
      name: "at each limit",
      records: onGpu(
        { workgroup_y: 4 },
        { workgroup_z: 4, group_segment_size: 65_536 },
        { grid_x: 2 ** 32 - 1, grid_y: 9 },
      ),
    },
  ],
  invalid: [
    {
      name: "past each limit",
      records: onGpu(
        {},
        { grid_y: 0 },
        { workgroup_y: 5 },
        { grid_x: 2 ** 32 },
        { vgpr_count: 4096 },
        { group_segment_size: 65_537 },
      ),
      findings: [
        { message: "its grid_y is 0", at: { line: 2 } },
        "1280 work-items, and its GPU allows 1024",
        "its grid_x is 4294967296",
        "its vgpr_count is 4096",
        "65537 bytes of LDS, and its GPU 64 KB",
      ],
    },
    {
      name: "without agents",
      records: { kernel_dispatch: [launch({ workgroup_x: 2048 })] },
      findings: ["allows 1024"],
    },
    {
      name: "a product that may have wrapped",
      records: { counter_collection: [{ workgroup_size: 64, grid_size: 0 }] },
      status: "warned",
      findings: ["multiple of 2^32"],
    },
  ],
  notApplicable: [
    {
      name: "sizes that were never known",
      records: { kernel_dispatch: [{ workgroup_size: 0, grid_size: 0 }] },
      reason: "fields",
    },
  ],
});

const spans = (...rows) => ({ kernel_dispatch: rows.map(([start, end]) => ({ start, end, queue: 1 })) });
const SLIGHT = spans([1000, 1e6], [1e6 - 600, 2e6]);

describeRule(overlap, {
  valid: [
    { name: "too slight to move a sum", records: SLIGHT },
    {
      name: "a counter file that was sorted by counter",
      records: {
        counter_collection: [1, 2, 1, 2].map((id) => ({
          dispatch_id: id,
          queue: 1,
          start: id * 1e6,
          end: id * 1e6 + 5e5,
        })),
      },
    },
  ],
  invalid: [
    { name: "slight, with no share allowed", records: SLIGHT, options: { share: 0 }, findings: ["600 ns"] },
    {
      name: "one kernel over many, in a long run",
      records: spans([1, 1e6], [2e5, 2e5 + 900], [3e5, 3e5 + 900], [2e6, 9e9], [9e9 - 16, 1e10]),
      findings: [{ message: "it outlasts 2 later kernels", at: { line: 1 } }],
    },
  ],
});

const calls = (...names) => names.map((name, row) => ({ name, correlation_id: row + 1, start: row + 1 }));
const launchedBy = (...ids) => ids.map((correlation_id) => ({ correlation_id }));
const [LAUNCH, BEGIN, END] = ["hipLaunchKernel", "hipStreamBeginCapture", "hipStreamEndCapture"];

describeRule(launchesDispatched, {
  valid: [
    {
      name: "captured",
      records: { hip_api: calls(LAUNCH, BEGIN, LAUNCH, END), kernel_dispatch: launchedBy(1) },
    },
    {
      name: "attached during a capture",
      records: { hip_api: calls(LAUNCH, END, LAUNCH), kernel_dispatch: launchedBy(3) },
    },
    {
      name: "submitted by another thread",
      records: { hip_api: calls(LAUNCH), kernel_dispatch: launchedBy(9) },
    },
  ],
  invalid: [
    {
      name: "a loss that a graph's kernels would hide",
      records: { hip_api: calls(LAUNCH, "hipGraphLaunch", LAUNCH), kernel_dispatch: launchedBy(1, 2, 2, 2) },
      findings: [{ message: "1 launch has no dispatch", at: { line: 3 } }],
    },
  ],
  notApplicable: [
    {
      name: "counters alone",
      records: { hip_api: calls(LAUNCH), counter_collection: launchedBy(1) },
      reason: "counters",
    },
  ],
});

test.each([
  ["graphs were launched", { hip_api: calls("hipGraphLaunch") }, { stream: 1 }, /launches HIP graphs/],
  ["none were", { hip_api: calls(LAUNCH) }, { stream: 1 }, /these records\.$/],
  ["they may have been", {}, { stream: 1 }, /7\.2 loses/],
  ["the release is too old", {}, {}, /these records\.$/],
])("the hint on lost dispatches fits a run in which %s", async (_, more, cells, hint) => {
  const profile = syntheticProfile({
    csv: { kernel_dispatch: GAPPED.map((id) => ({ ...id, ...cells })), ...more },
  });
  expect((await runRule(withDefaultOptions(dispatchComplete), profile)).hint).toMatch(hint);
});
