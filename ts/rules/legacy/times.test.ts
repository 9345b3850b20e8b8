import { describeRule } from "../../vitest/describe-rule.js";
import { durationFits } from "./duration-fits.js";
import { hostTimes } from "./host-times.js";

const SECOND = 1e9;

/** A pass with counters whose kernels were dispatched at 100 s and seen complete 3 ms later. */
const pass = (...spans) => ({
  formats: {
    "legacy-csv": {
      kernel_dispatch: spans.map(([start, end]) => ({
        dispatch_time: 100 * SECOND,
        complete_time: 100 * SECOND + 3e6,
        start: 100 * SECOND + start,
        end: 100 * SECOND + end,
      })),
      counter_collection: [{ dispatch_id: 0 }],
    },
  },
});
const OWN = [1000, 2e6];
const BORROWED = [9 * SECOND, 9 * SECOND + 6e6];

describeRule(durationFits, {
  valid: [
    { name: "its own times", ...pass(OWN) },
    { name: "the times of a slower pass", ...pass(BORROWED) },
  ],
  invalid: [
    {
      name: "the start of another pass",
      ...pass(OWN, [-23 * SECOND, 2e6]),
      findings: [
        { message: "it takes 23 s, but was seen complete 3 ms after its dispatch", at: { line: 2 } },
      ],
    },
    {
      name: "both times of another pass",
      ...pass([9 * SECOND, 10 * SECOND]),
      status: "warned",
      findings: ["takes 1 s"],
    },
  ],
});

describeRule(hostTimes, {
  valid: [{ name: "a pass with its own times", ...pass(OWN) }],
  invalid: [
    {
      name: "one kernel of another pass",
      ...pass(OWN, BORROWED),
      findings: [{ message: "after it was seen", at: { line: 2 } }],
    },
  ],
  notApplicable: [
    { name: "all of another pass", ...pass(BORROWED, BORROWED), reason: "rocprofiler-compute" },
  ],
});
