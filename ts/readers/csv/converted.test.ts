import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { generateRun, workloadOf } from "../../../fixtures/index.js";
import { changeCell } from "../../../fixtures/tamper/csv.js";
import { complaints, findingsOf } from "../../../fixtures/verdict.js";
import { CONVERTERS, writeConvertedCsv } from "../../../fixtures/writers/converted-csv.js";
import { writeConvertedTrace } from "../../../fixtures/writers/converted-trace.js";
import { check, inspect } from "../../index.js";
import { corpusPath, corpusTest, scratchFolder } from "../../testing/environment.js";

/** What a converter has to cope with in a healthy database. */
function awkward({ hipCalls, markers, scratch, allocations }) {
  hipCalls[1].end = hipCalls[1].start;
  hipCalls[2].args = [
    { type: "13hipMemcpyKind", name: "kind", value: "HostToDevice" },
    { type: "Pv", name: "tid", value: "(null)" },
  ];
  markers.at(-1).message = "step 1; of 2";
  scratch.at(-1).operation = "SCRATCH_MEMORY_ASYNC_RECLAIM";
  allocations.at(-1).address = 0;
}

function overlapping({ dispatches }) {
  Object.assign(dispatches[0], { end: dispatches[2].start + 1001n });
}

const resultOf = (report, id) => report.runs[0].results.find(({ rule }) => rule === id);

describe.each(CONVERTERS)("what the %s converter writes", (converter) => {
  /** The first process's own files, if any formats are named, beside the conversion of all. */
  function converted(formats, processes, change = () => {}) {
    const era = converter === "7.0" ? "7.0" : "7.1";
    const { folder } = generateRun(scratchFolder(), { ...processes[0], era, formats, stats: false });
    const workloads = processes.map((options) => workloadOf({ ...options, era })).reverse();
    workloads.forEach(change);
    for (const write of [writeConvertedCsv, writeConvertedTrace])
      write(join(folder, "out_"), workloads, converter);
    return folder;
  }

  test.each([[[]], [["rocpd"]], [["json"]]])("passes beside %j, and is compared", async (formats) => {
    const folder = converted(formats, [{ edit: awkward, longUptime: true, agentIndex: "type-relative" }]);
    const report = await check(folder);
    expect(complaints(report, "error", "warning")).toEqual([]);
    expect(report.runs[0].files).toHaveLength(readdirSync(folder).length);
    expect(resultOf(report, "cross/records").examined).toBeGreaterThan(40);
  });

  test("is known as converted, with the database's records", async () => {
    const { files } = await inspect(converted([], [{}]));
    expect(new Set(files.map(({ dialect }) => dialect))).toEqual(new Set(["rocpd-convert"]));
    const { allocations, scratch } = workloadOf();
    expect(Object.assign({}, ...files.map(({ records }) => records))).toMatchObject({
      kernel_dispatch: 6,
      counter_collection: 6,
      memory_allocation: expect.toBeOneOf([allocations.length, allocations.length + scratch.length / 2]),
      scratch_memory: scratch.length,
    });
  });

  test("passes for counters alone, whose kernel rows the database made up", async () => {
    const report = await check(converted(["json", "rocpd"], [{ domains: ["counter_collection"] }]));
    expect(complaints(report, "error", "warning")).toEqual([]);
  });

  test.each([[[]], [["rocpd"]]])("passes beside %j when it merges unlike processes", async (formats) => {
    const folder = converted(formats, [
      { pid: 4100, domains: ["kernel_dispatch", "memory_copy"] },
      { pid: 4200, kernels: 9, domains: ["hip_api", "kernel_dispatch", "counter_collection"] },
      { pid: 4300, domains: ["marker_api"] },
    ]);
    const report = await check(folder, {
      config: { expect: { all: { select: "kernel_dispatch", count: formats.length > 0 ? 6 : 15 } } },
    });
    expect(complaints(report, "error", "warning")).toEqual([]);
    expect(resultOf(report, "cross/records").status).toBe("passed");
  });

  test("may move the edges of overlapping kernels", async () => {
    const config = { rules: { "kernel/overlap": { options: { share: 0 } } } };
    const report = await check(converted(["rocpd"], [{ edit: overlapping }]), { config });
    expect(complaints(report, "error")).toEqual([]);
    expect(resultOf(report, "kernel/overlap").status).toBe("warned");
  });

  test("may not move the edge of a kernel that only touches the next", async () => {
    const touching = ({ dispatches }) => Object.assign(dispatches[0], { end: dispatches[2].start });
    const process = { edit: touching, counters: 0 };
    const report = await check(converted(["rocpd"], [process], ({ dispatches }) => dispatches[0].end--));
    expect(
      findingsOf(report, "error").map(({ message }) => /end is \d+ in rocpd, \d+ in (.*)/.exec(message)?.[1]),
    ).toEqual(["converted CSV", "converted Perfetto"]);
  });

  test("a changed cell is an error at its line and at the database's row", async () => {
    const folder = converted(["rocpd"], [{}]);
    changeCell(join(folder, "out_kernel_trace.csv"), 3, "Grid_Size_X", () => "7");
    const [error] = findingsOf(await check(folder, { rules: "cross/records" }), "error");
    expect(error.message).toMatch(/grid_x is \d+ in rocpd, 7 in converted CSV/);
    expect(error.locations).toMatchObject([{ table: "rocpd_kernel_dispatch", row: 2 }, { line: 3 }]);
  });

  test("a record lost in the middle is an error, and a time window a warning", async () => {
    const process = [{ domains: ["kernel_dispatch"] }];
    const holed = await check(converted(["rocpd"], process, ({ dispatches }) => dispatches.splice(2, 1)));
    expect(findingsOf(holed, "error")[0].message).toMatch(/dispatch 3.*in rocpd, but not in converted CSV/);
    const cut = await check(converted(["rocpd"], process, ({ dispatches }) => dispatches.splice(0, 2)));
    expect(resultOf(cut, "cross/records")).toMatchObject({ status: "warned", violations: 4 });
    expect(findingsOf(cut, "warning")[0].message).toMatch(/time window/);
  });

  test("a quote in a kernel's name is no error", async () => {
    const edit = ({ symbols }) => Object.assign(symbols[0], { formatted: 'operator"" _x(char, "a")' });
    expect(complaints(await check(converted(["rocpd"], [{ edit }])), "error")).toEqual([]);
  });
});

corpusTest("the manual's excerpt of a converted file is read", async () => {
  const path = corpusPath("rocprofv3", "docs-2025-08", "rocpd-to-csv.csv");
  const [file] = (await inspect(path)).files;
  expect(file).toMatchObject({ dialect: "rocpd-convert", notChecked: [] });
  expect(file.records.hip_api).toBeGreaterThan(2);
  expect(complaints(await check(path), "error")).toEqual([]);
});
