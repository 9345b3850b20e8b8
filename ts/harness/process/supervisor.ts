import { type ChildProcess, fork } from "node:child_process";
import { builtFile } from "../../assets.js";
import type { Ending, Execution } from "./execute.js";
import { endProcessTree } from "./groups.js";

/** Without an execution, it asks to stop the one of this id. */
export interface Request {
  id: number;
  execution?: Execution;
}

/** An execution is answered with its `pid`, and later with its `ending` or an `error`. */
export interface Answer {
  id: number;
  pid?: number;
  ending?: Ending;
  error?: NodeJS.ErrnoException;
}

interface Waiter {
  pid?: number | undefined;
  resolve(ending: Ending): void;
  reject(error: Error): void;
}

const waiting = new Map<number, Waiter>();
let supervisor: ChildProcess | undefined;
let lastId = 0;

function startSupervisor(): ChildProcess {
  // A session of its own keeps it out of reach of the Ctrl-C that ends us.
  const child = fork(builtFile("supervisor.cjs"), {
    detached: true,
    execArgv: [],
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    env: { ...process.env, NODE_OPTIONS: "" },
  });
  child.unref();
  child.on("message", ({ id, pid, ending, error }: Answer) => {
    const waiter = waiting.get(id)!;
    if (ending) waiter.resolve(ending);
    else if (error) waiter.reject(Object.assign(new Error(), error));
    else waiter.pid = pid;
  });
  const takeOver = (error: Error) => {
    if (supervisor !== child) return;
    supervisor = undefined;
    for (const { pid, reject } of waiting.values())
      Promise.resolve(pid && endProcessTree(pid)).finally(() => reject(error));
  };
  return child
    .on("error", takeOver)
    .on("disconnect", () => takeOver(new Error("the process that supervised it was killed")));
}

/** Has another process run a program, so that the program neither waits for this one nor outlives it. */
export async function runSupervised(execution: Execution, stop: AbortSignal): Promise<Ending> {
  supervisor ??= startSupervisor();
  const [child, id] = [supervisor, ++lastId];
  const interrupt = () => child.send({ id } satisfies Request);
  try {
    return await new Promise((resolve, reject) => {
      waiting.set(id, { resolve, reject });
      child.channel?.ref();
      child.send({ id, execution } satisfies Request);
      stop.addEventListener("abort", interrupt);
      if (stop.aborted) interrupt();
    });
  } finally {
    stop.removeEventListener("abort", interrupt);
    waiting.delete(id);
    if (waiting.size === 0) child.channel?.unref();
  }
}
