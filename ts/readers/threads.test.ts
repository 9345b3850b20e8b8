import { expect, test } from "vitest";
import { generateRun } from "../../fixtures/index.js";
import { scratchFolder } from "../testing/environment.js";
import { discover } from "./discover.js";
import { readFile } from "./read-file.js";
import { shareOut } from "./share-out.js";
import { withThread } from "./threads.js";

const sized = (...megabytes: number[]) =>
  megabytes.map((size) => ({ path: `${size}`, name: `${size}`, format: "json" as const, bytes: size * 1e6 }));
const lots = (megabytes: number[], threads: number) =>
  shareOut(sized(...megabytes), threads).map((lot) => lot.map(({ name }) => Number(name)));

test("large files are shared out evenly, and small ones start no thread", () => {
  expect(lots([50, 100, 40], 2)).toEqual([[100], [50, 40]]);
  expect(lots([50, 100, 40], 1)).toEqual([[100, 50, 40]]);
  expect(lots([100, 1, 2], 8)).toEqual([[100, 2, 1]]);
});

test("a thread reads each format, and a damaged file, as this one does", async () => {
  const { folder } = generateRun(scratchFolder({ "out_rccl_api_trace.csv": "" }), {
    longUptime: true,
    formats: ["json", "csv", "perfetto", "rocpd"],
  });
  const [{ files }] = discover([{ path: folder, name: folder }]).runs;
  let progress = 0;
  for (const file of files) {
    const there = await withThread((read) => read(file, { domains: [] }, (bytes) => (progress += bytes)));
    expect(there).toEqual(await readFile(file, { domains: [] }));
  }
  expect(progress).toBeGreaterThanOrEqual(
    files.reduce((sum, { bytes, format }) => sum + (format === "rocpd" ? 0 : bytes), 0),
  );
});
