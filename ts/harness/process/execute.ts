import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, constants, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import tmp from "tmp-promise";
import { endProcessTree } from "./groups.js";
import { startGuarded } from "./watchdog.js";

/** How long output is still read after a kill, in case a daemon that escaped it holds the pipe. */
const DRAIN_MS = 1000;

export interface Execution {
  command: readonly string[];
  environment: NodeJS.ProcessEnv;
  workingDirectory: string;
  /** Seconds. */
  timeout: number;
  stop: AbortSignal;
  /** Gets stdout and stderr together, in the order of writing. The program waits for it. */
  onOutput(chunk: Buffer): Promise<void>;
}

export interface Ending {
  exitCode: number | null;
  signal: NodeJS.Signals | null;
  cutShort: "timeout" | "interrupted" | undefined;
}

/** A real pipe. Node's own are sockets, on which a program's `> /dev/stderr` fails; a file it would truncate. */
async function openPipe(): Promise<{ reader: Socket; writer: number }> {
  const path = await tmp.tmpName({ prefix: "rocprof-check-pipe" });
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

type Guarded = ReturnType<typeof startGuarded>;

async function supervise({ child, release }: Guarded, reader: Socket, execution: Execution): Promise<Ending> {
  if (child.pid === undefined) throw (await once(child, "error"))[0];
  const over = new AbortController();
  const read = async () => {
    for await (const chunk of reader) await execution.onOutput(chunk);
  };
  // As under CTest, a test lasts until its output is closed, also by what it left in the background.
  const finished = Promise.all([once(child, "exit"), read()]).then(() => undefined);
  try {
    const cutShort = await Promise.race([finished, deadline(execution.timeout, execution.stop, over.signal)]);
    return { exitCode: child.exitCode, signal: child.signalCode, cutShort };
  } finally {
    await endProcessTree(child.pid);
    release();
    await Promise.race([finished, sleep(DRAIN_MS, undefined, { signal: over.signal })]).finally(() =>
      over.abort(),
    );
  }
}

/** Runs a program, with no shell, in a session of its own, and leaves nothing of that running. */
export async function execute(execution: Execution): Promise<Ending> {
  const [program, ...args] = execution.command;
  const { reader, writer } = await openPipe();
  try {
    let guarded: Guarded;
    try {
      guarded = startGuarded(() =>
        spawn(program!, args, {
          cwd: execution.workingDirectory,
          env: execution.environment,
          stdio: ["ignore", writer, writer],
          detached: true,
        }),
      );
    } finally {
      closeSync(writer);
    }
    return await supervise(guarded, reader, execution);
  } finally {
    reader.destroy();
  }
}
