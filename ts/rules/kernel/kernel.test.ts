import { describeRule } from "../../vitest/describe-rule.js";
import { dispatchUnique } from "./dispatch-unique.js";
import { hostFunctions } from "./host-functions.js";
import { ids } from "./ids.js";
import { launchesDispatched } from "./launches-dispatched.js";
import { overlap } from "./overlap.js";
import { renameResolves } from "./rename-resolves.js";
import { symbolResolves } from "./symbol-resolves.js";

describeRule(ids, {
  valid: [
    { name: "all above 0", records: { kernel_dispatch: [{ queue: 1, kernel_id: 1, dispatch_id: 1 }] } },
  ],
  invalid: [
    {
      name: "each at 0",
      records: { kernel_dispatch: [{ queue: 0 }, { kernel_id: 0 }, { dispatch_id: 0 }] },
      findings: ["queue id is 0", "kernel id is 0", { message: "dispatch id is 0", at: { line: 3 } }],
    },
  ],
});

const kernel_symbol = [
  { kernel_id: 0, name: "0" },
  { kernel_id: 1, name: "k", truncated_name: "k.kd" },
  { kernel_id: 2, name: "" },
  { kernel_id: 7, name: "far" },
];
const ofKernels = (...kernelIds: number[]) => ({
  kernel_symbol,
  kernel_dispatch: kernelIds.map((kernel_id) => ({ kernel_id })),
});

describeRule(symbolResolves, {
  valid: [{ name: "a named symbol", records: ofKernels(1) }],
  invalid: [
    {
      name: "absent, nameless and misplaced",
      records: ofKernels(1, 5, 2, 7),
      findings: [
        { message: "no kernel symbol has the id 5", at: { line: 2 } },
        "has no name",
        "stands in slot 3",
      ],
    },
  ],
});

const hosted = (host: object) => ({
  kernel_symbol,
  code_object: [{ code_object_id: 1 }],
  host_function: [
    { host_function_id: 0, kernel_id: 0 },
    { host_function_id: 1, kernel_id: 1, code_object_id: 1, truncated_name: "k", ...host },
  ],
});

describeRule(hostFunctions, {
  valid: [{ name: "a C kernel, beside the placeholder", records: hosted({}) }],
  invalid: [
    {
      name: "no such kernel",
      records: hosted({ kernel_id: 5 }),
      findings: [{ message: "its kernel id, 5", at: { line: 2 } }],
    },
    { name: "no such code object", records: hosted({ code_object_id: 5 }), findings: ["no code object"] },
    {
      name: "another name",
      records: hosted({ truncated_name: "other" }),
      findings: ['is "other", and its kernel\'s "k.kd"'],
    },
  ],
});

const dispatches = (...dispatchIds: number[]) => ({
  kernel_dispatch: dispatchIds.map((dispatch_id) => ({ dispatch_id })),
});

describeRule(dispatchUnique, {
  valid: [{ name: "gaps and disorder", records: dispatches(4, 1, 3) }],
  invalid: [
    {
      name: "a repeat",
      records: dispatches(1, 2, 2),
      findings: [{ message: "same dispatch id", at: { line: 3 } }],
    },
  ],
});

const renamed = (text: string, ...externalIds: number[]) => ({
  setting: [{ name: "kernel_rename", text }],
  kernel_label: [{ external_id: 1, text: "step" }],
  kernel_dispatch: externalIds.map((external_id) => ({ external_id })),
});

describeRule(renameResolves, {
  valid: [
    { name: "inside and outside a range", records: renamed("true", 1, 0) },
    {
      name: "in a range with an empty name",
      records: { ...renamed("true", 1, 2), marker_message: [{ correlation_id: 2, text: "" }] },
    },
  ],
  invalid: [
    {
      name: "two ids without a label",
      records: renamed("true", 2, 3),
      findings: ["no label for its external id, 2", "no label for its external id, 3"],
    },
    {
      name: "one id without a label, which may be the empty one",
      status: "warned",
      records: renamed("true", 1, 2),
      findings: [{ message: "no label for its external id, 2", at: { line: 2 } }],
    },
  ],
  notApplicable: [{ name: "renaming is off", records: renamed("false", 2), reason: "--kernel-rename" }],
});

const spans = (...kernels: number[][]) => ({
  kernel_dispatch: kernels.map(([start, end, queue = 1]) => ({ start, end, queue })),
});

describeRule(overlap, {
  valid: [{ name: "touching, or on other queues", records: spans([200, 300], [100, 200], [150, 250, 2]) }],
  invalid: [
    {
      name: "overlapping, out of file order",
      records: spans([200, 300], [400, 500], [100, 210]),
      findings: [{ message: "10 ns before the end", at: { line: 1 } }],
    },
  ],
});

const hip_api = ["hipLaunchKernel", "hipMalloc", "hipModuleLaunchKernel"].map((name, index) => ({
  name,
  correlation_id: index + 1,
}));

describeRule(launchesDispatched, {
  valid: [
    {
      name: "a record for each",
      records: { hip_api, kernel_dispatch: [{ correlation_id: 1 }, { correlation_id: 3 }] },
    },
  ],
  invalid: [
    {
      name: "one is lost",
      records: { hip_api, kernel_dispatch: [{ correlation_id: 1 }] },
      findings: [{ message: "1 launch has no dispatch", at: { line: 3 } }],
    },
    { name: "all are lost", records: { hip_api }, findings: ["2 launches have no dispatch"] },
  ],
});
