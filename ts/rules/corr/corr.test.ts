import { describeRule } from "../../vitest/describe-rule.js";
import { ancestor } from "./ancestor.js";
import { apiUnique } from "./api-unique.js";
import { asyncHasCall } from "./async-has-call.js";
import { positive } from "./positive.js";

const withIds = (...ids: number[]) => ids.map((correlation_id) => ({ correlation_id }));

describeRule(positive, {
  valid: [{ name: "0 on a scratch record", records: { hip_api: withIds(4), scratch_memory: withIds(0) } }],
  invalid: [
    {
      name: "0 on a copy",
      records: { memory_copy: withIds(4, 0) },
      findings: [{ message: "correlation id is 0", at: { line: 2 } }],
    },
  ],
});

describeRule(apiUnique, {
  valid: [
    {
      name: "gaps, and kernels that share a call's id",
      records: { hip_api: withIds(9, 2), kernel_dispatch: withIds(2, 2) },
    },
  ],
  invalid: [
    {
      name: "within a domain",
      records: { hip_api: withIds(1, 2, 1) },
      findings: [{ message: "its id is also that of", at: { line: 3 } }],
    },
    {
      name: "across domains",
      records: { hip_api: withIds(1), marker_api: withIds(2, 1) },
      findings: [{ message: "also that of hip api", at: { line: 2 } }],
    },
  ],
});

describeRule(asyncHasCall, {
  valid: [
    { name: "several records of one call", records: { hip_api: withIds(1), kernel_dispatch: withIds(1, 1) } },
  ],
  invalid: [
    {
      name: "a lost call, if tracing may have paused",
      records: { hip_api: withIds(1), kernel_dispatch: withIds(1, 2) },
      status: "warned",
      findings: [{ message: "no call has", at: { line: 2 } }],
    },
    {
      name: "a lost call, if tracing was complete",
      records: { kernel_dispatch: withIds(2) },
      options: { traced: ["hip_api"] },
      findings: ["no call has"],
    },
  ],
  notApplicable: [
    {
      name: "only markers traced",
      records: { marker_api: withIds(1), kernel_dispatch: withIds(1, 2) },
      reason: "`traced` is not set",
    },
  ],
});

const nested = (inner: object) => ({
  hip_api: [{ correlation_id: 1, thread: 5, start: 10, ancestor_id: 0 }],
  hsa_api: [{ correlation_id: 2, ancestor_id: 1, thread: 5, start: 10, ...inner }],
});

describeRule(ancestor, {
  valid: [{ name: "a nested call", records: nested({}) }],
  invalid: [
    {
      name: "another thread",
      records: nested({ thread: 6 }),
      findings: [{ message: "is on thread 5, not 6", at: { line: 1 } }],
    },
    { name: "begun earlier", records: nested({ start: 9 }), findings: ["began 1 ns after it"] },
  ],
  notApplicable: [
    {
      name: "an untraced ancestor",
      records: nested({ ancestor_id: 77 }),
      reason: "no record has an ancestor",
    },
  ],
});
