import { describeRule } from "../../vitest/describe-rule.js";
import { sameThread } from "./same-thread.js";

const on = (thread) => [{ correlation_id: 4, thread }];

describeRule(sameThread, {
  valid: [{ name: "one thread", records: { hip_api: on(7), kernel_dispatch: on(7), memory_copy: on(7) } }],
  invalid: [
    {
      name: "another thread",
      records: { hsa_api: on(7), kernel_dispatch: on(8) },
      findings: [{ message: /its thread is 8, but its call, .* is on thread 7/, at: { line: 1 } }],
    },
  ],
  notApplicable: [
    {
      name: "a range has the id",
      records: { marker_api: on(7), kernel_dispatch: on(8) },
      reason: "was traced",
    },
  ],
});
