import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { discover } from "../readers/discover.js";
import { readRun } from "../readers/read-run.js";
import { scratchFolder } from "../testing/environment.js";
import { FileCache } from "./file-cache.js";

const calls = (end) =>
  `Domain,Function,Process_Id,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp\nHIP_RUNTIME_API,hipFree,1,1,1,1,${end}\n`;

function setUp(runCount) {
  const files = Array.from({ length: runCount }, (_, at) => [`r${at}_hip_api_trace.csv`, calls(2)]);
  const folder = scratchFolder(Object.fromEntries(files));
  const reads = [];
  const cache = new FileCache((run, ...rest) => {
    reads.push(...run.files);
    return readRun(run, ...rest);
  });
  const read = (run, domains = []) => cache.read(run, { domains });
  return { folder, reads, read, runs: discover([{ path: folder, name: folder }]).runs };
}

test("a file is read again only if it has changed or a costly table is needed", async () => {
  const { folder, reads, read, runs } = setUp(1);
  await read(runs[0]);
  await read(runs[0], ["hip_api"]);
  expect(reads).toHaveLength(1);
  await read(runs[0], ["api_argument"]);
  await read(runs[0]);
  expect(reads).toHaveLength(2);
  writeFileSync(join(folder, "r0_hip_api_trace.csv"), calls(30));
  expect((await read(runs[0])).tables("hip_api")[0].cell("end", 0)).toBe(30);
});

test("only the latest of many runs are kept", async () => {
  const { reads, read, runs } = setUp(100);
  for (const run of runs) await read(run);
  await read(runs[90]);
  expect(reads).toHaveLength(100);
  await read(runs[0]);
  expect(reads).toHaveLength(101);
});

test("a large run is kept while it is in use, and no longer", async () => {
  const { reads, read, runs } = setUp(2);
  const large = { ...runs[0], files: runs[0].files.map((file) => ({ ...file, bytes: 2 ** 31 })) };
  await read(large);
  await read(large);
  expect(reads).toHaveLength(1);
  await read(runs[1]);
  await read(large);
  expect(reads).toHaveLength(3);
});

test.each([
  ["a_results.db", "a_results.db-wal"],
  ["a_results.otf2", "a_results/0.evt"],
])("%s is read again when %s changes", async (name, part) => {
  const folder = scratchFolder({ [name]: "", [part]: "1" });
  let reads = 0;
  const cache = new FileCache((run, ...rest) => {
    reads += run.files.length;
    return readRun(run, ...rest);
  });
  const [run] = discover([{ path: folder, name: folder }]).runs;
  const read = () => cache.read(run, { domains: [] }).then(() => reads);
  expect([await read(), await read()]).toEqual([1, 1]);
  writeFileSync(join(folder, part), "22");
  expect(await read()).toBe(2);
});
