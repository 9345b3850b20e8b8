import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { builtFile } from "../../assets.js";
import { scratchFolder, testNeeding } from "../../testing/environment.js";
import { openSpec } from "../index.js";
import { findProgram } from "./programs.js";

const PATIENCE = { timeout: 60_000 };

function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "latin1"));
  } catch {
    return false;
  }
}

/** A spec whose one test starts this script, which writes the ids of its processes to `$PIDS`. */
function family(script, rest = {}) {
  const list = join(scratchFolder(), "pids");
  const tests = [
    { kind: "command", name: "a", command: ["sh", "-c", script], environment: { PIDS: list }, ...rest },
  ];
  const folder = scratchFolder({ "spec.json": JSON.stringify({ version: 1, host: { cores: 2 }, tests }) });
  const pids = () => (existsSync(list) ? readFileSync(list, "utf8").trim().split(/\s+/) : []);
  return {
    open: () => openSpec(join(folder, "spec.json"), { outputDir: folder }),
    command: [
      process.execPath,
      builtFile("cli.cjs"),
      "run",
      join(folder, "spec.json"),
      "--output-dir",
      folder,
    ],
    list,
    pids,
    started: (count) => expect.poll(pids, PATIENCE).toHaveLength(count),
    running: () => pids().filter(isRunning),
  };
}

const WITH_CHILD = "sleep 90 & echo $$ $! >> $PIDS; wait";

test("a time-out ends the whole group, even if it ignores SIGTERM", async () => {
  const { open, started, running } = family(`trap '' TERM; ${WITH_CHILD}`, { timeout: 1 });
  const spec = await open();
  expect(await spec.run("a")).toMatchObject({ cause: "timeout", reason: "it was stopped after 1 second" });
  await started(2);
  expect(running()).toEqual([]);
  await spec.close();
});

test("what a test that passed left in the background is ended", async () => {
  const { open, started, running } = family("sleep 90 > /dev/null 2>&1 & echo $! > $PIDS");
  const spec = await open();
  expect((await spec.run("a")).status).toBe("passed");
  await started(1);
  expect(running()).toEqual([]);
  await spec.close();
});

async function closesAllOf({ open, started, running }, count) {
  const spec = await open();
  const result = spec.run("a");
  await started(count);
  expect(running()).toHaveLength(count);
  await spec.close();
  expect([(await result).cause, running()]).toEqual(["interrupted", []]);
}

test("closing ends a child in a session of its own", () => closesAllOf(family(`setsid ${WITH_CHILD}`), 2));

testNeeding(Boolean(findProgram("mpiexec", [])), "mpiexec")("closing ends every MPI rank", () =>
  closesAllOf(family(WITH_CHILD, { mpi: 2 }), 4),
);

test.each([
  ["SIGINT", 130],
  ["SIGTERM", 143],
  ["SIGKILL", null],
])("%s to the command leaves nothing running", async (signal, exitCode) => {
  const { command, started, running } = family(WITH_CHILD);
  const harness = spawn(command[0], command.slice(1), { stdio: "ignore" });
  await started(2);
  harness.kill(signal);
  expect((await once(harness, "exit"))[0]).toBe(exitCode);
  await expect.poll(running, PATIENCE).toEqual([]);
});

test("a command that is killed as it starts a test leaves nothing running", async () => {
  const { command, started, running } = family("echo $$ > $PIDS; kill -KILL $HARNESS; exec sleep 90");
  await once(spawn("sh", ["-c", 'HARNESS=$$ exec "$@"', "sh", ...command], { stdio: "ignore" }), "exit");
  await started(1);
  await expect.poll(running, PATIENCE).toEqual([]);
});

test("if the supervisor is killed, its test is ended and fails, and the next one runs", async () => {
  const { open, started, pids, running } = family("echo $PPID $$ > $PIDS; exec sleep 90");
  const spec = await open();
  const result = spec.run("a");
  await started(2);
  // A test that starts later shows that the supervisor has told us of the first.
  const runAnother = async () => (await (await family("true").open()).run("a")).status;
  expect(await runAnother()).toBe("passed");
  process.kill(Number(pids()[0]), "SIGKILL");
  expect(await result).toMatchObject({ status: "failed", reason: expect.stringContaining("was killed") });
  expect([running(), await runAnother()]).toEqual([[], "passed"]);
});

test("a test with much output does not wait for a busy harness", async () => {
  const script = "echo $$ > $PIDS; until [ -e go ]; do sleep 0.01; done; seq 500000; touch $PIDS.done";
  const { open, started, list } = family(script, { pass: "499999.500000" });
  const spec = await open();
  const result = spec.run("a");
  await started(1);
  // Nothing else of this process runs meanwhile.
  const wait = `touch go; until [ -e '${list}.done' ]; do sleep 0.01; done`;
  expect(spawnSync("sh", ["-c", wait], { cwd: spec.tests[0].folder, ...PATIENCE }).status).toBe(0);
  expect((await result).status).toBe("passed");
});

test("a run in the background goes on when the shell that started it has gone", async () => {
  const { command, pids } = family("echo $$ > $PIDS; sleep 0.5");
  const shell = spawn("sh", ["-c", '"$@" & wait', "sh", ...command], { stdio: ["ignore", "pipe", "ignore"] });
  const output = text(shell.stdout);
  await expect.poll(() => pids().length, PATIENCE).toBeGreaterThan(0);
  shell.kill("SIGKILL");
  expect(await output).toContain("1 passed");
});
