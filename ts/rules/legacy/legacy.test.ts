import { join } from "node:path";
import { expect, test } from "vitest";
import { LEGACY_FILES } from "../../../fixtures/legacy.js";
import type { TestRecords } from "../../engine/synthetic-profile.js";
import { check } from "../../index.js";
import { scratchFolder } from "../../testing/environment.js";
import { describeRule } from "../../vitest/describe-rule.js";
import { derived as derivedRule } from "../counters/derived.js";
import { matchRecords } from "../stats/match-records.js";
import { countersComplete } from "./counters-complete.js";
import { duration } from "./duration.js";
import { hostTimes } from "./host-times.js";
import { nonNegative } from "./non-negative.js";

const LATE = 2n ** 60n;

const values = (...numbers: number[]) => ({
  counter_value: numbers.map((value) => ({ counter: "SQ_WAVES", value })),
});
const kernels = (...rows: NonNullable<TestRecords["kernel_dispatch"]>) => ({
  "legacy-csv": { kernel_dispatch: rows },
});

describeRule(nonNegative, {
  valid: [{ name: "zeros, and what is not finite", formats: { "legacy-csv": values(0, -0, -Infinity) } }],
  invalid: [
    {
      name: "just below 0",
      formats: { "legacy-text": values(1, -0.000001) },
      findings: [{ message: "the value is -0.000001", at: { line: 2 } }],
    },
    ...["VFetchInsts", "OUR_DIFFERENCE"].map((counter) => ({
      name: `${counter}, whose formula may subtract`,
      formats: { "legacy-text": { counter_value: [{ counter, value: -3 }] } },
      status: "warned",
      findings: ["the value is -3"],
    })),
    {
      name: "wrapped",
      formats: { "legacy-csv": values(2 ** 64 - 4096) },
      status: "warned",
      findings: ["lost its sign"],
    },
  ],
  notApplicable: [{ name: "rocprofv3", records: values(-1), reason: "no file in rocprof v1 or v2" }],
});

const v1 = (from: string | RegExp = "", to = "") => ({
  path: () => scratchFolder({ "a.csv": LEGACY_FILES["v1.csv"].replace(from, to) }),
});

describeRule(countersComplete, {
  valid: [{ name: "every pass saw every dispatch", ...v1() }],
  invalid: [
    {
      name: "one pass ended early",
      ...v1("99.2500000000", "None"),
      findings: [{ message: "it has no VALUBusy", at: { line: 4 } }],
    },
    {
      name: "no counter at all",
      ...v1("4,0.0000000000", "None,None"),
      findings: [{ message: "no SQ_WAVES or VALUBusy", at: { line: 3 } }],
    },
  ],
});

describeRule(duration, {
  valid: [{ name: "above 2^53", formats: kernels({ start: LATE, end: LATE + 1n, duration: 1 }) }],
  invalid: [
    { name: "1 ns off", ...v1(/,700\n/, ",701\n"), findings: [{ message: "700 ns apart", at: { line: 3 } }] },
  ],
  notApplicable: [{ name: "no such column", formats: kernels({ start: 1, end: 2 }), reason: "fields" }],
});

const run = { start: LATE, end: LATE + 5n };
const early = { ...run, dispatch_time: LATE + 1n, complete_time: run.end };
const late = { ...run, dispatch_time: LATE, complete_time: run.end - 2n };

describeRule(hostTimes, {
  valid: [
    { name: "at both edges", formats: kernels({ ...run, dispatch_time: LATE, complete_time: run.end }) },
    { name: "within the tolerance", formats: kernels(early, late), options: { toleranceNs: 2 } },
  ],
  invalid: [
    {
      name: "past each edge",
      formats: kernels(early, late),
      findings: ["1 ns before it was dispatched", { message: "2 ns after it was seen", at: { line: 2 } }],
    },
  ],
  notApplicable: [
    { name: "zeros", formats: kernels({ ...run, dispatch_time: 0, complete_time: 0 }), reason: "fields" },
  ],
});

const STATISTICS = LEGACY_FILES["v1.stats.csv"];
const OF_OTHER_TIMES = STATISTICS.replace(",2,11001,5500,", ",1,11001,11001,");

const withStatistics = (statistics: string, others = {}) => ({
  path: () => scratchFolder({ "a.csv": LEGACY_FILES["v1.csv"], "a.stats.csv": statistics, ...others }),
});

describeRule(matchRecords, {
  valid: [
    { name: "v1, whose mean is cut off", ...withStatistics(STATISTICS) },
    { name: "v1 with --hip-trace", ...withStatistics(OF_OTHER_TIMES, { "a.hip_stats.csv": STATISTICS }) },
    { name: "HIP's names alone", ...withStatistics(OF_OTHER_TIMES.replace(/ \[clone .kd]|\.kd/g, "")) },
  ],
  invalid: [
    {
      name: "v1 with a call too few",
      ...withStatistics(OF_OTHER_TIMES),
      findings: [{ message: "calls is 1, but 2", at: { line: 2 } }],
    },
    {
      name: "v1's statistics of another program",
      ...withStatistics('Name,Calls,TotalDurationNs,AverageNs,Percentage\n"other",1,5,5,100.0\n'),
      findings: ["no kernel_dispatch record has this name", "no row in the statistics", "no row"],
    },
  ],
});

test.each([
  ["results_70.csv", "failed"],
  ["v1.csv", "warned"],
] as const)("a derived counter that differs in %s has %s, as only v1 merges passes", async (name, status) => {
  const folder = scratchFolder({
    [name]: LEGACY_FILES[name],
    "metrics.xml": `<gfx9>
      <metric name="SQ_WAVES" block=SQ event=4 ></metric>
      <metric name="VALUBusy" expr=SQ_WAVES*25/32 ></metric>
    </gfx9>`,
  });
  const { runs } = await check(folder, {
    rules: derivedRule.id,
    catalogue: join(folder, "metrics.xml"),
    config: { rules: { [derivedRule.id]: { options: { architecture: "gfx9" } } } },
  });
  expect(runs[0].results).toMatchObject([{ status, examined: 3, violations: 2 }]);
  expect(runs[0].results[0].findings[0].locations).toHaveLength(1);
});
