import { describeRule } from "../../vitest/describe-rule.js";
import { afterLaunch } from "./after-launch.js";
import { ordered } from "./ordered.js";
import { withinProcess } from "./within-process.js";

const LATE = 2n ** 60n;

describeRule(ordered, {
  valid: [
    {
      name: "a mark, and records out of order",
      records: {
        marker_api: [
          { start: 9, end: 9 },
          { start: 1, end: 5 },
        ],
      },
    },
  ],
  invalid: [
    {
      name: "an end 1 ns early, above 2^53",
      records: {
        hip_api: [
          { start: 1, end: 2 },
          { start: LATE + 1n, end: LATE },
        ],
      },
      findings: [{ message: "1 ns before it starts", at: { line: 2 } }],
    },
    {
      name: "no time at all",
      records: { kernel_dispatch: [{ start: 0, end: 0 }] },
      findings: ["never taken"],
    },
    {
      name: "one fault in two formats, as one finding",
      formats: {
        json: { hip_api: [{ correlation_id: 1, start: 5, end: 4 }] },
        csv: { hip_api: [{ correlation_id: 1, start: 5, end: 4 }] },
      },
      findings: [{ message: "before it starts", at: { file: "csv", line: 1 } }],
    },
    {
      name: "a slice that the overlap repair turned round",
      formats: {
        perfetto: {
          kernel_dispatch: [
            { start: 100, end: 250 },
            { start: 250, end: 215 },
            { start: 215, end: 220 },
          ],
        },
      },
      status: "warned",
      findings: [{ message: "overlap repair", at: { line: 2 } }],
    },
  ],
});

const inProcess = (start: number, end: number) => ({
  process: [{ init_time: 100, fini_time: 200 }],
  kernel_dispatch: [{ start, end }],
});

describeRule(withinProcess, {
  valid: [
    { name: "the whole span", records: inProcess(100, 200) },
    { name: "within the tolerance", records: inProcess(95, 205), options: { toleranceNs: 5 } },
  ],
  invalid: [
    {
      name: "too early",
      records: inProcess(99, 150),
      findings: [{ message: "1 ns before the process's init_time", at: { line: 1 } }],
    },
    {
      name: "after main",
      records: inProcess(150, 201),
      status: "warned",
      findings: ["1 ns after the process's fini_time"],
    },
  ],
});

const launched = (start: number) => ({
  hip_api: [{ correlation_id: 3, name: "hipLaunchKernel", start: 100, end: 900 }],
  kernel_dispatch: [{ correlation_id: 3, start }],
});

describeRule(afterLaunch, {
  valid: [
    { name: "at the same instant", records: launched(100) },
    { name: "within the tolerance", records: launched(90), options: { toleranceNs: 10 } },
  ],
  invalid: [
    {
      name: "too early",
      records: launched(99),
      findings: [{ message: "1 ns before its call, hipLaunchKernel", at: { line: 1 } }],
    },
  ],
  notApplicable: [
    {
      name: "no calls",
      records: { kernel_dispatch: [{ correlation_id: 3, start: 1 }] },
      reason: "was traced",
    },
  ],
});
