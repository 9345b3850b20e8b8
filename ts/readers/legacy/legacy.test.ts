import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import {
  LEGACY_DISPATCH_FILES,
  LEGACY_DISPATCHES,
  LEGACY_FILES,
  V2_NAMES,
} from "../../../fixtures/legacy.js";
import { check, inspect, openRun } from "../../index.js";
import { cli, corpusPath, corpusTest, scratchFolder } from "../../testing/environment.js";
import { editedRun, readOne } from "../../testing/runs.js";

type Name = keyof typeof LEGACY_FILES;

const NAMES = Object.keys(LEGACY_DISPATCH_FILES) as Name[];
const [FIRST] = LEGACY_DISPATCHES;

/** Each finding of a check of these files, as `rule:line message`. */
async function findingsOf(files: Record<string, string>, named = true) {
  const folder = scratchFolder(files);
  const report = await check(named ? Object.keys(files).map((name) => join(folder, name)) : folder);
  return report.runs
    .flatMap((run) => run.results)
    .flatMap(({ rule, findings }) =>
      findings.map(({ message, locations }) => `${rule}:${locations[0]?.line} ${message}`),
    );
}

async function expectTheDispatches(name: string, content: string | Buffer) {
  const { rows, problems, unchecked } = await readOne(name, content);
  expect({ problems, unchecked }).toEqual({ problems: {}, unchecked: [] });
  const launch = { agent: 2n, queue: 1n, pid: 70n, thread: 71n, workgroup_size: 64n };
  const resources = { lds_block_size: 512n, private_segment_size: 0n, vgpr_count: 8n, sgpr_count: 16n };
  expect(rows("kernel_dispatch")).toMatchObject(
    LEGACY_DISPATCHES.map(({ id, name, grid, start, end }) => ({
      ...launch,
      ...resources,
      dispatch_id: BigInt(id),
      grid_size: BigInt(grid),
      name,
      start,
      end,
    })),
  );
  expect(rows("counter_value").map(({ start, counter, value }) => [start, counter, value])).toEqual(
    LEGACY_DISPATCHES.flatMap(({ start, waves, busy }) => [
      [start, "SQ_WAVES", waves],
      [start, "VALUBusy", busy],
    ]),
  );
}

describe.each(NAMES)("%s", (name) => {
  const text = LEGACY_FILES[name];

  test("gives the same records as every other dialect, however it was saved", async () => {
    await expectTheDispatches(name, text);
    await expectTheDispatches(name, `\uFEFF${text.replaceAll("\n", "\r\n")}`);
    await expectTheDispatches(name, text.replaceAll("\n", "\r"));
    await expectTheDispatches(name, text.trimEnd());
    await expectTheDispatches(`${name}.gz`, gzipSync(text));
    await expectTheDispatches("any-name", text);
  });

  test("cut anywhere in its last record, never yields a wrong value in silence", async () => {
    const from = text.lastIndexOf("\n", text.lastIndexOf(FIRST.name)) + 5;
    const whole = (await readOne(name, text)).rows("counter_value");
    for (let length = from; length < text.length - 1; length += length > text.length - 40 ? 1 : 13) {
      const cut = text.slice(0, length);
      const findings = await findingsOf({ [name]: cut });
      if (findings.length === 0) expect((await readOne(name, cut)).rows("counter_value"), cut).toEqual(whole);
      else expect(findings, cut).toEqual([expect.stringMatching(/truncated|DurationNs|it has no/)]);
    }
  });
});

test("a folder of healthy files has no finding, and its files are grouped into runs", async () => {
  expect(await findingsOf(LEGACY_FILES, false)).toEqual([]);
  const { runs } = await check(scratchFolder(LEGACY_FILES));
  const groups = runs.map(({ files }) => files.map((file) => basename(file))).filter((names) => names[1]);
  expect(groups).toEqual([
    [
      "hcc_ops_trace_70.csv",
      "hip_api_trace_70.csv",
      "pcs_trace_70.csv",
      "results_70.csv",
      "roctx_trace_70.csv",
    ],
    ["v1.csv", "v1.stats.csv"],
  ]);
});

test("traces give the same records as text and as CSV", async () => {
  const text = await readOne("trace.txt", LEGACY_FILES["trace.txt"]);
  const expected = [
    ["hip_api_trace_70.csv", "hip_api", [{ name: "hipMemcpy", end: 1900n }, { correlation_id: 2n }]],
    ["hcc_ops_trace_70.csv", "memory_copy", [{ operation: "CopyHostToDevice", start: 1100n }]],
    ["hcc_ops_trace_70.csv", "kernel_dispatch", [{ name: "add(int, int)", duration: 700n }]],
    ["roctx_trace_70.csv", "marker_api", [{ name: "step (1), first", external_id: 1n }, { start: 2950n }]],
    ["pcs_trace_70.csv", "pc_sample", [{ dispatch_id: 1n, address: "0x7f10", shader_engine: 3n }]],
  ] as const;
  for (const [name, domain, rows] of expected) {
    expect(text.rows(domain)).toMatchObject(rows);
    expect((await readOne(name, LEGACY_FILES[name])).rows(domain)).toMatchObject(rows);
  }
  expect(text.unchecked).toEqual(["records of kind HIP_OPS_DOMAIN Marker"]);
});

describe("recognition", () => {
  const strangers = {
    "results.csv": "Index,Name,Score\n0,a,1\n",
    "empty.csv": "",
    "pmc_dispatch_info.csv": "Dispatch_ID,Kernel_Name,GPU_ID\n0,k,2\n",
    "log.txt": "ROCProfilerV2: Collecting the following counters:\n- SQ_WAVES\n",
    "input.txt": "pmc: SQ_WAVES\n",
    "notes.txt": "dispatch[0] is slow; see Dispatch_ID(0)\n",
    "README.md": LEGACY_FILES["v2-d.txt"],
  };

  test("other files in a folder are ignored", async () => {
    const { files } = await inspect(scratchFolder({ ...strangers, "a.csv": LEGACY_FILES["v1.csv"] }));
    expect(files.map(({ file }) => basename(file))).toEqual(["a.csv"]);
  });

  test("a run of rocprofv3 with the same prefix stays apart", async () => {
    const folder = editedRun({}, { prefix: "out" });
    writeFileSync(join(folder, "out.csv"), LEGACY_FILES["v1.csv"]);
    const { runs } = await check(folder);
    expect(runs.map(({ files }) => files.length > 1).sort()).toEqual([false, true]);
  });

  test("a named log counts however late its records come, and though it shows the input file", async () => {
    await expectTheDispatches("job", `${"step done\n".repeat(120_000)}${LEGACY_FILES["v1.txt"].slice(4)}`);
    await expectTheDispatches("job", `pmc: SQ_WAVES VALUBusy\n${LEGACY_FILES["v2-d.txt"]}`);
  });

  test.each([
    ["log.txt", strangers["log.txt"]],
    ["results_1.csv", V2_NAMES],
    ["results.csv", "Index,KernelName\n"],
  ])("%s of a run that launched nothing is a warning", async (name, text) => {
    expect(await findingsOf({ [name]: text })).toEqual([expect.stringMatching(/^structure\/has-records/)]);
  });

  test.each([
    [{ "pmc_1/results_7.csv": "" }, "the file is empty"],
    [{ "v1.csv": "", "v1.stats.csv": LEGACY_FILES["v1.stats.csv"] }, "the file is empty"],
    [{ "a.csv": "Index,KernelName,gpu-id,que" }, "ends in its header"],
    [{ "a.csv": V2_NAMES.slice(0, -20) }, "ends in its header"],
  ])("a ruined file in a folder is one error: %j", async (files, message) => {
    expect(await findingsOf(files, false)).toEqual([expect.stringContaining(message)]);
  });

  test("standard input", () => {
    const input = LEGACY_FILES["v2-d.txt"].replace("(99.25", "(-99.25");
    expect(cli(["check", "-"], { input })).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/legacy\/non-negative.*<stdin>:8/s),
    });
  });
});

describe("text among other output", () => {
  test("with a launcher's tag on each line", async () => {
    await expectTheDispatches("a.txt", LEGACY_FILES["v1.txt"].replace(/^(?=.)/gm, "[1,0]<stdout>:"));
  });

  test("with the application's lines in and around the records", async () => {
    const noisy = LEGACY_FILES["v1.txt"]
      .replace(/^dispatch\[1/m, "  Elapsed (ms)\n  Step (3)\nworking...$&")
      .replace("  VALUBusy (99", "done\n$&");
    await expectTheDispatches("a.txt", noisy);
  });

  test.each(['f("a"), g("b")', "", "operator()(int) const::{lambda(x)#1}"])(
    "a kernel called %j",
    async (name) => {
      const { rows } = await readOne("a.txt", LEGACY_FILES["v2-d.txt"].replace(FIRST.name, name));
      expect(rows("kernel_dispatch")[0]).toMatchObject({ name, start: FIRST.start });
    },
  );
});

test.each<[Name, string | RegExp, string, RegExp]>([
  ["v2-d.txt", "Grid_Size(256)", "Grid_Size(x)", /csv-shape:7 Grid_Size is "x", not an integer/],
  ["v2-d.txt", "VALUBusy(0.000000)", "VALUBusy(?)", /csv-shape:7 VALUBusy is "\?", not a number/],
  ["v2-d.txt", "Grid_Size(256)", "Grid_Size(256)done\n", /csv-shape:7 "done" is not of the form/],
  ["v2-d.txt", /, End_Timestamp\(\d+\)/, "", /csv-shape:6 the record has no end time/],
  ["v2-d.txt", "\nDispatch_ID(1)", "Dispatch_ID(1)", /csv-shape:6 Dispatch_ID comes twice/],
  ["v2-d.txt", "Dispatch_ID(1), GPU", "", /csv-shape:7 the line is a part of a record/],
  ["v2-d.txt", "Dispatch_ID(1)", "Dispatch_ID(0)", /dispatch-unique:7 .*same dispatch id/],
  ["v2-d.txt", "(12.500000)", "(-nan)", /counters\/finite:6 VALUBusy of dispatch 0.*NaN/],
  ["v2-d.txt", `(${FIRST.end})`, `(${FIRST.start - 1n})`, /time\/ordered:6 .* 1 ns before it starts/],
  ["v2-d.txt", `(${FIRST.end})`, `(${FIRST.start + 10500n})`, /kernel\/overlap:7 .* 500 ns before the end/],
  ["v2-d.txt", "SQ_WAVES(4.", "SQ_WAVES(5.", /counters\/waves:7 .*5 waves do not fit/],
  ["v1.txt", "(12.5000000000)", "(inf)", /counters\/finite:4 /],
  ["v1.txt", "(12.5000000000)", "(-12.5)", /non-negative:4 /],
  ["v1.txt", /time\(\d+,/, "time(", /csv-shape:2 time is .* not four numbers/],
  ["v2-a.txt", "(4)", "(4)\n, SQ_WAVES (5)", /csv-shape:11 the dispatch has SQ_WAVES already/],
  ["results_70.csv", ",4.000000,", ",", /csv-shape:4 the row has 18 cells, where the header has 19/],
  ["results_70.csv", `${FIRST.end}`, "1.20759E+16", /csv-shape:3 End_Timestamp .*lost precision/],
  ["results_70.csv", "End_Timestamp", "End_Timestamq", /csv-shape:1 the header lacks the end time/],
  ["results_as-v1.csv", "wave_size", "wave_size,sig,obj", /readable:3 .*21 cells.*23 names.*delete those/],
  ["trace.txt", "End(2100)", "End(1999)", /time\/ordered:3 hipLaunchKernel/],
])("%s with %s as %j is one finding", async (name, from, to, finding) => {
  const files = { [name]: LEGACY_FILES[name].replace(from, to) };
  expect(await findingsOf(files)).toEqual([expect.stringMatching(finding)]);
});

describe("tables that were rewritten", () => {
  test("by a spreadsheet", async () => {
    const semicolons = LEGACY_FILES["results_70.csv"].replace(/"[^"]*"|[,.]/g, (mark) =>
      mark === "," ? ";" : mark === "." ? "," : mark,
    );
    await expectTheDispatches("a.csv", `My run\n\n${semicolons};;;\n`);
  });

  test("by rocprofiler-compute, which joins passes and averages their times", async () => {
    const joined = [
      "Dispatch_ID,Kernel_Name,GPU_ID,Grid_Size,obj,SQ_WAVES,wave_size_1,obj_1,TCC_HIT[0],Start_Timestamp,End_Timestamp",
      "0,k,2,64,0x7f,1.0,64,0x7e,,162068123456789.34,162068123459789.5",
      "0,k,2,64,0x7f,1.0,64,0x7e,,1.2075944713040776e+16,1.207594471305e+16\n",
    ].join("\n");
    expect((await readOne("pmc_perf.csv", joined)).rows("counter_value")).toMatchObject([
      { counter: "SQ_WAVES", duration: 3001n },
      { counter: "SQ_WAVES", duration: 9224n },
    ]);
    expect(await findingsOf({ "pmc_perf.csv": joined })).toEqual([
      expect.stringContaining("TCC_HIT[0] has no value"),
    ]);
    expect(await findingsOf({ "a.csv": joined.replace("162068123456789.34", "1.62068e+14") })).toEqual([
      expect.stringContaining("lost precision"),
    ]);
  });

  test("with more counters than 64 KiB of names", async () => {
    const counters = Array.from({ length: 3000 }, (_, index) => `TCC_EA0_ATOMIC_LEVEL[${index}]`);
    const text = `Index,KernelName,gpu-id,grd,note,Remark,${counters}\n0,k,0,64,1,slow,${counters.map((_, index) => index)}\n`;
    const { rows, unchecked } = await readOne("a.csv", text);
    expect(rows("counter_value").at(-1)).toMatchObject({ counter: counters[2999], value: 2999 });
    expect(unchecked).toEqual(["column note", "column Remark"]);
  });
});

test("long lines that almost match do not make the patterns backtrack", async () => {
  const many = (text: string) => text.repeat(300_000);
  const opening = 'Dispatch_ID(1), GPU_ID(1), Kernel_Name("';
  const lines = [
    `${opening}${many('") ')}x`,
    `${opening}")${many(" ")}x`,
    `Domain(${many("DOMAIN")}`,
    `${many("1")}x`,
  ];
  const { problems } = await readOne("a.txt", lines.join("\n"));
  expect(problems["bad-row"]?.count).toBe(2);
});

test("the rows of a dispatch's XCCs are one dispatch", async () => {
  const rows = ["1,2,0", "1,2,1", "2,4,0", "2,4,1"].map((cells) => {
    const [id, time, xcc] = cells.split(",");
    return `${id},2,1,70,71,256,64,0,0,8,0,16,64,"k",${time}00,${time}50,0,${xcc},2.000000\n`;
  });
  const path = join(
    scratchFolder({ "a.csv": `${V2_NAMES},XCC_Index,SQ_WAVES\n\n${rows.join("")}` }),
    "a.csv",
  );
  const whole = { select: "kernel_dispatch", count: 2, each: "SQ_WAVES == grid_size / wave_size" } as const;
  expect(await check(path, { strict: true, expect: { whole } })).toMatchObject({ ok: true });
});

/** A line of rocprofv2 for each `[dispatch id, waves]`. */
const textOf = (...records: [number, number][]) =>
  records
    .map(
      ([id, waves]) =>
        `Dispatch_ID(${id}), GPU_ID(2), Queue_ID(1), Process_ID(7), Thread_ID(7), Grid_Size(256), Workgroup_Size(64), ` +
        `Wave_Size(64), Kernel_Name("k"), Begin_Timestamp(${id}00), End_Timestamp(${id}50), SQ_WAVES(${waves}.000000)\n`,
    )
    .join("");

test("the lines of a dispatch's XCCs are one dispatch", async () => {
  const path = join(scratchFolder({ "a.txt": textOf([1, 3], [1, 1], [2, 2], [2, 2]) }), "a.txt");
  const whole = { select: "kernel_dispatch", count: 2, each: "SQ_WAVES == 4" } as const;
  const second = { select: "counter_value", where: "xcc == 1", total: "sum(value) == 3" } as const;
  expect(await check(path, { strict: true, expect: { whole, second } })).toMatchObject({ ok: true });
});

test.each([
  ["the only line is doubled", textOf([1, 4], [1, 4]), 2],
  ["a later dispatch comes twice", textOf([1, 4], [2, 4], [2, 3]), 3],
  ["one XCC's line is doubled", textOf([1, 3], [1, 1], [2, 2], [2, 2], [2, 2]), 4],
])("a dispatch repeats if %s", async (_, text, line) => {
  expect(await findingsOf({ "a.txt": text })).toContainEqual(
    expect.stringContaining(`kernel/dispatch-unique:${line} `),
  );
});

test("processes of one log keep their own dispatch ids, queues and counters", async () => {
  const other = LEGACY_FILES["v2-d.txt"].replaceAll("(70)", "(80)").replaceAll("VALUBusy", "SALUBusy");
  const path = join(scratchFolder({ "a.txt": LEGACY_FILES["v2-d.txt"] + other }), "a.txt");
  const report = await check(path, {
    strict: true,
    expect: {
      waves: { select: "kernel_dispatch", count: 6, each: "SQ_WAVES == grid_size / wave_size" },
      own: { select: "counter_value", each: "dispatch.pid == pid" },
    },
  });
  expect(report.ok).toBe(true);
});

corpusTest("a real table has the figures that Python's csv module gives", async () => {
  const run = await openRun(corpusPath("legacy/rocprof-v1-csv-2022/pmc_perf.csv"));
  const report = await run.check({
    rules: "expect/*",
    expect: {
      values: { select: "counter_value", count: 160988 },
      hits: {
        select: "counter_value",
        where: "counter ~ '^TCC_HIT.[0-9]+.$'",
        total: "sum(value) == 4460465",
      },
      time: { select: "kernel_dispatch", total: "sum(end - start) == 66237637" },
      clocks: { select: "kernel_dispatch", each: "GRBM_COUNT >= GRBM_GUI_ACTIVE > 0" },
    },
  });
  expect(report.results.map(({ status }) => status)).toEqual(Array(4).fill("passed"));
});
