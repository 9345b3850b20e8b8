import { type ChildProcess, spawn } from "node:child_process";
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

/** Starts a process tree that is ended if this process dies, until `release` is called. */
export function startGuarded(start: () => ChildProcess): { child: ChildProcess; release(): void } {
  // Starting the watchdog takes a while, during which the tree would be unguarded.
  input ??= startWatchdog();
  const child = start();
  if (child.pid !== undefined) input.write(`+${child.pid}\n`);
  return { child, release: () => input?.write(`-${child.pid}\n`) };
}
