import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import {
  listYaml,
  spmDescriptor,
  spmSegment,
  TWO_EVENTS,
  TWO_SAMPLES,
} from "../../counters/synthetic.testing.js";
import { check } from "../../engine/check.js";
import { scratchFolder } from "../../testing/environment.js";
import { describeRule } from "../../vitest/describe-rule.js";
import { BUILT_IN_RULES } from "../index.js";

beforeEach(() => {
  vi.stubEnv("ROCM_PATH", "");
  vi.stubEnv("ROCPROFILER_METRICS_PATH", "");
});

const rule = (id: string) => BUILT_IN_RULES.find((candidate) => candidate.id === id)!;
const file = (text: string) => join(scratchFolder({ "defs.yaml": text }), "defs.yaml");

for (const [name, counter, message] of [
  ["syntax", "A = accumlate(W,LOW_RES)", 'did you mean "accumulate"'],
  ["references", "A = V", "uses V"],
  ["cycles", "A = A+W", "A -> A"],
  ["duplicates", "W SQ 5", "defined twice"],
  ["shared-events", "A SQ 4", "as W does"],
  ["evaluation", "A = W*1.5", "1.5 as 1"],
] as const) {
  describeRule(rule(`catalogue/${name}`), {
    valid: [{ name: "a sound catalogue", path: () => file(listYaml("W SQ 4", "A = W*2")) }],
    invalid: [
      {
        name: counter,
        path: () => file(listYaml("W SQ 4", counter)),
        findings: [{ message, at: { line: 4 } }],
      },
    ],
    notApplicable: [
      {
        name: "a run",
        records: { kernel_dispatch: [{ start: 1 }] },
        reason: "no file in a counter catalogue",
      },
    ],
  });
}

test("extra counters need their catalogue, and another revision is not merged onto it", async () => {
  const status = async (path: string, catalogue?: string) =>
    (await check(path, { rules: "catalogue/*", catalogue })).runs[0]!.results.map((result) => result.status);
  const [base, extra] = [file(listYaml("W SQ 4")), file(listYaml("A = W*2"))];
  expect((await status(extra))[1]).toBe("not-applicable");
  expect(new Set(await status(extra, base))).toEqual(new Set(["passed"]));
  expect(new Set(await status(file(listYaml("W SQ 5")), base))).toEqual(new Set(["passed"]));
});

test("a damaged catalogue fails once, with its line", async () => {
  const { results } = (await check(file("rocprofiler-sdk:\n  counters:\n  - a: b: c\n"))).runs[0]!;
  expect(results.filter(({ status }) => status !== "not-applicable" && status !== "passed")).toMatchObject([
    { rule: "structure/readable", findings: [{ locations: [{ line: 3 }] }] },
  ]);
});

const WHOLE = spmSegment(TWO_EVENTS, 5n, { 4: 1 });
const dump =
  (buffers: Record<number, Buffer>, shape = {}) =>
  () =>
    scratchFolder({
      "spm_header.bin": spmDescriptor({ ...TWO_EVENTS, ...shape }),
      ...Object.fromEntries(Object.entries(buffers).map(([xcc, bytes]) => [`spm_buffer_${xcc}.bin`, bytes])),
    });
const valid = [
  {
    name: "equal timestamps, and an XCC count of 0",
    path: dump({ 0: Buffer.concat([WHOLE, WHOLE]) }, { xccs: 0 }),
  },
];
const bare = () => scratchFolder({ "spm_buffer_0.bin": WHOLE });

describeRule(rule("spm/descriptor"), {
  valid,
  invalid: [
    {
      name: "an index",
      path: dump({ 0: WHOLE }, { map: [32] }),
      findings: [{ message: "out of range", at: { offset: 32 } }],
    },
    {
      name: "too few events",
      path: dump({ 0: WHOLE }),
      options: { events: "6:0:4" },
      findings: ["list of events has 1"],
    },
    { name: "none", path: bare, status: "warned", findings: ["nothing was decoded"] },
  ],
});

describeRule(rule("spm/files"), {
  valid,
  invalid: [
    {
      name: "a missing XCC",
      path: dump({ 0: WHOLE }, { xccs: 2 }),
      findings: ["missing, though the descriptor has 2 XCCs"],
    },
    { name: "a further XCC", path: dump({ 0: WHOLE, 1: WHOLE }), status: "warned", findings: ["left out"] },
  ],
});

describeRule(rule("spm/segments"), {
  valid,
  invalid: [
    {
      name: "a cut",
      path: dump({ 0: WHOLE.subarray(0, 9) }),
      findings: [{ message: "9 < 192", at: { offset: 0 } }],
    },
  ],
  notApplicable: [
    { name: "no descriptor", path: bare, reason: "no spm_header.bin" },
    { name: "an empty buffer", path: dump({ 0: Buffer.alloc(0) }), reason: "no samples" },
  ],
});

describeRule(rule("spm/timestamps"), {
  valid,
  invalid: [
    {
      name: "a step back",
      path: dump({ 0: Buffer.concat([WHOLE, spmSegment(TWO_EVENTS, 4n)]) }),
      findings: [{ message: "timestamp 4 (last timestamp 5)", at: { offset: 192 } }],
    },
  ],
});

describeRule(rule("spm/no-data"), {
  valid,
  invalid: [
    {
      name: "one word",
      path: dump({ 0: TWO_SAMPLES }),
      findings: [{ message: "1 of 4 words", at: { offset: 128 } }],
    },
  ],
});

test("the descriptor can be an option, and catalogues and input files in a searched folder are left alone", async () => {
  const others = { "counter_defs.yaml": listYaml("A = B"), "input.txt": "pmc: NOPE" };
  const folder = scratchFolder({ "spm_buffer_0.bin": WHOLE, page: spmDescriptor(TWO_EVENTS), ...others });
  const config = { rules: { "spm/*": { options: { descriptor: join(folder, "page") } } } };
  const report = await check(folder, { config, strict: true });
  expect(report).toMatchObject({ ok: true, runs: [{ files: [join(folder, "spm_buffer_0.bin")] }] });
  expect(report.runs[0]!.results).toContainEqual(
    expect.objectContaining({ rule: "spm/segments", status: "passed" }),
  );
});
