import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { builtFile } from "../assets.js";
import { scratchFolder } from "../testing/environment.js";

function project(files = {}) {
  const folder = scratchFolder(files);
  cpSync("fixtures/samples/good", join(folder, "out"), { recursive: true });
  const shell = (script) =>
    spawnSync("bash", ["-c", script.replace("CLI", `"${process.execPath}" "${builtFile("cli.cjs")}"`)], {
      cwd: folder,
      encoding: "utf8",
    });
  return { folder, shell, read: (name) => readFileSync(join(folder, name), "utf8") };
}

test.each(["check out --format json", "rules"])(
  "a short write of `%s` to standard output exits 2",
  (command) => {
    const { status, stderr } = project().shell(`ulimit -f 1; CLI ${command} > printed`);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/standard output could not be written.*\n$/)]);
  },
);

test.each(["baseline out", "check out --format json"])(
  "a failed `%s` leaves the old file whole",
  (command) => {
    const { shell, read, folder } = project({ old: "as it was" });
    expect(shell(`ulimit -f 1; CLI ${command} --output old`).status).toBe(2);
    expect([read("old"), readdirSync(folder)]).toEqual(["as it was", ["old", "out"]]);
  },
);

test.each([
  ["check out --config team.yaml", "base.yaml"],
  ["baseline out --config team.yaml", "rules.mjs"],
  ["check - < out/out_kernel_trace.csv", "out/out_kernel_trace.csv"],
  ["check out/out_kernel_trace.csv", "out/out_results.json"],
  ["check out", "out/out_results.db-wal"],
])("`%s` does not replace %s", (command, file) => {
  const { shell, read, folder } = project({
    "team.yaml": "extends: base.yaml",
    "base.yaml": "plugins: rules.mjs",
    "rules.mjs": 'export default { id: "team/a", description: "A.", check() {} };',
    "out/out_results.db": "",
    "out/out_results.db-wal": "log",
  });
  const before = read(file);
  const { status, stderr } = shell(`CLI ${command} --output ${file}`);
  expect([status, stderr, read(file)], folder).toEqual([
    2,
    expect.stringContaining("is one of the inputs"),
    before,
  ]);
});

test("an older report beside the run is replaced", () => {
  const { shell, read } = project({ "out/report.json": "{}" });
  expect(shell("CLI check out --format json --output out/report.json").status).toBe(0);
  expect(JSON.parse(read("out/report.json")).ok).toBe(true);
});

for (const signal of ["SIGINT", "SIGKILL"]) {
  test(`${signal} leaves no temporary file`, async () => {
    const TMPDIR = scratchFolder();
    const child = spawn(process.execPath, [builtFile("cli.cjs"), "check", "-"], {
      env: { ...process.env, TMPDIR },
    });
    await vi.waitUntil(() => readdirSync(TMPDIR, { recursive: true }).length === 2, { timeout: 60_000 });
    child.kill(signal);
    await once(child, "close");
    expect(readdirSync(TMPDIR)).toEqual([]);
  });
}

test("under a limit on memory a check works as usual, and running out of it gives one sentence", () => {
  const hoarding = (kept) =>
    `export default { id: "team/a", description: "A.", check() { for (const all = []; ; ) all.push(${kept}); } };`;
  const { shell } = project({
    "buffers.yaml": "plugins: buffers.mjs",
    "buffers.mjs": hoarding("new ArrayBuffer(2 ** 28)"),
    "heap.yaml": "plugins: heap.mjs",
    "heap.mjs": hoarding("new Array(2 ** 20).fill(0)"),
  });
  expect(shell("ulimit -v 4000000; CLI check - < out/out_kernel_trace.csv")).toMatchObject({
    status: 0,
    stderr: "",
  });
  expect(shell("ulimit -v 4000000; CLI check nowhere")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("nowhere"),
  });
  for (const config of ["buffers", "heap"]) {
    expect(shell(`ulimit -v 1500000; CLI check out --config ${config}.yaml`)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^rocprof-check: there is too little memory.*\n$/),
    });
  }
});
