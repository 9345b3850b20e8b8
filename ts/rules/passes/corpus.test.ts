import { chmodSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { check } from "../../engine/check.js";
import { openPasses } from "../../engine/passes/open-passes.js";
import { corpusPath, corpusTest, scratchFolder } from "../../testing/environment.js";
import { findingsOf } from "../../testing/passes.js";

const WORKLOADS = ["MI100", "MI200", "MI300X_A1", "MI300X_A1_rocpd", "MI350"];

corpusTest(
  "real workloads draw no finding, and give three dispatches with the counters of all passes",
  async () => {
    for (const gpu of WORKLOADS) {
      const folder = corpusPath("compute", `vcopy-${gpu}`);
      expect(findingsOf(await check(folder), folder)).toEqual([]);
      const records = await (await openPasses(folder)).records("merged_dispatch");
      expect(records.map(({ SQ_WAVES, SQ_INSTS_VMEM }) => [SQ_WAVES, SQ_INSTS_VMEM])).toEqual(
        Array(3).fill([16384, 32768]),
      );
    }
  },
);

corpusTest("a real workload that captured nothing says so", async () => {
  const folder = corpusPath("compute/captured-nothing");
  expect(findingsOf(await check(folder, { rules: "passes" }), folder)).toEqual([
    expect.stringContaining('captured nothing: its filter "range: 6:8"'),
  ]);
});

corpusTest("a fault planted in a real workload is found at its line", async () => {
  for (const [gpu, file, line, from, to] of [
    ["MI350", "pmc_perf.csv", 3, ",32768.0,", ",32769.0,"],
    ["MI350", "pmc_perf_7.csv", 3, /.*/, ""],
    ["MI100", "SQ_LEVEL_WAVES.csv", 2, "vecCopy", "vecAdd"],
    ["MI300X_A1", "timestamps.csv", 3, ",4,4,16,", ",4,4,32,"],
    ["MI300X_A1_rocpd", "pmc_perf.csv", 900, "vecCopy", "vecAdd"],
  ]) {
    const folder = scratchFolder();
    cpSync(corpusPath("compute", `vcopy-${gpu}`), folder, {
      recursive: true,
      filter: (path) => !path.endsWith(".yaml"),
    });
    const lines = readFileSync(join(folder, file), "utf8").split("\n");
    lines[line - 1] = lines[line - 1].replace(from, to);
    chmodSync(join(folder, file), 0o644);
    writeFileSync(join(folder, file), lines.filter(Boolean).join("\n"));
    const findings = findingsOf(await check(folder, { rules: "passes,structure" }), folder);
    expect(findings).toEqual([expect.stringContaining(`${file}:${line}`)]);
  }
});
