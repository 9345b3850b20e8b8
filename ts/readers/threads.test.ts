import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { generateRun } from "../../fixtures/index.js";
import { builtFile } from "../assets.js";
import { scratchFolder, testNeeding } from "../testing/environment.js";
import { discover } from "./discover.js";
import { readerOfMany } from "./read-ahead.js";
import { readFiles } from "./read-file.js";
import { readRun } from "./read-run.js";
import { shareOut, threadsForRuns } from "./share-out.js";
import { THREAD_LIMITS } from "./start-thread.js";
import { readInThread } from "./threads.js";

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
  const there = await readInThread(files, { domains: [] }, (bytes) => (progress += bytes));
  expect(there).toEqual(await readFiles(files, { domains: [] }));
  expect(progress).toBeGreaterThanOrEqual(
    files.reduce((sum, { bytes, format }) => sum + (format === "rocpd" ? 0 : bytes), 0),
  );
});

testNeeding(process.platform === "linux", "Linux")(
  "four threads read databases in 4 GB of address space",
  () => {
    const { folder } = generateRun(scratchFolder(), { formats: ["rocpd"] });
    const [{ files }] = discover([{ path: folder, name: folder }]).runs;
    const script = `
    let left = 4;
    for (let thread = 0; thread < 4; thread++) {
      const worker = new worker_threads.Worker(${JSON.stringify(builtFile("reader-thread.cjs"))}, { execArgv: [], resourceLimits: ${JSON.stringify(THREAD_LIMITS)} });
      worker.postMessage(${JSON.stringify({ files, options: { domains: [] } })});
      worker.on("message", (reply) => reply[0]?.processes.length === 1 && --left === 0 && process.exit(7));
    }`;
    const limited = ["-c", 'ulimit -v 4000000 && exec "$@"', "sh", process.execPath, "-e", script];
    expect(spawnSync("sh", limited, { timeout: 20_000 }).status).toBe(7);
  },
);

test("threads read whole runs only if there are many, and much to read", () => {
  const runs = (count: number, megabytes: number) => Array(count).fill({ files: sized(megabytes) });
  expect(threadsForRuns(runs(100, 2), 2)).toBe(2);
  expect(threadsForRuns(runs(100, 2), 1)).toBe(0);
  expect(threadsForRuns(runs(100, 0.1), 2)).toBe(0);
  expect(threadsForRuns(runs(3, 500), 2)).toBe(0);
});

test("runs that are read ahead come back in order, and only a few are started early", async () => {
  const folder = scratchFolder();
  for (let seed = 1; seed <= 6; seed++)
    generateRun(folder, { seed, prefix: `rank${seed}`, formats: ["json"] });
  const { runs } = discover([{ path: folder, name: folder }]);
  const read = readerOfMany(runs, 2);
  let filesRead = 0;
  for (const [index, run] of runs.entries()) {
    const profile = await read(run, { domains: [] }, (bytes) => (filesRead += Math.sign(bytes)));
    expect(profile.files).toEqual((await readRun(run, { domains: [] })).files);
    expect(filesRead).toBeLessThanOrEqual(index + 3);
  }
  expect(filesRead).toBe(6);
});
