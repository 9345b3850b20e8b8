import { type ChildProcess, fork } from "node:child_process";
import type { Socket } from "node:net";
import { builtFile } from "../assets.js";
import { endGroup, HAS_PROCESS_GROUPS, type HostMessage } from "./host-protocol.js";

const KEPT_OUTPUT = 4096;
const SHOWN_OUTPUT = 300;
/** How long the last output of a dead Python may take, should a stray child hold its pipes open. */
const DRAIN_MS = 500;

export interface PythonCall {
  /** The path of a Python file, and a function in it. */
  script: string;
  name: string;
  /** Crosses as JSON text, as the result does. In that, integers beyond 2^53 are decimal strings. */
  keywords: Record<string, unknown>;
  timeoutSeconds: number;
}

export class PythonError extends Error {
  override readonly name = "PythonError";

  constructor(
    readonly kind: "unavailable" | "exception" | "crash" | "timeout",
    message: string,
  ) {
    super(message);
  }
}

export function pythonInterpreter(): string {
  return process.env.ROCPROF_CHECK_PYTHON || "python3";
}

/** A Node child with a Python child. While idle it does not keep this process alive, and it ends with it. */
class Host {
  failure: PythonError | undefined;
  isBusy = false;
  private readonly child: ChildProcess;
  private output = "";
  private lost: { lost: string; started: boolean } | undefined;
  private waiting: { resolve(answer: string): void; reject(error: Error): void } | undefined;

  constructor(readonly interpreter: string) {
    this.child = fork(builtFile("python-host.cjs"), {
      execArgv: [],
      stdio: ["ignore", "pipe", "pipe", "ipc"],
      detached: HAS_PROCESS_GROUPS,
      env: {
        ...process.env,
        PYTHON_BIN: interpreter,
        // pythonia's own time limit and log.
        REQ_TIMEOUT: "0",
        DEBUG: undefined,
        // It would remove every assert, and so pass every check.
        PYTHONOPTIMIZE: undefined,
        PYTHONDONTWRITEBYTECODE: "1",
        PYTHONUNBUFFERED: "1",
        ROCPROF_CHECK_NODE: process.execPath,
      },
    });
    for (const stream of [this.child.stdout, this.child.stderr] as Socket[]) {
      stream.setEncoding("utf8").unref();
      stream.on("data", (text) => {
        this.output = (this.output + text).slice(-KEPT_OUTPUT);
      });
    }
    this.child.on("message", (message: HostMessage) => {
      if ("answer" in message) this.waiting?.resolve(message.answer);
      else this.lost ??= message;
    });
    this.child.on("error", (error) => this.end(new PythonError("crash", `Python's host: ${error.message}`)));
    this.child.on("exit", () => setTimeout(() => this.end(this.explain()), DRAIN_MS).unref());
    this.child.on("close", () => this.end(this.explain()));
    this.child.unref();
    this.child.channel?.unref();
  }

  async ask(request: string, timeoutSeconds: number): Promise<string> {
    const late = `Python did not answer within ${timeoutSeconds} s, and was stopped`;
    // This timer is also what keeps the process alive during a call.
    const timer = setTimeout(() => this.end(new PythonError("timeout", late)), timeoutSeconds * 1000);
    this.output = "";
    this.isBusy = true;
    try {
      return await new Promise((resolve, reject) => {
        this.waiting = { resolve, reject };
        // A failed write means that the host is ending, which "close" reports.
        this.child.send(request, () => {});
      });
    } finally {
      clearTimeout(timer);
      this.isBusy = false;
    }
  }

  private explain(): PythonError {
    const { lost, started } = this.lost ?? { lost: "its host process ended", started: true };
    const output = this.output.replace(/\s+/g, " ").trim().slice(-SHOWN_OUTPUT);
    const cause = output ? `${lost}, after printing: ${output}` : lost;
    if (started) return new PythonError("crash", `Python crashed: ${cause}`);
    const remedy = "install Python 3.9 or later, or name it in ROCPROF_CHECK_PYTHON";
    return new PythonError("unavailable", `Python did not start (${this.interpreter}: ${cause}); ${remedy}`);
  }

  end(failure: PythonError): void {
    if (this.failure) return;
    this.failure = failure;
    if (this.child.pid) endGroup(this.child.pid);
    this.waiting?.reject(failure);
  }
}

let host: Host | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Whether a call is under way. It ends by itself, as each has a time limit. */
export function isWaitingForPython(): boolean {
  return host?.isBusy ?? false;
}

function currentHost(): Host {
  const interpreter = pythonInterpreter();
  if (host?.interpreter !== interpreter) {
    host?.end(new PythonError("crash", "another interpreter was chosen"));
    host = new Host(interpreter);
  } else if (host.failure?.kind === "unavailable") {
    // A job of a thousand runs should not look for it a thousand times.
    throw host.failure;
  } else if (host.failure) {
    host = new Host(interpreter);
  }
  return host;
}

/** Calls a Python function. Calls take turns in one interpreter, which is replaced if it dies or hangs. */
export function callPython<T>({ timeoutSeconds, ...call }: PythonCall): Promise<T> {
  const request = JSON.stringify({ ...call, cwd: process.cwd() });
  const result = queue.then(async () => {
    const answer: { value: T; error?: string } = JSON.parse(await currentHost().ask(request, timeoutSeconds));
    if (answer.error !== undefined) throw new PythonError("exception", answer.error);
    return answer.value;
  });
  queue = result.catch(() => {});
  return result;
}
