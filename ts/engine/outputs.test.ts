import { join } from "node:path";
import { expect, test } from "vitest";
import { packageIndex } from "../../fixtures/other-tools.js";
import { workloadFiles } from "../../fixtures/passes.js";
import { scratchFolder } from "../testing/environment.js";
import { refuseToOverwrite } from "./outputs.js";

test("an output replaces no file of a workload, but may replace a report in its folder", async () => {
  const files = workloadFiles("kept");
  const folder = scratchFolder({ ...files, "report.csv": "" });
  const write = (name) => refuseToOverwrite(join(folder, name), [join(folder, "pmc_perf.csv")]);
  for (const name of Object.keys(files)) await expect(write(name), name).rejects.toThrow("one of the inputs");
  await expect(write("report.csv")).resolves.toBeUndefined();
});

test("an output does not replace a package's index", async () => {
  const folder = scratchFolder({ "list.yaml": packageIndex("1_results.db") });
  await expect(refuseToOverwrite(join(folder, "list.yaml"), [])).rejects.toThrow("one of the inputs");
});
