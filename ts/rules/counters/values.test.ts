import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { checkSynthetic, namedProfile, resultsOf } from "../../engine/jobs.testing.js";
import { check } from "../../index.js";
import { corpusPath, corpusTest, scratchFolder } from "../../testing/environment.js";
import { examplesOf } from "../../testing/manual.js";
import { describeRule } from "../../vitest/describe-rule.js";
import { allZero } from "./all-zero.js";
import { complete } from "./complete.js";
import { counts } from "./counts.js";
import { dead } from "./dead.js";
import { laws } from "./laws.js";
import { vetLaw } from "./values/law.js";
import { LIFE, WAVE_CYCLES } from "./values/laws/life.js";
import { blockOf, parseName } from "./values/names.js";
import { BUILT_IN_LAWS } from "./values/options.js";
import { reportLawsAcrossPasses } from "./values/verdicts.js";
import { waves } from "./waves.js";

const MI300 = {
  name: "gfx942",
  cu_count: 304,
  num_xcc: 8,
  max_engine_clk_fcompute: 2100,
  wave_front_size: 64,
};
const RADEON = {
  name: "gfx1201",
  cu_count: 64,
  num_xcc: 1,
  max_engine_clk_fcompute: 2350,
  wave_front_size: 32,
};
const LAUNCH = { grid_size: 2 ** 20, workgroup_size: 256, start: 1000, end: 101_000 };

/** A dispatch of 16,384 waves of 64 and 100 µs for each object of counters. */
const run = (dispatches, launch = {}, gpu = MI300) => ({
  ...(gpu && { agent: [{ logical_node_id: 1, agent_type: "GPU", ...gpu }] }),
  counter_collection: dispatches.map((_, index) => ({
    dispatch_id: index + 1,
    agent: 1,
    ...LAUNCH,
    ...launch,
  })),
  counter_value: dispatches.flatMap((counters, parent) =>
    Object.entries(counters).map(([counter, value]) => ({ parent, counter, value })),
  ),
});
const one = (counters, ...rest) => ({ records: run([counters], ...rest) });
/** GPUBusy makes it more than a list of counts that fit one pass. */
const merged = (counters) => ({ formats: { "legacy-csv": run([{ ...counters, GPUBusy: 99 }]) } });
const instances = (name, value, length = 16) =>
  Object.fromEntries(Array.from({ length }, (_, index) => [`${name}[${index}]`, value]));

async function complaints(records, options = {}) {
  const report = await checkSynthetic({ a: { json: records } }, { rules: "counters/*", ...options });
  return report.runs[0].results.filter(({ status }) => status !== "passed" && status !== "not-applicable");
}

describeRule(counts, {
  valid: [
    { name: "fractions of derived counters", ...one({ FETCH_SIZE: 0.5, TA_BUSY_avr: 1.5, TA_UTIL: 2.5 }) },
    { name: "a team's ratio with a block's prefix", records: run([{ TCC_MINE: 0.5 }, { TCC_MINE: 1 }]) },
  ],
  invalid: [
    {
      name: "a negative count",
      ...one({ A: 1, TCC_HIT_sum: -3 }),
      findings: [{ message: "is -3", at: { line: 2 } }],
    },
    {
      name: "a negative instance that its sum hides, and one that it shows",
      records: {
        ...run([{ SQ_INSTS: 8, TCC_HIT: -1 }]),
        counter_instance: [
          ["SQ_INSTS", 9],
          ["SQ_INSTS", -1],
          ["TCC_HIT", 1],
          ["TCC_HIT", -2],
        ].map(([counter, value]) => ({ parent: 0, counter, value })),
      },
      findings: [/^TCC_HIT.*is -1/, { message: /^SQ_INSTS.*in one instance/, at: { line: 2 } }],
    },
    { name: "half an event", ...one({ SQ_INSTS_VALU: 10.5 }), findings: ["counted whole"] },
    { name: "a negative difference", ...one({ VFetchInsts: -0.5 }), status: "warned", findings: ["is -0.5"] },
    {
      name: "wrapped",
      ...one({ GRBM_COUNT: 2 ** 64 - 2048 }),
      status: "warned",
      findings: ["lost its sign"],
    },
    {
      name: "perhaps a mean of passes",
      ...merged({ SQ_INSTS: 1e5 + 0.5 }),
      status: "warned",
      findings: ["whole"],
    },
    {
      name: "one fraction of an unknown hardware counter",
      records: run([{ TCC_NEW: 7 }, { TCC_NEW: 7.5 }, { TCC_NEW: 8 }]),
      status: "warned",
      findings: [{ message: "7.5", at: { line: 2 } }],
    },
  ],
});

describeRule(allZero, {
  valid: [
    { name: "a kernel without LDS", ...one({ SQ_INSTS_LDS: 0, SQ_ACCUM_PREV_HIRES: 0, LDSBankConflict: 0 }) },
    { name: "rare events", ...one({ SPI_RA_BAR_CU_FULL_CSN: 0, TCC_EA_RDREQ_32B_sum: 0, "TCC_HIT[0]": 0 }) },
  ],
  invalid: [
    {
      name: "only the counters that should count are named",
      ...one({ GL2C_EA_RDREQ_128B_sum: 0, SQ_INSTS_LDS: 0 }, {}, RADEON),
      findings: ["every value of GL2C_EA_RDREQ_128B_sum is 0"],
    },
  ],
});

describeRule(dead, {
  valid: [
    {
      name: "unused resources",
      ...one({ SQ_WAVES: 16384, SQ_INSTS_LDS: 0, WRITE_SIZE: 0, SQ_LEVEL_WAVES: 0 }),
    },
    {
      name: "an empty kernel",
      ...one({ GRBM_COUNT: 9000, SQ_INSTS_VALU: 0 }, { grid_size: 256, end: 3000 }),
    },
    { name: "one dispatch that hit the cache", records: run([{ FETCH_SIZE: 0 }, { FETCH_SIZE: 8 }]) },
    { name: "one idle channel", ...one({ ...instances("TCC_REQ", 0), "TCC_REQ[3]": 9 }) },
  ],
  invalid: [
    {
      name: "each dead counter, once",
      records: run(Array(3).fill({ Wavefronts: 32768, VALUInsts: 0, FETCH_SIZE: 0 }), {}, RADEON),
      findings: [
        { message: /^VALUInsts.*is 0 in all 3 dispatches/, at: { line: 2 } },
        { message: /^FETCH_SIZE/, at: { line: 3 } },
      ],
    },
    {
      name: "a clock that stops for one dispatch",
      records: run([{ GRBM_COUNT: 1e6 }, { GRBM_COUNT: 0 }]),
      findings: [{ message: "is 0, though the GPU's clock runs", at: { line: 2 } }],
    },
    {
      name: "LDS that is allocated",
      ...one({ SQ_WAVES: 16384, SQ_INSTS_LDS: 0 }, { lds_block_size: 512 }),
      findings: ["SQ_INSTS_LDS"],
    },
    {
      name: "no scalar instruction",
      ...one({ VALUInsts: 9, SALUInsts: 0 }, { end: 1e6 }),
      findings: ["SALUInsts"],
    },
    { name: "without an agent", ...one({ A: 1, TCC_REQ_sum: 0 }, {}, null), findings: ["TCC_REQ_sum"] },
    {
      name: "every channel",
      ...one({ A: 1, ...instances("TCC_REQ", 0) }),
      findings: Array(10).fill("TCC_REQ["),
    },
  ],
});

/** The launch of `run` in waves of 32 and of 64. */
const [NARROW, WIDE] = [{ SQ_WAVES: 32768 }, { SQ_WAVES: 16384 }];

function ofOwnKernels(dispatches, launch, gpu) {
  const records = run(dispatches, launch, gpu);
  for (const record of records.counter_collection) record.kernel_id = record.dispatch_id;
  return records;
}

describeRule(waves, {
  valid: [
    { name: "kernels of either wave size", records: ofOwnKernels([NARROW, WIDE], {}, RADEON) },
    { name: "the same without agents", records: ofOwnKernels([NARROW, WIDE], { sgpr_count: 128 }, null) },
    {
      name: "the XCCs together fit the grid",
      records: {
        ...run([{}]),
        counter_value: [0, 1].map((xcc) => ({ parent: 0, xcc, counter: "SQ_WAVES", value: 8192 })),
      },
    },
  ],
  invalid: [
    { name: "one XCC's waves alone", ...one({ SQ_WAVES: 2048 }), findings: ["2048 waves"] },
    {
      name: "half the waves of the kernel's other dispatches",
      records: run([WIDE, NARROW, NARROW], { kernel_id: 1 }, RADEON),
      findings: [{ message: "32768 waves of 32, the size that other dispatches show", at: { line: 1 } }],
    },
    {
      name: "twice the waves, where only the registers tell the GPU",
      records: ofOwnKernels([WIDE, NARROW], { sgpr_count: 16 }, null),
      findings: [{ message: "16384 waves of 64, the size", at: { line: 2 } }],
    },
  ],
});

const own = (law) => ({ options: { laws: { mine: law } } });
const L2 = { TCC_HIT_sum: 6e5, TCC_MISS_sum: 4e5, TCC_REQ_sum: 1e6 };

describeRule(laws, {
  valid: [
    { name: "a sum", ...one(L2) },
    { name: "some terms of a sum", ...one({ TCC_HIT: 1, TCC_REQ: 1e6 }) },
    { name: "passes that differ a little", ...merged({ ...L2, TCC_REQ_sum: 1.1e6 }) },
    { name: "cycles of other passes", ...merged({ SQ_WAIT_ANY: 4e6, SQ_WAVE_CYCLES: 1e6 }) },
    { name: "cycles summed over XCCs", ...one({ GRBM_COUNT: 8 * 2100 * 150 }) },
    { name: "two instructions at once", ...one({ VALUBusy: 180 }, {}, { ...MI300, name: "gfx950" }) },
    { name: "a clock of 0", ...one({ GRBM_COUNT: 2e6 }, {}, { ...MI300, max_engine_clk_fcompute: 0 }) },
    {
      name: "percentages of single XCCs",
      records: {
        ...run([{}]),
        counter_value: [0, 1].flatMap((xcc) =>
          ["GPUBusy", "GRBM_COUNT"].map((counter) => ({ parent: 0, xcc, counter, value: 90 })),
        ),
      },
    },
    {
      name: "a wider tolerance",
      ...one({ ...L2, TCC_REQ_sum: 2e6 }),
      options: { laws: { "l2-hits": { tolerance: 0.5 } } },
    },
    {
      name: "a law turned off",
      ...one({ GPUBusy: 800, ...L2 }),
      options: { laws: { percentages: { severity: "off" } } },
    },
    { name: "more overhead", ...one({ GRBM_COUNT: 1.6e8 }), options: { overheadNs: 1e7 } },
    {
      name: "a team's law elsewhere",
      ...one({ ...L2, A: 1 }),
      ...own({ holds: "A > 1", architectures: ["gfx90a"] }),
    },
  ],
  invalid: [
    {
      name: "a sum",
      ...one({ ...L2, TCC_REQ_sum: 1.1e6 }),
      findings: ["TCC_HIT_sum + TCC_MISS_sum is 1000000, but should be TCC_REQ_sum, which is 1100000"],
    },
    { name: "one term above the sum", ...one({ TCC_HIT: 2e6, TCC_REQ: 1e6 }), findings: ["law l2-hits"] },
    {
      name: "passes that differ much",
      ...merged({ ...L2, TCC_REQ_sum: 2e6 }),
      findings: ["separate passes"],
    },
    {
      name: "cycles of one pass",
      ...one({ SQ_WAIT_ANY: 4e6, SQ_WAVE_CYCLES: 1e6 }),
      findings: ["wave-states"],
    },
    {
      name: "a hit rate",
      ...one({ L2CacheHit: 207 }),
      status: "failed",
      findings: ["is 207, but can be at most 100"],
    },
    { name: "a percentage in lower case", ...one({ memunitbusy: 120 }), findings: ["law percentages"] },
    { name: "too many cycles", ...one({ GRBM_GUI_ACTIVE: 1.6e8 }), findings: [/at most \d+ in 100000 ns/] },
    { name: "too many for any GPU", ...one({ GRBM_GUI_ACTIVE: 1.6e8 }, {}, null), findings: ["clock-rate"] },
    { name: "too few cycles", ...one({ GRBM_COUNT: 1e6 }, { end: 1e8 }), findings: ["clock-runs"] },
    { name: "stalls", ...one({ MemUnitStalled: 60, MemUnitBusy: 40 }), findings: ["memory-stalls"] },
    { name: "conflicts", ...one({ SQ_LDS_BANK_CONFLICT: 1e5, SQ_INSTS_LDS: 1 }), findings: ["take turns"] },
    { name: "too many bytes", ...one({ FETCH_SIZE: 1e7 }), findings: ["law bandwidth"] },
    { name: "workgroups", ...one({ SPI_CSN_NUM_THREADGROUPS: 4000 }), findings: ["should be 4096"] },
    {
      name: "one channel",
      ...one({ ...instances("TCC_HIT", 5000), ...instances("TCC_REQ", 5000), "TCC_HIT[9]": 9000 }),
      findings: [{ message: "TCC_HIT[9] is 9000", at: { line: 10 } }],
    },
    {
      name: "channels above their total",
      ...one({ ...instances("TCC_READ", 1e5), TCC_READ_sum: 1e6 }),
      findings: ["add up"],
    },
    { name: "two spellings", ...one({ TCC_HIT: 500, TCC_HIT_sum: 900 }), findings: ["both name one count"] },
    {
      name: "a team's comparison",
      ...one({ A: 112, B_sum: 50 }),
      ...own({ holds: "A == 2 * B", tolerance: 0.1, reason: "we say so", severity: "error" }),
      status: "failed",
      findings: ["A is 112, but should be 2 * B_sum, which is 100: we say so (law mine)"],
    },
    {
      name: "a team's formula",
      ...one({ A: 3 }),
      ...own({ holds: "A % 2 == 0 or A > grid_size" }),
      findings: ["is false, as A is 3"],
    },
    {
      name: "a team's list",
      records: run([{ MY_A: 1, MY_B: 2 }]),
      ...own({ each: ["MY_*"], holds: "value < 2", when: "duration > 50us" }),
      findings: ["MY_B is 2, but must be below 2"],
    },
  ],
  notApplicable: [
    { name: "unknown counters", ...one({ A: 1 }), reason: "no law" },
    {
      name: "a name of its own in each row",
      records: run(Array.from({ length: 4000 }, (_, at) => ({ [`SQ_${at}`]: 1 }))),
      reason: "fewer than 1 in 256",
    },
  ],
});

const [AB, A, C] = [{ A: 1, B: 1 }, { A: 1 }, { C: 1 }];
const wide = (cells) => ({
  path: () =>
    scratchFolder({
      "pmc_perf.csv": `Dispatch_ID,Kernel_Name,GPU_ID,Grid_Size,SQ_WAVES,TCC_HIT[0],TCC_HIT[1]\n0,k,2,64,${cells}\n`,
    }),
});

const LONG_FORM = `GPU_ID,Dispatch_ID,Grid_Size,Workgroup_Size,Kernel_Name,Start_Timestamp,End_Timestamp,Counter_Name,Counter_Value
2,0,64,64,k,1000,9000,TCC_HIT_sum,
2,0,64,64,k,1000,9000,SQ_WAVES,1.0
`;

/** Twenty traced launches of one kernel, of which those with these ids have no counters. */
function without(...ids) {
  const launches = Array.from({ length: 20 }, (_, row) => ({ dispatch_id: row + 1, kernel_id: 1 }));
  const counted = launches.filter(({ dispatch_id }) => !ids.includes(dispatch_id));
  return {
    records: { ...run(counted.map(() => A)), kernel_dispatch: launches, counter_collection: counted },
  };
}

describeRule(complete, {
  valid: [
    { name: "a filter that leaves out the warm-up", ...without(1) },
    { name: "a filter that stops early", ...without(20) },
    { name: "a filter of two ranges", ...without(3, 4, 5) },
    { name: "groups that take turns", records: run([AB, C, AB]) },
    { name: "one group within another, in turns of two", records: run([AB, AB, A, A, AB, AB, A, A, AB]) },
    { name: "a channel that the GPU lacks", ...wide("1,5,") },
  ],
  invalid: [
    {
      name: "a lost value",
      records: run([AB, A, AB]),
      findings: [{ message: "it has no B", at: { line: 2 } }],
    },
    {
      name: "a launch without counters",
      ...without(7),
      findings: [{ message: "19 of the 20", at: { line: 7 } }],
    },
    { name: "from the middle on", records: run([AB, AB, A, A]), findings: ["no B", "no B"] },
    { name: "lost while taking turns", records: run([AB, C, A, C, AB, C]), findings: ["no B"] },
    {
      name: "a bare record",
      records: run([AB, {}, AB]),
      findings: [{ message: "no counter value", at: { line: 2 } }],
    },
    {
      name: "an empty column",
      ...wide("1,,5"),
      findings: [{ message: "TCC_HIT[0] has no value", at: { line: 1 } }],
    },
    {
      name: "empty cells in the long form",
      path: () => scratchFolder({ "pmc_perf.csv": LONG_FORM }),
      findings: [{ message: "TCC_HIT_sum has no value", at: { line: 2 } }],
    },
    { name: "only empty columns", ...wide(",,"), findings: ["SQ_WAVES", "TCC_HIT[0]", "TCC_HIT[1]"] },
  ],
});

test("a fault is found in any chunk of a long table, and on either side of an edge", async () => {
  const faulty = [0, 2730, 2731, 5999];
  const dispatches = Array.from({ length: 6000 }, (_, at) => ({
    ...L2,
    ...(faulty.includes(at) && { TCC_HIT_sum: 9e5 }),
  }));
  const [{ findings }] = await complaints(run(dispatches));
  expect(findings.map(({ locations }) => locations[0].line)).toEqual(faulty.map((at) => 3 * at + 1));
});

describe("each counter gets one verdict", () => {
  const SUMS = {
    ...L2,
    TCC_READ_sum: 7e5,
    TCC_WRITE_sum: 3e5,
    TCC_ATOMIC_sum: 0,
    TCC_STREAMING_REQ_sum: 8e5,
  };
  test.each([
    ["counters/counts", { TCC_REQ_sum: -1e6 }],
    ["counters/finite", { TCC_REQ_sum: Number.POSITIVE_INFINITY }],
    ["counters/dead", { TCC_REQ_sum: 0 }],
    ["counters/laws", { TCC_REQ_sum: 5e5 }],
    ["counters/laws", { TCC_REQ_sum: 5e13 }],
    ["counters/waves", { SQ_WAVES: 5e8 }],
  ])("from %s, for %o", async (rule, change) => {
    const results = await complaints(run([{ ...SUMS, SQ_WAVES: 16384, SQ_INSTS: 1e6, ...change }]));
    expect(results).toMatchObject([{ rule, violations: 1, undermines: [{ counters: Object.keys(change) }] }]);
  });

  test("an equation that holds clears its counters", async () => {
    const [{ undermines }] = await complaints(run([{ ...SUMS, TCC_HIT_sum: 9e5 }]));
    expect(undermines.flatMap(({ counters }) => counters)).toEqual(["TCC_HIT_sum", "TCC_MISS_sum"]);
  });

  test("rates that all break are one finding, which doubts the duration too", async () => {
    const [result] = await complaints(run([{ GRBM_COUNT: 1e10, SQ_INSTS_VALU: 1e11, FETCH_SIZE: 1e9 }]));
    expect(result.violations).toBe(1);
    expect(result.undermines.map(({ aspect }) => aspect)).toContain("durations");
  });
});

test.each([
  [{ TCC_HIT_sum: 1e12, TCC_MISS_sum: 5 }, false],
  [{ GRBM_COUNT: 1e10, GRBM_GUI_ACTIVE: 2e5 }, false],
  [{ GRBM_COUNT: 1e10, SQ_WAVES: 16384 }, true],
  [{ FETCH_SIZE: 1e9 }, true],
])("whether the rate of %o puts the duration in doubt: %s", async (counters, isInDoubt) => {
  const [{ undermines }] = await complaints(run([counters]));
  expect(undermines.some(({ aspect }) => aspect === "durations")).toBe(isInDoubt);
});

test.each([
  [{ L2CacheHit: 207 }, /^The formula/],
  [{ ...L2, TCC_REQ_sum: 2e6 }, /^Counters of one pass/],
  [{ SPI_CSN_WAVE: 2e4 }, /^Other work/],
  [{ GRBM_COUNT: 1e10 }, /^The counts may be of a longer time/],
  [{ A: 1 }, /^The law mine is the config's own/],
])("the hint fits the law that %o breaks", async (counters, hint) => {
  const config = { version: 1, rules: { "counters/laws": own({ holds: "A > 1" }) } };
  expect((await complaints(run([counters]), { config }))[0].hint).toMatch(hint);
});

test("empty cells of one counter spoil that counter alone, and are not called 0", async () => {
  const header =
    "Correlation_Id,Dispatch_Id,Agent_Id,Queue_Id,Process_Id,Thread_Id,Grid_Size,Kernel_Id,Kernel_Name,Workgroup_Size,LDS_Block_Size,Scratch_Size,VGPR_Count,SGPR_Count,Counter_Name,Counter_Value,Start_Timestamp,End_Timestamp";
  const rows = ["SQ_WAVES,", "SQ_INSTS_LDS,0"].map(
    (cells) => `1,1,1,1,7,7,64,1,k,64,0,0,8,16,${cells},1000,9000`,
  );
  const { runs } = await check(
    scratchFolder({ "7_counter_collection.csv": `${[header, ...rows].join("\n")}\n` }),
  );
  expect(runs[0].usable).toBe(
    "SQ_WAVES is wrong; kernel counts, durations, the order of events and SQ_INSTS_LDS are consistent",
  );
});

test("times that a spreadsheet rounded leave the counters usable", async () => {
  const text =
    "Dispatch_ID,Kernel_Name,GPU_ID,Grid_Size,Start_Timestamp,End_Timestamp,SQ_WAVES\n0,k,2,64,8.1E+14,8.1E+14,1\n";
  const { runs } = await check(scratchFolder({ "results.csv": text }));
  expect(runs[0].usable).toBe(
    "durations and the order of events are wrong; kernel counts and SQ_WAVES are consistent",
  );
});

test.each([
  [RADEON, /power state.*256 bytes/],
  [{ ...RADEON, name: "gfx1100" }, /power state[^.]*\.$/],
  [MI300, /^See that no other profiler/],
])("the hint on a dead counter fits the GPU", async (gpu, hint) => {
  expect((await complaints(run([{ FETCH_SIZE: 0, GRBM_COUNT: 2e5 }], {}, gpu)))[0].hint).toMatch(hint);
});

test("across passes, only what lies between them is reported", () => {
  const counters = { ...L2, TCC_REQ_sum: 2e6, GRBM_COUNT: 1e5, GRBM_GUI_ACTIVE: 2e5, GPUBusy: 200 };
  const profile = namedProfile("a", { json: run([counters]) });
  const found = [];
  const context = { profile, examine() {}, skip() {}, report: (violation) => found.push(violation) };
  reportLawsAcrossPasses(
    context,
    profile.tables("counter_value")[0],
    (names) => !names.includes("TCC_REQ_sum"),
  );
  expect(found).toMatchObject([{ message: expect.stringContaining("l2-hits") }]);
});

test.each([
  [{ mine: { holds: "A <= durration" } }, 'did you mean "duration"'],
  [{ mine: { holds: "A + 1" } }, "true or false is needed"],
  [{ mine: { holds: "A > 0 and B > 0", tolerance: 0.1 } }, "one comparison"],
  [{ mine: { holds: "A > 0", each: ["B"] } }, "compares value"],
  [{ mine: { holds: "value > 0" } }, 'needs "each"'],
  [{ mine: { holds: "duration > 0" } }, "names no counter"],
  [{ "l2-hit": { tolerance: 1 } }, 'did you mean "l2-hits"'],
])("the config's law %o is refused with its place", async (laws, problem) => {
  const config = { version: 1, rules: { "counters/laws": { options: { laws } } } };
  const failure = await complaints(run([A]), { config }).catch((error) => error.message);
  expect(failure).toContain(problem);
  expect(failure).toContain(Object.keys(laws)[0]);
});

test("the manual's config", async () => {
  const config = parse(examplesOf("docs/counter-study.md", "yaml")[1]);
  const counters = { ...L2, TCC_REQ_sum: 1.04e6, VALUBusy: 150, SQ_WAVES: 16384, SQ_INSTS_VMEM_WR: 32768 };
  expect(await complaints(run([counters]), { config })).toMatchObject([
    { findings: [{ message: expect.stringContaining("write each result once") }] },
  ]);
});

const ALL_LAWS = [BUILT_IN_LAWS, LIFE, WAVE_CYCLES].flatMap(Object.values);

test("every built-in law can be judged", () => {
  for (const law of ALL_LAWS) expect(() => vetLaw(law), law.holds).not.toThrow();
});

describe("against the catalogue", () => {
  const text = () => readFileSync(corpusPath("counters/yaml-list-2025-08/counter_defs.yaml"), "utf8");
  const entries = () =>
    text()
      .split("\n  - name: ")
      .slice(1)
      .map((entry) => ({ ...parseName(/\w+/.exec(entry)[0]), entry }));

  corpusTest("every counter that a law names exists", () => {
    const families = entries().map(({ family }) => family);
    const named = ALL_LAWS.flatMap(({ holds, when, each = [] }) =>
      `${holds} ${when} ${each}`.match(/[\w*]*[A-Z][\w*]*/g),
    );
    const exists = (name) => {
      const pattern = new RegExp(`^${parseName(name).family.replaceAll("*", ".*")}$`);
      return families.some((family) => pattern.test(family));
    };
    expect([...new Set(named)].filter((name) => !exists(name))).toEqual([]);
  });

  corpusTest("no counter that divides is taken for a count", () => {
    const ratios = entries().filter(({ entry }) => /expression:.*(\/|avr)/.test(entry));
    expect(ratios.length).toBeGreaterThan(50);
    expect(ratios.filter(blockOf).map(({ text }) => text)).toEqual([]);
  });
});

corpusTest("real runs have exactly the dead counters that their author found, and break no law", async () => {
  const paths = [
    "compute",
    "legacy/rocprof-v1-csv-2022",
    "rocprofv3/hipkittens-pmc",
    "rocprofv3/hipcourse-pmc-multipass",
  ];
  const report = await check(
    [...paths, "rocprofv3/ullm-pmc", "rocprofv3/ullm-trace-pmc"].map((path) => corpusPath(path)),
    {
      rules: "counters/*",
    },
  );
  const verdicts = report.runs.flatMap(({ results }) => results.flatMap(({ undermines = [] }) => undermines));
  expect(verdicts.filter(({ dead }) => !dead)).toEqual([]);
  expect(verdicts.flatMap(({ counters }) => counters).sort()).toEqual([
    ...["FETCH_SIZE", "FETCH_SIZE", "GL2C_EA_RDREQ_128B", "GL2C_EA_RDREQ_128B_sum", "GL2C_EA_RDREQ_32B"],
    ...["GL2C_EA_RDREQ_64B", "MeanOccupancyPerActiveCU", "OccupancyPercent", "SQ_INSTS_VALU", "VALUInsts"],
  ]);
  expect(Math.max(...resultsOf(report, "counters/laws").map(({ examined }) => examined))).toBeGreaterThan(
    10_000,
  );
});
