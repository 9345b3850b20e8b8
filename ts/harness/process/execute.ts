import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, closeSync, constants, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { temporaryPath } from "../../support/scratch-folder.js";
import { endProcessTree } from "./groups.js";

/** How long output is still read after a kill, in case a daemon that escaped it holds the pipe. */
const DRAIN_MS = 1000;

export interface Execution {
  command: readonly string[];
  environment: NodeJS.ProcessEnv;
  workingDirectory: string;
  /** Seconds. */
  timeout: number;
  /** The file that gets stdout and stderr together, in the order of writing. */
  log: string;
}

export interface Ending {
  exitCode: number | null;
  signal: NodeJS.Signals | null;
  cutShort: "timeout" | "interrupted" | undefined;
}

/** A real pipe. Node's own are sockets, on which a program's `> /dev/stderr` fails; a file it would truncate. */
async function openPipe(): Promise<{ reader: Socket; writer: number }> {
  const path = temporaryPath();
  await promisify(execFile)("mkfifo", ["-m", "600", path], {
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
  });
  try {
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const writer = openSync(path, constants.O_WRONLY);
    return { reader: new Socket({ fd, writable: false }), writer };
  } finally {
    rmSync(path);
  }
}

function deadline(seconds: number, stop: AbortSignal, over: AbortSignal): Promise<Ending["cutShort"]> {
  return new Promise((resolve) => {
    // If we were busy, an exit that came in time is heard before the immediate runs.
    const timer = setTimeout(() => setImmediate(resolve, "timeout"), seconds * 1000);
    over.addEventListener("abort", () => clearTimeout(timer));
    stop.addEventListener("abort", () => resolve("interrupted"), { signal: over });
    if (stop.aborted) resolve("interrupted");
  });
}

/** As under CTest, a test lasts until its output is closed, also by what it left in the background. */
async function follow(
  child: ChildProcess,
  outputEnds: Promise<void>,
  timeout: number,
  stop: AbortSignal,
): Promise<Ending> {
  const over = new AbortController();
  const finished = Promise.all([once(child, "exit"), outputEnds]).then(() => undefined);
  try {
    const cutShort = await Promise.race([finished, deadline(timeout, stop, over.signal)]);
    return { exitCode: child.exitCode, signal: child.signalCode, cutShort };
  } finally {
    await endProcessTree(child.pid!);
    await Promise.race([finished, sleep(DRAIN_MS, undefined, { signal: over.signal })]).finally(() =>
      over.abort(),
    );
  }
}

async function store(output: Socket, path: string): Promise<void> {
  const file = openSync(path, "a");
  try {
    for await (const chunk of output) appendFileSync(file, chunk);
  } finally {
    closeSync(file);
  }
}

/** Runs a program, with no shell, in a session of its own, and leaves nothing of that running. */
export async function execute(
  { command: [program, ...args], workingDirectory: cwd, environment: env, timeout, log }: Execution,
  stop: AbortSignal,
  onStart: (pid: number) => void,
): Promise<Ending> {
  const { reader, writer } = await openPipe();
  try {
    let child: ChildProcess;
    try {
      child = spawn(program!, args, { cwd, env, stdio: ["ignore", writer, writer], detached: true });
    } finally {
      closeSync(writer);
    }
    if (child.pid === undefined) throw (await once(child, "error"))[0];
    onStart(child.pid);
    return await follow(child, store(reader, log), timeout, stop);
  } finally {
    reader.destroy();
  }
}
