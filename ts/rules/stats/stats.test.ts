import { editedRun } from "../../testing/runs.js";
import { describeRule } from "../../vitest/describe-rule.js";
import { matchRecords } from "./match-records.js";
import { rowConsistent } from "./row-consistent.js";

const row = {
  domain: "hip_api",
  name: "f",
  calls: 2,
  total: 40,
  min: 10,
  max: 30,
  mean: 20,
  stddev: 14.142136,
  stddev_precision: 5e-7,
};
const changed = (cells: object) => ({ statistic: [{ ...row, ...cells }] });

describeRule(rowConsistent, {
  valid: [
    {
      name: "a domain without records, as ROCm 6.2 lists it",
      records: {
        domain_statistic: [{ name: "MARKER", calls: 0, total: 0, min: 0, max: 0, mean: Number.NaN }],
      },
    },
    { name: "equal durations", records: changed({ min: 20, max: 20, stddev: 0 }) },
    { name: "a rounded mean", records: changed({ calls: 3, mean: 13.333333, mean_precision: 5e-7 }) },
  ],
  invalid: [
    { name: "no calls", records: changed({ calls: 0 }), findings: ["0 calls"] },
    {
      name: "a domain with time but no calls",
      records: { domain_statistic: [{ ...row, calls: 0 }] },
      findings: ["0 calls"],
    },
    {
      name: "a wrong mean",
      records: changed({ mean: 20.000001, mean_precision: 5e-7 }),
      findings: [{ message: "40 ns over 2 calls is 20", at: { line: 1 } }],
    },
    { name: "a mean below the minimum", records: changed({ min: 21 }), findings: ["not between"] },
    {
      name: "one call with a deviation",
      records: changed({ calls: 1, total: 20, min: 20, max: 20 }),
      findings: ["one call has the deviation"],
    },
    {
      name: "a name twice",
      records: { statistic: [row, row] },
      findings: [{ message: "has a row already", at: { line: 2 } }],
    },
  ],
});

const lasting = (...durations: number[]) =>
  durations.map((duration) => ({ name: "f", start: 100, end: 100 + duration }));
const hip_api = lasting(10, 30);
const four = { calls: 4, total: 80, stddev: 8.326664 };
const shares = (...rows: number[][]) => ({
  statistic: rows.map(([total, percentage], index) => ({
    name: `f${index}`,
    total,
    percentage,
    percentage_precision: 0.005,
  })),
});

describeRule(matchRecords, {
  valid: [
    {
      name: "a row and its domain",
      records: { hip_api, statistic: [row], domain_statistic: [{ ...row, name: "HIP_API" }] },
    },
    { name: "records in another format", formats: { json: { hip_api }, csv: { statistic: [row] } } },
    {
      name: "a doubled row, which is left to stats/row-consistent",
      records: { statistic: [0, 1].map(() => ({ ...row, percentage: 100 })), domain_statistic: [row] },
    },
    { name: "percentages alone", records: shares([2, 66.67], [1, 33.33]) },
  ],
  invalid: [
    ...["hip", "hsa", "marker"].map((stem) => ({
      name: `a lost record, by ROCm 6.2's ${stem}_stats.csv`,
      path: () =>
        editedRun(
          { [`${stem}_api_trace.csv`]: (text) => text.replace(/\n.*/, "") },
          { era: "6.2", formats: ["csv"], stats: true, kernels: 1, threads: 1 },
        ),
      findings: [/by the records|no \w+ record has this name/],
    })),
    ...Object.entries({ calls: 3, total: 41, min: 9, max: 31, mean: 20.1, stddev: 14.142137 }).map(
      ([name, value]) => ({
        name: `a wrong ${name}`,
        records: { hip_api, ...changed({ [name]: value }) },
        findings: [{ message: `${name} is ${value}, but`, at: { line: 1 } }],
      }),
    ),
    ...Object.entries({ changed: lasting(10, 18, 31, 22), surplus: lasting(10, 18, 25, 22, 30) }).map(
      ([how, calls]) => ({
        name: `a ${how} record is pointed at, and once`,
        records: {
          hip_api: calls,
          ...changed(four),
          domain_statistic: [{ ...row, ...four, name: "HIP_API" }],
        },
        findings: [{ message: "this one record would account for it", at: { line: 3 } }],
      }),
    ),
    {
      name: "a lost record",
      records: { hip_api: lasting(10, 18, 30), ...changed(four) },
      findings: ["one record of 22 ns is missing"],
    },
    {
      name: "a row for the wrong name",
      records: { hip_api, ...changed({ name: "g" }) },
      findings: ["no hip_api record has this name", '"f" has 2 records, but no row'],
    },
    {
      name: "a domain against its own statistics",
      records: { statistic: [row], domain_statistic: [{ ...row, calls: 3 }] },
      findings: ["calls is 3, but 2 by the domain's own"],
    },
    {
      name: "the row whose maximum its domain does not know",
      records: {
        statistic: [row, { ...row, name: "g", max: 31 }],
        domain_statistic: [{ ...row, calls: 4, total: 80 }],
      },
      findings: [{ message: "max is 30, but 31", at: { line: 2 } }],
    },
    {
      name: "a domain whose own statistics are empty",
      records: { statistic: [], domain_statistic: [row] },
      findings: [{ message: "have no rows", at: { line: 1 } }],
    },
    {
      name: "a domain without a row",
      records: { statistic: [row], domain_statistic: [{ domain: "hsa_api" }] },
      findings: ["hip_api has statistics, but no row"],
    },
    {
      name: "a wrong percentage",
      records: shares([2, 66.67], [1, 33.35]),
      findings: [{ message: "percentage is 33.35", at: { line: 2 } }],
    },
    {
      name: "the top of a longer table",
      records: shares([2, 50], [1, 25]),
      status: "warned",
      findings: ["rows are missing"],
    },
    {
      name: "the profiler's overflow, on two calls of 3 s",
      records: {
        hip_api: lasting(3e9, 3e9),
        ...changed({
          total: 6e9,
          min: 3e9,
          max: 3e9,
          mean: 3e9,
          stddev: 3037000499.98,
          stddev_precision: 0.005,
        }),
      },
      status: "warned",
      findings: ["but truly 0: a known defect"],
    },
  ],
  notApplicable: [{ name: "no records", records: { statistic: [row] }, reason: "not the records" }],
});
