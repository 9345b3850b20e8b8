// The only user of pythonia. It starts Python when loaded, lends it our output streams and cannot restart
// it, so it lives in this process, which is thrown away when anything goes wrong.
import type { ChildProcess } from "node:child_process";
import { createRequire } from "node:module";
import { builtFile } from "../assets.js";
import { messageOf } from "../support/errors.js";
import { endGroup, type HostMessage } from "./host-protocol.js";

interface Pythonia {
  com: { proc: ChildProcess };
  python(path: string): Promise<{ answer(request: string): Promise<string> }>;
}

let started = false;
let python: ChildProcess | undefined;

function quit(): void {
  python?.kill("SIGKILL");
  endGroup(process.pid);
}

function giveUp(cause: string): void {
  process.send!({ lost: cause, started } satisfies HostMessage, quit);
}

process.on("disconnect", quit);
process.on("uncaughtException", (error) => giveUp(messageOf(error)));

// Loaded synchronously, so that the listeners are in place before a failure to start is emitted.
const pythonia: Pythonia = createRequire(import.meta.url)("pythonia");
python = pythonia.com.proc;
python.on("exit", (status, signal) => giveUp(signal ? `killed by ${signal}` : `exit status ${status}`));
python.on("error", (error: NodeJS.ErrnoException) => {
  // Any other error is a write to a Python that has ended, which "exit" explains better.
  if (!error.syscall?.startsWith("spawn")) return;
  giveUp(error.code === "ENOENT" ? "not found" : `cannot be run: ${error.code}`);
});

const dispatcher = pythonia.python(builtFile("python_host.py"));
dispatcher.then(
  () => {
    started = true;
  },
  () => giveUp("it is older than 3.9"),
);

process.on("message", async (request: string) => {
  process.send!({ answer: await (await dispatcher).answer(request) } satisfies HostMessage);
});
if (!process.connected) quit();
