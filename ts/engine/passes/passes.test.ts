import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { counterCsv, LAUNCHES, PASS_COUNTERS, passFiles, workloadFiles } from "../../../fixtures/passes.js";
import { defineRule } from "../../rules/rule.js";
import { corpusPath, corpusTest, scratchFolder } from "../../testing/environment.js";
import { checkFiles, under, withText } from "../../testing/passes.js";
import { describeRule } from "../../vitest/describe-rule.js";
import { check } from "../check.js";
import { openJob } from "../job.js";
import { openRun } from "../run.js";
import { openPasses } from "./open-passes.js";

const [scale, add] = LAUNCHES;
const HIT_RATE = {
  select: "merged_dispatch",
  each: "abs(100 * TCC_HIT_sum / (TCC_HIT_sum + TCC_MISS_sum) - L2CacheHit) < 1",
};
const gate = { rules: "expect/*", expect: { rate: HIT_RATE } };
const prefixed = Object.fromEntries(
  PASS_COUNTERS.map((counters, pass) => [
    `${"abc"[pass]}_counter_collection.csv`,
    counterCsv(pass, counters),
  ]),
);

async function measurementsOf(files, options) {
  const { folder, report } = await checkFiles(files, options);
  return report.measurements?.map(({ name, runs }) => [relative(folder, name), runs.length]);
}

describe("groups", () => {
  test("a tree keeps its jobs apart", async () => {
    const tree = {
      ...under("a", passFiles()),
      ...under("b", passFiles({ 1: [add], 2: [add], 3: [add] })),
      ...under("c", workloadFiles("kept")),
      ...under("d", prefixed),
    };
    expect(await measurementsOf(tree)).toEqual([
      ["a", 3],
      ["b", 3],
      ["c", 4],
    ]);
    expect((await checkFiles(tree)).findings).toEqual([]);
  });

  test("prefixes are passes only if the call or the config says so", async () => {
    expect((await checkFiles(prefixed)).report.results).toEqual([]);
    expect(await measurementsOf(prefixed, { runsAre: "ranks" })).toBeUndefined();
    expect(await measurementsOf(prefixed, { config: { runsAre: "passes" } })).toEqual([["", 3]]);
    const tree = { ...under("x", prefixed), ...under("y", prefixed) };
    expect(await measurementsOf(tree, { runsAre: "passes" })).toEqual([
      ["x", 3],
      ["y", 3],
    ]);
    const folders = Object.fromEntries(
      Object.entries(prefixed).map(([name, text]) => [`${name[0]}/${name}`, text]),
    );
    expect(await measurementsOf(folders, { runsAre: "passes" })).toEqual([["", 3]]);
    await expect(checkFiles(prefixed, { runsAre: "pases" })).rejects.toThrow("passes, ranks or repeats");
  });

  test("findings of several jobs add up in one result", async () => {
    const odd = passFiles({ 2: [scale, add] });
    const { report } = await checkFiles({
      ...under("a", odd),
      ...under("b", passFiles()),
      ...under("c", odd),
    });
    const results = report.results.filter(({ rule }) => rule === "passes/same-dispatches");
    expect(results).toMatchObject([
      { status: "warned", violations: 2, summary: "2 findings in 2 measurements" },
    ]);
  });

  test("a rule that is asked for by its id fails where there are no passes", async () => {
    const { findings } = await checkFiles(prefixed, { rules: "passes/same-launch" });
    expect(findings).toEqual([expect.stringContaining("--runs-are passes")]);
  });

  test("passes are compared without checking again the runs that other workers have", async () => {
    const checked = [];
    const job = await openJob(scratchFolder(passFiles({ 2: [scale, add] })), {
      onRun: ({ name }) => void checked.push(name),
    });
    await job.checkRun(job.runs[1]);
    const results = await job.jobResults();
    expect(checked).toHaveLength(1);
    expect(results).toEqual((await job.finish()).results);
  });

  test("a run's name can be given back as a path", async () => {
    const { report } = await checkFiles({
      ...prefixed,
      ...under("w", workloadFiles("kept")),
      ...passFiles(),
    });
    for (const { name, files } of report.runs) expect((await openRun(name)).files).toEqual(files);
    await expect(check(`${report.runs[0].name}x`)).rejects.toThrow("no such file");
  });
});

describe("merged_dispatch", () => {
  test("serves an expectation, which fails at the dispatch", async () => {
    expect((await checkFiles(passFiles(), gate)).statusOf("expect/rate")).toBe("passed");
    const { findings } = await checkFiles(
      withText(passFiles(), "103_counter_collection.csv", 5, "75.", "70."),
      gate,
    );
    expect(findings).toEqual([
      expect.stringMatching(/^error expect\/rate: dispatch 2, add.*L2CacheHit is 70/),
    ]);
  });

  test("pairs kernels, not numbers", async () => {
    const passes = await openPasses(scratchFolder(passFiles({ 2: [add, scale, scale] })));
    const records = await passes.records("merged_dispatch");
    expect(records.map(({ name, FETCH_SIZE, WRITE_SIZE }) => [name, FETCH_SIZE, WRITE_SIZE])).toEqual([
      [scale.name, 4096, 4096],
      [add.name, 8192, 8192],
      [scale.name, 4096, 4096],
    ]);
  });

  test.each(["retimed", "kept", "long", "long-kept"])(
    "is the same from a workload in the layout %s",
    async (layout) => {
      const records = await (await openPasses(scratchFolder(workloadFiles(layout)))).records(
        "merged_dispatch",
      );
      expect(records.map(({ TCC_HIT_sum, TCC_MISS_sum }) => [TCC_HIT_sum, TCC_MISS_sum])).toEqual([
        [196608, 65536],
        [393217, 131071],
        [196610, 65534],
      ]);
      expect(Object.keys(records[0])).not.toContain("SQ_INSTS_VMEM_1");
      expect(records[0]).toMatchObject({ grid_size: 1048576n, SQ_INST_LEVEL_VMEM: 491520 });
    },
  );

  test("passes that cannot be joined fail whatever needs them, however optional", async () => {
    const files = passFiles({ 2: [scale, add] });
    const rule = defineRule({ id: "team/any", description: "", needs: ["merged_dispatch"], check() {} });
    const expectations = { a: { ...HIT_RATE, optional: true }, b: { ...HIT_RATE, scope: "job" } };
    const { findings, folder } = await checkFiles(files, {
      rules: "team,expect",
      config: { plugins: [rule], expect: expectations },
    });
    expect(findings).toEqual(
      Array(3).fill(expect.stringMatching(/^error .*cannot be joined: dispatch 3.*not in pmc_2/)),
    );
    await expect((await openPasses(folder)).records("merged_dispatch")).rejects.toThrow("cannot be joined");
  });

  test("serves a team's rule, which must say that it needs it", async () => {
    const rule = {
      id: "team/traffic",
      description: "No kernel moves more than 10 MB.",
      check({ records, report }) {
        for (const dispatch of records("merged_dispatch"))
          if (dispatch.FETCH_SIZE + dispatch.WRITE_SIZE > 10_000)
            report({ message: "too much", at: dispatch });
      },
    };
    const findingsWith = async (plugin) =>
      (await checkFiles(passFiles(), { config: { plugins: [plugin] } })).findings;
    expect(await findingsWith({ ...rule, needs: ["merged_dispatch"] })).toEqual([
      "error team/traffic: dispatch 2, add(float*, float*): too much [pmc_1/node/101_counter_collection.csv:5]",
    ]);
    expect((await findingsWith(rule))[0]).toContain('needs: ["merged_dispatch"]');
  });

  test("unrelated runs are not merged, and a job without counters does not pass", async () => {
    expect((await checkFiles(prefixed, gate)).findings[0]).toContain("--runs-are passes");
    expect((await checkFiles(prefixed, { ...gate, runsAre: "passes" })).statusOf("expect/rate")).toBe(
      "passed",
    );
    expect((await check("fixtures/samples/mpi", gate)).ok).toBe(false);
  });

  test("over all the jobs of a tree", async () => {
    const tree = { ...under("a", passFiles()), ...under("b", passFiles()) };
    const all = { select: "merged_dispatch", scope: "job", count: 6 };
    expect((await checkFiles(tree, { expect: { all } })).statusOf("expect/all")).toBe("passed");
  });

  test("one run has it too, but a config's expectation is not for one pass of many", async () => {
    const joined = await openRun(scratchFolder(workloadFiles("long")));
    expect(await joined.records("merged_dispatch")).toHaveLength(3);
    const pass = await openRun(join(scratchFolder(passFiles()), "pmc_1"));
    expect((await pass.check({ config: { expect: gate.expect } })).ok).toBe(true);
    expect((await pass.check(gate)).ok).toBe(false);
  });

  corpusTest("real passes give the hit rate that a further pass measured", async () => {
    const { results } = await check(corpusPath("rocprofv3/hipcourse-pmc-multipass"), gate);
    expect(results).toMatchObject([{ status: "passed", examined: 1 }]);
  });
});

test("every pass of a workload has its GPU", async () => {
  const expectation = { select: "counter_value", each: { "agent.name": "gfx90a", "agent.simd_count": 416 } };
  for (const layout of ["kept", "long"])
    expect((await checkFiles(workloadFiles(layout), { expect: { expectation } })).findings).toEqual([]);
});

describeRule(
  defineRule({
    id: "team/writes",
    description: "No kernel writes more than it reads.",
    needs: ["merged_dispatch"],
    check({ records, report }) {
      for (const at of records("merged_dispatch"))
        if (at.WRITE_SIZE > at.FETCH_SIZE) report({ message: "it writes more", at });
    },
  }),
  {
    valid: [{ name: "passes on disk", path: () => scratchFolder(passFiles()) }],
    invalid: [
      {
        name: "records",
        records: { merged_dispatch: [{ name: "k", WRITE_SIZE: 2, FETCH_SIZE: 1 }] },
        findings: ["k: it writes more"],
      },
    ],
  },
);
