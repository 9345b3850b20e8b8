import { describeRule } from "rocprof-check/vitest";
import { shortKernels, wholeWavefronts } from "./rules.js";

describeRule(wholeWavefronts, {
  valid: [{ name: "two wavefronts", records: { kernel_dispatch: [{ workgroup_size: 128 }] } }],
  invalid: [
    {
      name: "a wavefront and a half",
      records: { kernel_dispatch: [{ workgroup_size: 64 }, { workgroup_size: 96 }] },
      findings: [{ message: "have 96 work-items", at: { line: 2 } }],
    },
  ],
  notApplicable: [{ name: "no kernels", records: {}, reason: "no kernel_dispatch records" }],
});

describeRule(shortKernels, {
  valid: [{ name: "under the default", records: { kernel_dispatch: [{ start: 10, end: 30 }] } }],
  invalid: [
    {
      name: "over a lower limit",
      options: { nanoseconds: 19 },
      records: { kernel_dispatch: [{ start: 2n ** 60n, end: 2n ** 60n + 20n }] },
      findings: ["took 20 ns"],
    },
  ],
});
