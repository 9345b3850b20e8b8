import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { builtFile } from "../../assets.js";

let input: Socket | undefined;

function startWatchdog(): Socket {
  // A session of its own keeps it out of reach of the Ctrl-C that ends us.
  const watchdog = spawn(process.execPath, [builtFile("watchdog.cjs")], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    env: { ...process.env, NODE_OPTIONS: "" },
  });
  watchdog.unref();
  // Tests are still ended in the ordinary way if somebody has killed it.
  return (watchdog.stdin as Socket).unref().on("error", () => {
    input = undefined;
  });
}

/** Has a process tree ended if this process dies. Returns the function that calls this off. */
export function guardProcessTree(leader: number): () => void {
  input ??= startWatchdog();
  input.write(`+${leader}\n`);
  return () => input?.write(`-${leader}\n`);
}

const firstParent = process.ppid;
const PARENT_POLL_MS = 200;

/** Calls back once the process that started this one is gone. Returns the function that stops watching. */
export function watchParent(onDeath: () => void): () => void {
  const timer = setInterval(() => process.ppid !== firstParent && onDeath(), PARENT_POLL_MS).unref();
  return () => clearInterval(timer);
}
