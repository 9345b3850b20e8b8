import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  counterCsv,
  LAUNCHES,
  passFiles,
  WORKLOAD_LAYOUTS,
  workloadFiles,
} from "../../../fixtures/passes.js";
import { check } from "../../engine/check.js";
import { scratchFolder } from "../../testing/environment.js";
import {
  checkFiles,
  findingsOf,
  withLines,
  withoutFiles,
  withoutLines,
  withText,
} from "../../testing/passes.js";

const [scale, add] = LAUNCHES;
const SECOND = "102_counter_collection.csv";
const [retimed, kept, long, longKept] = WORKLOAD_LAYOUTS.map(workloadFiles);

/** Exactly these findings, each of which has all the given parts. */
async function expectFindings(files, ...wanted) {
  const { findings } = await checkFiles(files);
  expect(findings, findings.join("\n")).toHaveLength(wanted.length);
  for (const [at, parts] of wanted.entries()) for (const part of parts) expect(findings[at]).toContain(part);
}

describe("healthy passes draw no finding", () => {
  test("of rocprofv3", async () => {
    const { findings, statusOf } = await checkFiles(passFiles());
    expect(findings).toEqual([]);
    for (const name of ["complete", "same-dispatches", "same-launch", "same-order", "same-work"])
      expect(statusOf(`passes/${name}`), name).toBe("passed");
  });

  test.each(WORKLOAD_LAYOUTS)("of a workload in the layout %s", async (layout) => {
    const { findings, statusOf } = await checkFiles(workloadFiles(layout));
    expect(findings).toEqual([]);
    expect([statusOf("passes/complete"), statusOf("passes/delivered")]).toEqual(["passed", "passed"]);
    if (!["long", "multiplexed"].includes(layout)) expect(statusOf("passes/joined")).toBe("passed");
  });

  const renumbered = (files, ending, id) => withLines(files, ending, (line) => line.replace(/^\d+/, id));
  const filtered = withText(retimed, "perfmon/timestamps.txt", 4, "range:", "range: 0:2");
  test.each([
    ["timestamps.csv counts from 1", renumbered(retimed, "timestamps.csv", (id) => Number(id) + 1)],
    [
      "the joined file has the numbers of a pass that ran XCC by XCC",
      withoutFiles(
        renumbered(retimed, "pmc_perf.csv", (id) => id * 8),
        /dispatch_info/,
      ),
    ],
    [
      "a filter does not reach the pass without counters",
      ["pmc_perf.csv", "VMEM.csv", "dispatch_info.csv"].reduce(
        (files, name) => withoutLines(files, name, 4),
        filtered,
      ),
    ],
    ["the last analysis chose one dispatch", withoutLines(kept, "dispatch_info.csv", 2, 4)],
    ["the last analysis shortened names", withText(kept, "dispatch_info.csv", 2, "(float*, int)", "")],
    ["the numbered passes were deleted", withoutFiles(kept, /^pmc_perf_\d/)],
    ["nothing is joined yet", withoutFiles(longKept, /^pmc_perf.csv/)],
    [
      "channels and sums that the GPU lacks were asked for",
      withText(kept, "perfmon/pmc_perf_0.txt", 1, /$/, " TCC_HIT[127] SQ_LEVEL_WAVES_ACCUM"),
    ],
  ])("where %s", (_, files) => expectFindings(files));

  test("where `--join-type kernel` paired launches whose grids came in another order", async () => {
    const pass = (counter, ...cells) =>
      `Dispatch_ID,GPU_ID,Grid_Size,Workgroup_Size,Kernel_Name,${counter},Start_Timestamp,End_Timestamp\n${cells
        .map(([grid, values], at) => `${at},2,${grid},256,scale,${values},${at + 1}000,${at + 1}500\n`)
        .join("")}`;
    const joinOf = async (...misses) => {
      const { statusOf } = await checkFiles({
        "pmc_perf_0.csv": pass("TCC_HIT_sum", [256, 1], [512, 2]),
        "pmc_perf_1.csv": pass("TCC_MISS_sum", [512, 20], [256, 10]),
        "pmc_perf.csv": pass("TCC_HIT_sum,TCC_MISS_sum", [256, [1, misses[0]]], [512, [2, misses[1]]]),
      });
      return statusOf("passes/joined");
    };
    expect([await joinOf(20, 10), await joinOf(20, 11)]).toEqual(["passed", "failed"]);
  });

  test("in a file that was sorted by counter", async () => {
    const files = passFiles();
    const name = Object.keys(files)[1];
    const [header, ...rows] = files[name].trim().split("\n");
    const counterOf = (row) => row.split(",").at(-4);
    rows.sort((a, b) => counterOf(a).localeCompare(counterOf(b)));
    const { findings, statusOf } = await checkFiles(
      { ...files, [name]: `${[header, ...rows].join("\n")}\n` },
      { rules: "passes" },
    );
    expect([findings, statusOf("passes/same-work")]).toEqual([[], "passed"]);
  });

  test("where only some of the passes are named", async () => {
    for (const [files, names] of [
      [passFiles(), ["pmc_1", "pmc_3"]],
      [kept, ["pmc_perf_1.csv"]],
      [kept, ["pmc_perf.csv", "pmc_perf_1.csv"]],
      [retimed, ["SQ_INST_LEVEL_VMEM.csv"]],
    ]) {
      const folder = scratchFolder(files);
      expect(findingsOf(await check(names.map((name) => join(folder, name))), folder)).toEqual([]);
    }
  });
});

describe("passes/same-dispatches", () => {
  test("a lost dispatch is named, and not the last of its kind", () =>
    expectFindings(withoutLines(passFiles(), SECOND, 2, 3, 4), [
      "warning passes/same-dispatches: dispatch 1, scale",
      "in pmc_1, which has 3 dispatches, but not in pmc_2, which has 2",
      `${SECOND}:2]`,
    ]));

  test("the odd pass is named even if it is the first", () =>
    expectFindings(passFiles({ 1: [...LAUNCHES, add] }), [
      "dispatch 4, add",
      "it is in pmc_1",
      "[pmc_1/node/101_counter_collection.csv:11",
    ]));

  test("another kernel", () =>
    expectFindings(passFiles({ 2: [scale, { ...add, name: "fill()" }, scale] }), [
      'it has name "fill()" in pmc_2, but name "add(float*, float*)" in pmc_1',
      `${SECOND}:5,`,
    ]));

  test("in the long form", () =>
    expectFindings(withoutLines(long, "pmc_perf.csv", 16, 17, 18, 19, 20), [
      "dispatch 2, add",
      "not in pmc_perf from line 11",
    ]));
});

describe("passes/same-launch", () => {
  test.each([
    ["registers", ",8,16,", ",12,16,", "vgpr_count 12 in pmc_2, but vgpr_count 8"],
    ["LDS", ",256,0,0,", ",256,512,0,", "lds_block_size 512"],
  ])("other %s", (_, from, to, message) =>
    expectFindings(
      withLines(passFiles(), SECOND, (line) => (line.includes("add") ? line.replace(from, to) : line)),
      ["warning passes/same-launch: dispatch 2", message, `${SECOND}:5,`],
    ),
  );

  test("another grid", () =>
    expectFindings(passFiles({ 3: [scale, add, { ...scale, grid: 256 }] }), [
      "dispatch 3",
      "grid_size 256 in pmc_3",
    ]));

  test("another GPU", () =>
    expectFindings(passFiles({ 3: [scale, { ...add, gpu: 2 }, scale] }), [
      "dispatch 2",
      "agent 2 in pmc_3, but agent 1",
    ]));

  test("a wave size that is not the GPU's", () =>
    expectFindings(withText(kept, "sysinfo.csv", 2, ",64,", ",32,"), [
      "its wave size is 64",
      "sysinfo.csv:2",
    ]));
});

describe("passes/same-order", () => {
  test("kernels in another order", () =>
    expectFindings(
      passFiles({ 2: [add, scale, scale] }),
      ["warning passes/same-order", "launch 2 of pmc_2, but launch 1 of pmc_1"],
      ["launch 1 of pmc_2, but launch 2 of pmc_1"],
    ));

  test("another number", () =>
    expectFindings(withText(kept, "pmc_perf_1.csv", 4, /^2/, "7"), [
      "dispatch_id 7 in pmc_perf_1",
      "[pmc_perf_1.csv:4",
    ]));
});

test("passes/same-work: instructions that two passes count differently", async () => {
  await expectFindings(withText(retimed, "VMEM.csv", 2, ",32768.0", ",32800.0"));
  await expectFindings(withText(retimed, "VMEM.csv", 2, ",32768.0", ",49152.0"), [
    "warning passes/same-work: SQ_INSTS_VMEM of dispatch 0",
    "[SQ_INST_LEVEL_VMEM.csv:2, pmc_perf.csv:2]",
  ]);
});

describe("passes/complete", () => {
  test("a gap among the folders", () =>
    expectFindings(withoutFiles(passFiles(), /^pmc_2/), ["the pass pmc_2 is missing [pmc_2]"]));

  test("a last folder that stayed empty", async () => {
    const folder = scratchFolder(passFiles());
    mkdirSync(join(folder, "pmc_4/node"), { recursive: true });
    expect(findingsOf(await check(folder), folder)).toEqual([
      "warning passes/complete: the pass pmc_4 is missing [pmc_4]",
    ]);
  });

  test.each([
    ["a pass that is never deleted", withoutFiles(retimed, /^SQ_/), "SQ_INST_LEVEL_VMEM"],
    ["the times", withoutFiles(retimed, /^timestamps/), "timestamps"],
    ["one numbered pass beside another", withoutFiles(kept, /^pmc_perf_1/), "pmc_perf_1"],
    ["the end of the long form", withoutLines(long, "pmc_perf.csv", 26, 27, 28, 29, 30, 31), "pmc_perf_1"],
  ])("a workload without %s", (_, files, pass) =>
    expectFindings(files, [`the pass ${pass} is missing [perfmon/${pass}.txt]`]),
  );

  test("a workload that captured nothing names its filter, with or without files for its passes", async () => {
    const asked = withText(
      withoutFiles(kept, /^(pmc|SQ)/),
      "perfmon/SQ_INST_LEVEL_VMEM.txt",
      5,
      /$/,
      " nothing",
    );
    for (const files of [asked, { ...asked, "pmc_perf_0.csv": "Dispatch_ID,Kernel_Name\n" }]) {
      expect((await checkFiles(files)).findings.at(-1)).toBe(
        'warning passes/complete: the workload captured nothing: its filter "kernel: nothing" matched no dispatch [perfmon/SQ_INST_LEVEL_VMEM.txt:5]',
      );
    }
  });

  test("a damaged pass is one failure", () =>
    expectFindings({ ...retimed, "pmc_perf.csv": retimed["pmc_perf.csv"].slice(0, -40) }, [
      "error structure/readable",
    ]));
});

describe.each([
  ["emptied", () => ""],
  ["filled with zeros", (text) => "\0".repeat(text.length)],
  ["given other headings", (text) => text.replace(/.*/, (header) => header.replace(/\w+/g, "x$&"))],
])("a file of a workload that was %s is named", (_, ruin) => {
  test.each(Object.keys(retimed).filter((name) => name.endsWith(".csv")))("%s", async (name) => {
    const { findings } = await checkFiles({ ...retimed, [name]: ruin(retimed[name]) });
    expect(findings).not.toEqual([]);
    for (const finding of findings) expect(finding).toContain(`[${name}`);
  });
});

describe("one cause is not reported for each pass", () => {
  test("a damaged sysinfo.csv", () =>
    expectFindings({ ...kept, "sysinfo.csv": "" }, ["error structure/readable"]));

  test.each(["timestamps.csv", "pmc_perf.csv"])("an empty %s is still named", async (name) => {
    const { findings } = await checkFiles({ ...retimed, [name]: `${retimed[name].split("\n")[0]}\n` });
    expect(findings.join()).toContain(name);
  });

  test("passes without a dispatch", () => {
    const emptied = Object.entries(kept).map(([name, text]) => [
      name,
      /^(pmc|SQ)/.test(name) ? `${text.split("\n")[0]}\n` : text,
    ]);
    return expectFindings(Object.fromEntries(emptied), ["structure/has-records"], ["captured nothing"]);
  });
});

describe("passes/delivered", () => {
  test.each([
    ["its own file", kept, "pmc_perf_1.csv]"],
    ["the joined file", retimed, "pmc_perf.csv]"],
    ["the long form", long, "pmc_perf.csv]"],
  ])("a counter that is not in %s", (_, files, place) =>
    expectFindings(withText(files, "perfmon/pmc_perf_1.txt", 1, /$/, " TCC_READ_sum"), [
      "the pass pmc_perf_1 asked for TCC_READ_sum, which its output lacks [perfmon/pmc_perf_1.txt:1",
      place,
    ]),
  );

  test("rocprofv3's input file, named beside its output", async () => {
    const input =
      "pmc: SQ_WAVES TCC_HIT_sum\npmc: TCC_MISS_sum TCC_READ_sum\npmc: L2CacheHit\npmc: GPUBusy\n";
    const folder = scratchFolder({ ...passFiles(), "input.txt": input });
    expect(findingsOf(await check([folder, join(folder, "input.txt")], { rules: "passes" }), folder)).toEqual(
      [
        "warning passes/complete: the pass 4 is missing [input.txt:4]",
        `warning passes/delivered: the pass 2 asked for TCC_READ_sum, which its output lacks [input.txt:2, pmc_2/node/${SECOND}]`,
      ],
    );
  });
});

describe("passes/joined", () => {
  const error = "error passes/joined";
  test.each([
    [
      "a counter in the joined file",
      withText(kept, "pmc_perf.csv", 3, "393217.0", "393218.0"),
      "is 393218 in the joined file, but 393217 in pmc_perf_0 [pmc_perf.csv:3, pmc_perf_0.csv:3]",
    ],
    [
      "a counter in a pass",
      withText(kept, "pmc_perf_1.csv", 2, "65536.0", "65537.0"),
      "[pmc_perf.csv:2, pmc_perf_1.csv:2]",
    ],
    [
      "a counter that two passes have",
      withText(kept, "pmc_perf_0.csv", 2, "32768.0", "32769.0"),
      "but 32769 in pmc_perf_0",
    ],
    [
      "a counter in the long form",
      withText(longKept, "results_pmc_perf_1.csv", 2, "65536.0", "65537.0"),
      "[pmc_perf.csv:26, results_pmc_perf_1.csv:2]",
    ],
    [
      "a column's name",
      withText(kept, "pmc_perf.csv", 1, "TCC_HIT[1]", "TCC_HIT[2]"),
      "the joined file lacks TCC_HIT[1] of pmc_perf_0",
    ],
    [
      "registers",
      withText(kept, "pmc_perf.csv", 3, ",8,0,16,", ",8,0,24,"),
      "its sgpr_count is 24 in the joined file, but 16 in SQ_INST_LEVEL_VMEM",
    ],
    [
      "a kernel",
      withText(kept, "pmc_perf_1.csv", 4, "scale", "fill"),
      'its kernel is "fill(float*, int)" in pmc_perf_1 [pmc_perf.csv:4, pmc_perf_1.csv:4]',
    ],
    [
      "a row of a pass",
      withoutLines(kept, "pmc_perf_1.csv", 2),
      "dispatch 0, scale(float*, int): it is in the joined file, but not in pmc_perf_1",
    ],
    [
      "a row of the joined file",
      withoutLines(withoutFiles(kept, /info.csv$/), "pmc_perf.csv", 2),
      "dispatch 0, scale(float*, int): it is in every pass, but not in the joined file",
    ],
    [
      "a mean time",
      withText(kept, "pmc_perf.csv", 2, /20001$/, "29001"),
      "its end is 9000 ns after the mean of its passes",
    ],
    [
      "a copied time",
      withText(retimed, "VMEM.csv", 3, "070009", "070010"),
      "[SQ_INST_LEVEL_VMEM.csv:3, timestamps.csv:3]",
    ],
  ])("a change of %s", (_, files, message) => expectFindings(files, [error, message]));

  test("a listed dispatch that the joined file does not have", () =>
    expectFindings(withText(kept, "dispatch_info.csv", 3, "add", "fill"), [
      "warning passes/joined",
      "[pmc_dispatch_info.csv:3, pmc_perf.csv:3]",
    ]));

  test("a dispatch that is listed twice", () =>
    expectFindings(
      withLines(kept, "dispatch_info.csv", (line, number) => (number === 2 ? `${line}\n${line}` : line)),
      ["listed more often", "[pmc_dispatch_info.csv:3, pmc_perf.csv:2]"],
    ));

  describe("with ids of calls and kernels", () => {
    const withColumns = (files, name, header, cells) =>
      withLines(files, name, (line, number) => {
        const own = line.includes("add") ? cells : cells.replaceAll("13", "12");
        return line && `${line},${number === 1 ? header : own}`;
      });
    const withIds = ["VMEM.csv", "pmc_perf_0.csv", "pmc_perf_1.csv"].reduce(
      (files, name) => withColumns(files, name, "Correlation_ID,Kernel_ID", "77,13"),
      withColumns(kept, "pmc_perf.csv", "Correlation_ID,Kernel_ID,Kernel_ID_1,Kernel_ID_2", "77,13,13,13"),
    );
    const otherKernelId = withText(withIds, "pmc_perf_1.csv", 3, /13$/, "14");

    test("a later pass may have others, where the join agrees", async () => {
      await expectFindings(withText(withIds, "pmc_perf_1.csv", 3, ",77,", ",78,"));
      await expectFindings(withText(otherKernelId, "pmc_perf.csv", 3, /13$/, "14"));
    });

    test.each([
      [
        "the first pass's call",
        withText(withIds, "VMEM.csv", 3, ",77,", ",78,"),
        "but 78 in SQ_INST_LEVEL_VMEM",
      ],
      ["a later pass's kernel", otherKernelId, "but 14 in pmc_perf_1"],
      [
        "the join's copy of that",
        withText(withIds, "pmc_perf.csv", 3, /13$/, "14"),
        "is 14 in the joined file",
      ],
    ])("a change of %s", (_, files, message) => expectFindings(files, [message, "[pmc_perf.csv:3, "]));
  });

  test("a dispatch that one pass lacked is not missed in the join", () =>
    expectFindings(
      ["pmc_perf_1.csv", "pmc_perf.csv", "dispatch_info.csv"].reduce(
        (files, name) => withoutLines(files, name, 4),
        kept,
      ),
      ["warning passes/same-dispatches", "not in pmc_perf,"],
      ["warning passes/same-dispatches", "not in pmc_perf_1,"],
    ));
});

test.each([
  ["launch", ",256,", ",128,", "Workgroup_Size is 128, but 256 in line 12"],
  ["number", /^2,1,/, "2,2,", "Dispatch_ID is 2, but 1 in line 12"],
  ["start", "0000000000,", "0000000001,", "Start_Timestamp is"],
])("one row of the long form with another %s is found, even the first", (_, from, to, message) =>
  expectFindings(withText(long, "pmc_perf.csv", 11, from, to), [
    "error structure/csv-shape",
    message,
    "[pmc_perf.csv:11]",
  ]),
);

test("a counter that the long form gives twice for one dispatch is found", () =>
  expectFindings(
    withLines(long, "pmc_perf.csv", (line, number) => (number === 11 ? `${line}\n${line}` : line)),
    ["error structure/csv-shape", "line 11 has SQ_WAVES of this dispatch already [pmc_perf.csv:12]"],
  ));

test("ranks are told apart by their names, or else by their GPUs", async () => {
  const job = (nameOf, gpuOf) =>
    Object.fromEntries(
      [1, 2].flatMap((pass) =>
        [0, 1].map((rank) => [
          `pmc_${pass}/${nameOf(pass, rank)}_counter_collection.csv`,
          counterCsv(
            pass,
            ["SQ_WAVES"],
            LAUNCHES.slice(rank).map((launch) => ({ ...launch, gpu: gpuOf(rank) })),
          ),
        ]),
      ),
    );
  const byPid = (pass, rank) => (pass === 1 ? 10 + rank : 21 - rank);
  const byName = job(
    (_, rank) => `rank${rank}`,
    () => 1,
  );
  for (const files of [byName, job(byPid, (rank) => rank + 1)])
    expect((await checkFiles(files)).statusOf("passes/same-dispatches")).toBe("passed");
  expect((await checkFiles(job(byPid, () => 1))).statusOf("passes/same-dispatches")).toBe("not-applicable");
  await expectFindings(withoutFiles(byName, /pmc_2.rank1/), ["pmc_2 lacks this process", "[pmc_1/rank1_"]);
});

describe("counters of different passes", () => {
  const THIRD = "103_counter_collection.csv";

  test("passes/laws: requests that are not hits and misses, beyond what passes differ by", async () => {
    const near = await checkFiles(withText(passFiles(), THIRD, 2, "262144", "275000"));
    expect([near.findings, near.statusOf("passes/laws")]).toEqual([[], "passed"]);
    await expectFindings(withText(passFiles(), THIRD, 2, "262144", "542000"), [
      "warning passes/laws",
      "each L2 request hits or misses",
      `${THIRD}:2`,
    ]);
  });

  test("a team's law holds across passes too", async () => {
    const laws = { lean: { holds: "WRITE_SIZE <= FETCH_SIZE / 2", acrossPasses: 0.1 } };
    const { statusOf } = await checkFiles(passFiles(), {
      config: { rules: { "counters/laws": { options: { laws } } } },
    });
    expect(statusOf("passes/laws")).toBe("warned");
  });

  const catalogueWith = (definitions) => {
    const basic = [
      "SQ_WAVES",
      "SQ_INSTS_VMEM",
      "SQ_INST_LEVEL_VMEM",
      "SQ_ACCUM_PREV_HIRES",
      "TCC_HIT",
      "TCC_HIT_sum",
      "TCC_MISS_sum",
    ];
    const entries = [
      ...basic.map((name, event) => [name, `{block: ${name.split("_")[0]}, event: ${event}}`]),
      ...definitions,
    ];
    const text = entries.map(
      ([name, body]) => `${name}:\n  architectures:\n    gfx90a: ${body}\n  description: x\n`,
    );
    return join(scratchFolder({ "defs.yaml": text.join("") }), "defs.yaml");
  };

  test("passes/derived: a counter against inputs from other passes", async () => {
    const checkWith = (factor) =>
      checkFiles(passFiles(), {
        rules: "passes/derived",
        catalogue: catalogueWith([["TCC_REQ_sum", `{expression: "${factor}*(TCC_HIT_sum+TCC_MISS_sum)"}`]]),
        config: { rules: { "counters/derived": { options: { architecture: "gfx90a" } } } },
      });
    expect((await checkWith(1.1)).statusOf("passes/derived")).toBe("passed");
    expect((await checkWith(2)).findings[0]).toMatch(
      /^warning passes.derived: TCC_REQ_sum .* gives 524288 with the counters of other passes/,
    );
  });

  test("with a catalogue, a workload's own counters and the drift between its passes draw no finding", async () => {
    const catalogue = catalogueWith([["TCC_REQ_sum", '{expression: "1.1*(TCC_HIT_sum+TCC_MISS_sum)"}']]);
    const { findings, report } = await checkFiles(kept, { catalogue });
    expect(findings).toEqual([]);
    expect(report.runs[1].results.find(({ rule }) => rule === "counters/derived").status).toBe("passed");
  });
});
