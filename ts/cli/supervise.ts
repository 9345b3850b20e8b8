import { spawn } from "node:child_process";
import { once } from "node:events";
import { TOO_LITTLE_MEMORY, UsageError } from "../support/errors.js";

/**
 * Runs this command again in a child. When V8 itself runs out of memory it aborts with a native stack trace,
 * which only another process can replace with a sentence.
 */
export async function supervise(marker: string): Promise<void> {
  const child = spawn(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
    stdio: ["inherit", "inherit", "pipe"],
    env: { ...process.env, [marker]: "1" },
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  const said: Buffer[] = [];
  child.stderr.on("data", (bytes: Buffer) => said.push(bytes));
  const [status, signal] = (await once(child, "close")) as [number | null, NodeJS.Signals | null];
  if (signal && /^SIG(ABRT|SEGV|TRAP|BUS|ILL)$/.test(signal)) throw new UsageError(TOO_LITTLE_MEMORY);
  process.stderr.write(Buffer.concat(said));
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  else process.exitCode = status!;
}
