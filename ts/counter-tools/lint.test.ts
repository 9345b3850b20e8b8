import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { listYaml } from "../counters/synthetic.testing.js";
import { corpusPath, corpusTest, scratchFolder } from "../testing/environment.js";
import { lintCatalogue } from "./index.js";

beforeEach(() => {
  vi.stubEnv("ROCM_PATH", "");
  vi.stubEnv("ROCPROFILER_METRICS_PATH", "");
});

async function lint(...texts: string[]): Promise<string[]> {
  const folder = scratchFolder({ ...texts });
  const findings = await lintCatalogue(texts.map((_, at) => join(folder, String(at))));
  return findings.map(
    ({ severity, rule, locations, message }) =>
      `${severity} ${rule} ${locations.map(({ line }) => line)} ${message}`,
  );
}

const BASE = ["W SQ 4", "T TCC 17"];

test.each([
  [["A = reduce(W,sum)/reduce(T,max)*2.0", "B = A-1-simd_count", "C = W/2", "D = accumulate(W,LOW_RES)"]],
  [["A = reduce(W,sum,[DIMENSION_XCC])", "B = A*1", "C = accumulate(T,NONE)", "E SQ 4 @gfx942"]],
])("finds nothing in %j", async (counters) => expect(await lint(listYaml(...BASE, ...counters))).toEqual([]));

test.each([
  [["A = W+"], /^error catalogue\/syntax 5 A \(gfx90a\): expected a number/],
  [["A = (W))/1024"], /^error catalogue\/syntax 5 .*drop the rest/],
  [["A SQ 0x10"], /^error catalogue\/syntax 5 .*not a decimal number/],
  [["A SQ 18446744073709551616"], /at most 64 bits/],
  [["A-B SQ 1"], /not made of letters/],
  [["WAVES SQ 5", "A = waves"], /^error catalogue\/references 6 .*uses waves.*did you mean "WAVES"/],
  [["A = W @gfx90a,gfx942,gfx950"], /^error catalogue\/references 5 A \(gfx942, gfx950\): uses W/],
  [["A = B+1", "B = C", "C = A*A", "D = A"], /^error catalogue\/cycles 5,6,7 .*A -> B -> C -> A/],
  [["A = A"], /^error catalogue\/cycles 5 /],
  [["W SQ 5"], /^error catalogue\/duplicates 3,5 W \(gfx90a\): is defined twice/],
  [["A SQ 5 @gfx90a,gfx90a"], /^error catalogue\/duplicates 5 /],
  [["simd_count = 4"], /^error catalogue\/duplicates 5 .*also a constant/],
  [["A SQ 04"], /^warning catalogue\/shared-events 5,3 .*SQ event 4, as W does/],
  [
    ["S = reduce(T,sum)", "V = W*2", "A = S/V"],
    /^warning catalogue\/evaluation 7 .*swaps the operands of "S\/V"/,
  ],
  [["A = 100-W"], /swaps the operands/],
  [["A = W*0.5"], /^error catalogue\/evaluation 5 .*0.5 as 0/],
  [["A = W*1e3"], /1e3 as 1$/],
  [["A = W/4294967296"], /4294967296 as 0$/],
  [["A = reduce(W,sum,[DIMENSION_XCC])", "B = (A)"], /^error catalogue\/evaluation 6 .*loses the dimensions/],
  [["A = select(W,[DIMENSION_XCC=[0]])", "B = A"], /loses the picks/],
  [
    ["S = reduce(W,sum)", "A = accumulate(W,HIGH_RES)/S"],
    /^error catalogue\/evaluation 6 .*one result for both/,
  ],
  [["A = accumulate(T,HIGH_RES)"], /only a basic counter of block SQ/],
  [["A = W/num_xcc"], /^warning catalogue\/evaluation 5 .*num_xcc but evaluates it to 0/],
])("finds the one fault of %j", async (counters, finding) => {
  expect(await lint(listYaml(...BASE, ...counters))).toEqual([expect.stringMatching(finding)]);
});

test("lists more findings than a report keeps", async () => {
  expect(await lint(listYaml(...BASE, ...Array.from({ length: 99 }, (_, at) => `A${at} = V`)))).toHaveLength(
    99,
  );
});

test("a key that the map form repeats is a duplicate, with both lines", async () => {
  const entry = "A:\n  architectures:\n    gfx9: {block: SQ, event: 1}\n";
  expect(await lint(entry + entry)).toEqual([expect.stringContaining("catalogue/duplicates 1,4")]);
});

test("the list form needs a description", async () => {
  const text = listYaml("A SQ 1").replace("description: About A, ", "");
  expect(await lint(text)).toEqual([expect.stringContaining("syntax 3 A has no description")]);
});

test("extra counters are judged with their catalogue, given or installed, and must be of its form", async () => {
  const extra = listYaml("A = W*2");
  expect(await lint(listYaml(...BASE), extra)).toEqual([]);
  expect(await lint(extra)).toEqual([expect.stringContaining("name their catalogue before this file")]);
  const old = "A:\n  architectures:\n    gfx90a: {expression: W}\n";
  expect(await lint(listYaml(...BASE), old)).toEqual([
    expect.stringContaining("would not read its counters"),
  ]);
  vi.stubEnv("ROCM_PATH", scratchFolder({ "share/rocprofiler-sdk/config.yaml": listYaml(...BASE) }));
  expect(await lint(extra)).toEqual([]);
});

test("legacy sums group from the right, which matters only after a minus", async () => {
  const metrics = ["A+A-A", "(A-A)-A", "A-A+1", "sum(E0,2)"].map(
    (text, at) => `<metric name=E${at} expr=${text} ></metric>`,
  );
  expect(
    await lint(["<gfx9><metric name=A block=SQ event=1 ></metric>", ...metrics, "</gfx9>"].join("\n")),
  ).toEqual([
    expect.stringContaining('evaluation 4 E2 (gfx9): the profiler computes "A-A+1" as "A-(A+1)"'),
    expect.stringContaining("references 5 E3 (gfx9): uses sum(E0,2), but only a basic counter has instances"),
  ]);
});

test.each([
  ["# pmc: NOT\npmc : W, T:device=0\npmc: NOPE # why\nkernel: k\n", 3],
  ['{"jobs": [\n{"pmc": ["W"]},\n{"pmc_groups": [["T"],\n["NOPE"]]}]}', 4],
  ["jobs:\n  - pmc:\n    - W\n    - NOPE\n", 4],
  ['<metric range="" ></metric>\n<metric name=W,NOPE ></metric>', 2],
])("an input file's counters must exist: %j", async (input, line) => {
  expect(await lint(input, listYaml(...BASE))).toEqual([
    `error counters/requested ${line} NOPE does not exist on any architecture`,
  ]);
});

corpusTest("of the shipped catalogues only the misspelt one has errors, in 36 rows", async () => {
  const warned: string[] = [];
  for (const name of readdirSync(corpusPath("counters"))) {
    const folder = corpusPath("counters", name);
    const findings = await lintCatalogue(readdirSync(folder).map((file) => join(folder, file)));
    const errors = findings.filter(({ severity }) => severity === "error");
    expect(
      errors.flatMap(({ architectures }) => architectures),
      name,
    ).toHaveLength(name === "yaml-real-typo" ? 36 : 0);
    for (const { message } of errors) expect(message).toContain('unknown function "accumlate"');
    warned.push(...findings.map(({ counter }) => `${name} ${counter}`));
  }
  const known = [
    "v1-xml TCC_EA_READBW",
    "yaml-map-2024-07 MemUnitBusy",
    "yaml-list-2025-08 TCC_EA0_WRREQ_ATOMIC_DRAM_32B",
  ];
  expect(warned).toEqual(expect.arrayContaining(known));
});
