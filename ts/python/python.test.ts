import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, expect, test, vi } from "vitest";
import { builtFile } from "../assets.js";
import { scratchFolder } from "../testing/environment.js";
import { callPython } from "./python.js";

const SCRIPT = `
import os, signal, sys, time

def echo(value): return value
def large(): return {"times": [2**53 - 1, 2**53 + 1, -2**63]}
def nan(): return float("nan")
def fail(): raise KeyError("stream_id")
def leave(): sys.exit(3)
def segfault(): print("last words"); os.kill(os.getpid(), signal.SIGSEGV)
def kill_host(): os.kill(os.getppid(), signal.SIGKILL); time.sleep(60)
def sleep(): time.sleep(60)
def pid(): return os.getpid()
`;

function caller() {
  const script = join(scratchFolder({ "script.py": SCRIPT }), "script.py");
  return (name, keywords = {}, timeoutSeconds = 100) =>
    callPython({ script, name, keywords, timeoutSeconds });
}

/** An orphan that has ended stays a zombie where nothing reaps it, as in a container. */
function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return !existsSync("/proc") || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

afterEach(() => vi.unstubAllEnvs());

test("text crosses unchanged, and concurrent calls get their own answers", async () => {
  const call = caller();
  const values = ['a\n"b"', "größe 😀", { ffid: 1 }, "x".repeat(500_000)];
  expect(await Promise.all(values.map((value) => call("echo", { value })))).toEqual(values);
});

test("integers that a double would round arrive as decimal strings", async () => {
  expect(await caller()("large")).toEqual({
    times: [2 ** 53 - 1, "9007199254740993", "-9223372036854775808"],
  });
});

test.each([
  ["fail", "KeyError: 'stream_id'"],
  ["leave", "SystemExit: 3"],
  ["nan", "ValueError: Out of range float"],
])("an exception is an error, and the interpreter goes on: %s", async (name, message) => {
  const call = caller();
  const before = await call("pid");
  await expect(call(name)).rejects.toMatchObject({
    kind: "exception",
    message: expect.stringContaining(message),
  });
  expect(await call("pid")).toBe(before);
});

test.each([
  ["segfault", 100, "crash", "Python crashed: killed by SIGSEGV, after printing: last words"],
  ["kill_host", 100, "crash", "Python crashed: its host process ended"],
  ["sleep", 0.2, "timeout", "Python did not answer within 0.2 s, and was stopped"],
])("after %s, the next call gets a new interpreter", async (name, seconds, kind, message) => {
  const call = caller();
  const before = await call("pid");
  await expect(call(name, {}, seconds)).rejects.toMatchObject({ kind, message });
  expect(await call("pid")).not.toBe(before);
  await expect.poll(() => isRunning(before), { timeout: 30_000 }).toBe(false);
});

test.each([
  ["no-such-python", "no-such-python: not found"],
  [import.meta.filename, "cannot be run: EACCES"],
  ["false", "false: exit status 1"],
])("an interpreter that does not start is named, with the remedy: %#", async (interpreter, cause) => {
  vi.stubEnv("ROCPROF_CHECK_PYTHON", interpreter);
  const error = await caller()("pid").catch((error) => error);
  expect(error.kind).toBe("unavailable");
  expect(error.message).toContain(cause);
  expect(error.message).toContain("ROCPROF_CHECK_PYTHON");
});

test.each(["SIGINT", "SIGKILL"])("no child outlives a process that gets %s", async (signal) => {
  const cwd = scratchFolder({
    "out_kernel_trace.csv": "",
    "main.mjs": `import { check } from "${pathToFileURL(builtFile("index.js"))}";
await check(".", { config: { python: ["checks.py"] } });`,
    "checks.py": `
import os, subprocess, time
def test_forever():
    child = subprocess.Popen(["sleep", "100"])
    with open("pids.part", "w") as file: print(os.getppid(), os.getpid(), child.pid, file=file)
    os.rename("pids.part", "pids")
    time.sleep(100)
`,
  });
  const command = spawn(process.execPath, ["main.mjs"], { cwd, stdio: "inherit" });
  await expect.poll(() => existsSync(join(cwd, "pids")), { timeout: 30_000 }).toBe(true);
  const pids = readFileSync(join(cwd, "pids"), "utf8").split(" ").map(Number);
  expect(pids.filter(isRunning)).toHaveLength(3);
  command.kill(signal);
  await once(command, "exit");
  await expect.poll(() => pids.filter(isRunning), { timeout: 30_000 }).toEqual([]);
});
