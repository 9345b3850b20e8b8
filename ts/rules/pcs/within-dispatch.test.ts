import { describeRule } from "../../vitest/describe-rule.js";
import { withinDispatch } from "./within-dispatch.js";

const LATE = 2n ** 60n;
const ms = (time) => LATE + BigInt(time * 1e6);

/** Dispatch 1 is replayed. */
const sampledAt = (...times) => ({
  kernel_dispatch: [10, 50].map((start) => ({ dispatch_id: 1, start: ms(start), end: ms(start + 5) })),
  pc_sample_host_trap: times.map((time) => ({ dispatch_id: 1, timestamp: ms(time) })),
});

describeRule(withinDispatch, {
  valid: [{ name: "in either pass, or just outside", records: sampledAt(12, 52, 15.5) }],
  invalid: [
    {
      name: "on either side",
      records: sampledAt(12, 3, 80),
      findings: [
        { message: "7 ms before its dispatch started", at: { line: 2 } },
        "25 ms after its dispatch ended",
      ],
    },
  ],
});
