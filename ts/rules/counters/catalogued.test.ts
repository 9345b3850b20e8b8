import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { listYaml } from "../../counters/synthetic.testing.js";
import { check } from "../../engine/check.js";
import { runRule } from "../../engine/run-rule.js";
import { syntheticProfile } from "../../engine/synthetic-profile.js";
import { corpusPath, corpusTest } from "../../testing/environment.js";
import { describeRule } from "../../vitest/describe-rule.js";
import { available as availableRule } from "./available.js";
import { derived as derivedRule } from "./derived.js";
import { requested as requestedRule } from "./requested.js";
import { waveCycles as waveCyclesRule } from "./wave-cycles.js";
import { waves as wavesRule } from "./waves.js";

const folder = mkdtempSync(join(tmpdir(), "rocprof-check-test-"));
afterAll(() => rmSync(folder, { recursive: true }));
beforeEach(() => {
  vi.stubEnv("ROCM_PATH", "");
  vi.stubEnv("ROCPROFILER_METRICS_PATH", "");
});

function saved(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const catalogue = saved(
  "counter_defs.yaml",
  listYaml(
    "HIT TCC 17",
    "MISS TCC 19",
    "W SQ 4",
    "NEW SQ 9 @gfx950",
    "CUS = simd_count/simd_per_cu",
    "RATE = 100*reduce(HIT,sum)/reduce(HIT+MISS,sum)",
    "PER_CU = reduce(W,sum)/CUS",
    "BIG = RATE*1000000",
    "PEAK = reduce(HIT,max)",
    "MIXED = HIT+W",
    "LEVEL = accumulate(W,HIGH_RES)",
  ),
);
const legacyCatalogue = saved(
  "metrics.xml",
  "<gfx9><metric name=T block=TA event=1 ></metric><metric name=M expr=9+max(T,2)/T[0] ></metric></gfx9>",
);
const options = { catalogue };
const GPU = {
  logical_node_id: 2,
  name: "gfx90a",
  agent_type: "GPU",
  simd_count: 16,
  simd_per_cu: 4,
  wave_front_size: 64,
};

/** A run with one dispatch for each set of values; a list gives the instances. */
function run(dispatches: Record<string, number | number[]>[], launch = {}, agent = {}) {
  const entries = dispatches.flatMap((values, parent) =>
    Object.entries(values).map(([counter, value]) => ({ parent, counter, values: [value].flat() })),
  );
  const hasInstances = dispatches.some((values) => Object.values(values).some(Array.isArray));
  return {
    agent: [{ ...GPU, ...agent }],
    counter_collection: dispatches.map((_, at) => ({
      dispatch_id: at + 1,
      agent_label: "Agent 2",
      ...launch,
    })),
    counter_value: entries.map(({ values, ...entry }) => ({
      ...entry,
      value: values.reduce((a, b) => a + b),
    })),
    counter_instance: hasInstances
      ? entries.flatMap(({ values, ...entry }) => values.map((value) => ({ ...entry, value })))
      : [],
  };
}

const own = (expression: string) => [
  { agent_label: "Agent 2", name: "D", expression },
  { agent_label: "Agent 2", name: "W", block: "SQ" },
];

describeRule(derivedRule, {
  valid: [
    { name: "sums, printed with 6 decimals", options, records: run([{ HIT: 1, MISS: 2, RATE: 33.333333 }]) },
    { name: "a rounded input", options, records: run([{ RATE: 33.333333, BIG: 33333333.333333 }]) },
    {
      name: "the agent's constants, and a division by 0",
      options,
      records: run([
        { W: 10, PER_CU: 2.5 },
        { HIT: 0, MISS: 0, RATE: 0 },
      ]),
    },
    {
      name: "the run's own definition first",
      options,
      records: {
        ...run([{ W: [1, 2], PER_CU: 2 }]),
        counter: [{ name: "PER_CU", expression: "reduce(W,max)" }],
      },
    },
    {
      name: "inputs in another dispatch",
      options,
      records: run([{ HIT: 1, MISS: 1, RATE: 50 }, { HIT: 7 }, { MISS: 1, RATE: 3 }]),
    },
    {
      name: "a legacy catalogue",
      options: { catalogue: legacyCatalogue },
      records: run([
        { "T[0]": 2, "T[1]": 5, M: 11.5 },
        { "T[0]": 0, "T[1]": 5, M: 0 },
      ]),
    },
  ],
  invalid: [
    {
      name: "a wrong ratio",
      options,
      records: run([
        { HIT: 1, MISS: 1, RATE: 50 },
        { HIT: 1, MISS: 2, RATE: 33.333335 },
      ]),
      findings: [
        { message: /RATE of dispatch 2: is 33.333335, but 100\*reduce.* gives 33.33333333/, at: { line: 6 } },
      ],
    },
    {
      name: "more than rounding explains",
      options,
      records: run([{ RATE: 33.333333, BIG: 33333335 }]),
      findings: ["BIG of dispatch 1"],
    },
    {
      name: "a dispatch whose rows are apart",
      options,
      records: {
        ...run([{ W: 8 }, { W: 4 }, { PER_CU: 2 }, { PER_CU: 2 }]),
        counter_collection: [1, 2, 1, 2].map((dispatch_id) => ({ dispatch_id, agent_label: "Agent 2" })),
      },
      findings: ["PER_CU of dispatch 2: is 2"],
    },
    {
      name: "a maximum, from the instances",
      options,
      records: run([{ HIT: [1, 5], PEAK: 6 }]),
      findings: ["is 6, but reduce(HIT,max) gives 5"],
    },
    {
      name: "swapped operands",
      records: { ...run([{ W: [4, 8], D: [1, 2] }]), counter: own("4/W") },
      findings: ["instance 1 is 2, but 4/W gives 0.5"],
    },
    {
      name: "too few values",
      records: { ...run([{ W: [4, 8], D: 24 }]), counter: own("2*W") },
      findings: ["has 1 value, but 2*W gives 2"],
    },
  ],
  notApplicable: [
    { name: "no definitions", records: run([{ RATE: 1 }]), reason: "give --catalogue" },
    {
      name: "a missing input",
      options,
      records: run([{ HIT: 1, RATE: 1 }]),
      reason: "RATE, as MISS was not collected",
    },
    {
      name: "a maximum of sums",
      options,
      records: run([{ HIT: 6, PEAK: 5 }]),
      reason: "needs each instance's value",
    },
    {
      name: "sums of two blocks",
      options,
      records: run([{ HIT: 6, W: 1, MIXED: 5 }]),
      reason: "HIT+W needs each",
    },
    { name: "accumulation", options, records: run([{ W: 6, LEVEL: 5 }]), reason: "only the hardware" },
    {
      name: "a selection",
      records: { ...run([{ W: [1, 2], D: 1 }]), counter: own("select(W,[DIMENSION_XCC=[0]])") },
      reason: "position",
    },
    {
      name: "a cycle",
      records: { ...run([{ W: [1, 2], D: 1 }]), counter: own("D+W") },
      reason: "D is defined by itself",
    },
  ],
});

test("what rests on an installed catalogue, which may be of another release, only warns", async () => {
  vi.stubEnv("ROCPROFILER_METRICS_PATH", folder);
  const profile = syntheticProfile({ csv: run([{ W: 8, PER_CU: 3, NEW: 1 }]) });
  for (const rule of [derivedRule, availableRule]) {
    expect(await runRule({ rule, options: {} }, profile)).toMatchObject({ status: "warned", violations: 1 });
  }
});

describeRule(availableRule, {
  valid: [
    { name: "in the catalogue", options, records: run([{ W: 1, RATE: 2 }]) },
    { name: "in the run's own table", options, records: { ...run([{ D: 1 }]), counter: own("W") } },
    {
      name: "a named architecture",
      options: { catalogue, architecture: "gfx950" },
      records: { ...run([{ NEW: 1 }]), agent: [] },
    },
  ],
  invalid: [
    {
      name: "another GPU's",
      options,
      records: run([{ W: 1, NEW: 2 }, { NEW: 2 }]),
      findings: [{ message: "NEW does not exist on gfx90a, only on gfx950", at: { line: 2 } }],
    },
    {
      name: "one that the run defines only for its other GPU",
      records: {
        ...run([{ W: 1 }]),
        agent: [GPU, { logical_node_id: 3, name: "gfx1201" }],
        counter: [{ agent_label: "Agent 3", name: "W" }],
      },
      findings: ["but not for gfx90a"],
    },
    {
      name: "an unknown GPU",
      options,
      records: run([{ W: 1 }], {}, { name: "gfx1" }),
      findings: ["no counters for gfx1"],
    },
  ],
  notApplicable: [
    { name: "no catalogue", records: run([{ W: 1 }]), reason: "give --catalogue" },
    { name: "no agents", options, records: { ...run([{ W: 1 }]), agent: [] }, reason: "architecture" },
  ],
});

const input = saved("input.txt", "pmc: W\npmc: NEW MIS\n");

describeRule(requestedRule, {
  valid: [
    { name: "a named input file", options, path: saved("good.txt", "pmc: W NEW\n") },
    {
      name: "the run's own table",
      options: { input: saved("own.txt", "pmc: D") },
      records: { counter: own("W") },
    },
  ],
  invalid: [
    {
      name: "on the run's GPU",
      options: { catalogue, input },
      records: run([{ W: 1 }]),
      findings: ["NEW does not exist on gfx90a", 'did you mean "MISS"'],
    },
    {
      name: "on any GPU",
      options,
      path: input,
      findings: [{ message: "MIS does not exist on any", at: { line: 2 } }],
    },
  ],
  notApplicable: [
    { name: "no input file", options, records: run([{ W: 1 }]), reason: "no input file" },
    {
      name: "a table that may list only what was collected",
      options: { input: saved("x.txt", "pmc: X") },
      records: { counter: own("W") },
      reason: "give --catalogue",
    },
  ],
});

const launch = (grid_size: number, workgroup_size: number) => ({ grid_size, workgroup_size });
const RAGGED = { grid_x: 10, grid_y: 10, grid_z: 1, workgroup_x: 8, workgroup_y: 8, workgroup_z: 1 };

describeRule(wavesRule, {
  valid: [
    { name: "a wave for each small workgroup", records: run([{ SQ_WAVES: 64 }], launch(1024, 16)) },
    {
      name: "either wave size on RDNA",
      records: run([{ Wavefronts: 8 }, { Wavefronts: 4 }], launch(256, 64), { wave_front_size: 32 }),
    },
    { name: "partial workgroups", records: run([{ SQ_WAVES: 4 }], RAGGED) },
    { name: "a grid printed modulo 2^32", records: run([{ SQ_WAVES: 2 ** 26 + 4 }], launch(256, 256)) },
  ],
  invalid: [
    {
      name: "identical launches that read 0, 2 and 4",
      records: run([{ SQ_WAVES: 0 }, { SQ_WAVES: 2 }, { SQ_WAVES: 4 }], launch(256, 64)),
      findings: [
        "0 waves do not fit",
        { message: "256 work-items in groups of 64 make 4 waves of 64", at: { line: 2 } },
      ],
    },
    {
      name: "waves of 32 on CDNA",
      records: run([{ SQ_WAVES_sum: 8 }], launch(256, 64)),
      findings: ["8 waves"],
    },
    {
      name: "too many for partial workgroups",
      records: run([{ SQ_WAVES: 5 }], RAGGED),
      findings: ["2 to 4 waves"],
    },
  ],
  notApplicable: [
    {
      name: "nothing but zeros",
      records: run([{ SQ_WAVES: 0 }], launch(256, 64)),
      reason: "every counter is 0",
    },
  ],
});

describeRule(waveCyclesRule, {
  valid: [
    {
      name: "cycles, or no waves",
      records: run([
        { SQ_WAVES: 64, SQ_WAVE_CYCLES: 900 },
        { SQ_WAVES: 0, SQ_WAVE_CYCLES: 0 },
        { SQ_WAVES: 1 },
      ]),
    },
  ],
  invalid: [
    {
      name: "waves without cycles",
      records: run([{ SQ_WAVES: 64, SQ_WAVE_CYCLES: 0 }]),
      findings: [{ message: "is 0, though SQ_WAVES is 64", at: { line: 2 } }],
    },
  ],
});

corpusTest(
  "real runs fit the catalogue of 2025, but for four counters that gfx1201 gained later",
  async () => {
    const runs = [
      "ullm-pmc",
      "ullm-trace-pmc",
      "hipkittens-pmc",
      "hipcourse-pmc-multipass",
      "../writer/transpose",
    ];
    const report = await check(
      runs.map((name) => corpusPath("rocprofv3", name)),
      {
        rules: ["counters/avail*", "counters/deriv*", "counters/wave*"],
        catalogue: corpusPath("counters/yaml-list-2025-08/counter_defs.yaml"),
      },
    );
    const results = report.runs
      .flatMap((one) => one.results)
      .filter(({ status }) => status !== "not-applicable");
    const missing = results.flatMap(({ findings }) =>
      findings.map(({ message }) => /: (\w+) does not exist on gfx1201/.exec(message)?.[1]),
    );
    expect(missing).toEqual(["MeanOccupancyPerActiveCU", "OccupancyPercent", "VALUInsts", "Wavefronts"]);
    expect(new Set(results.map(({ rule }) => rule))).toEqual(
      new Set(["counters/available", "counters/waves"]),
    );
  },
);
