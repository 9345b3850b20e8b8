import { spawnSync } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, resolve } from "node:path";

const TRIAL_TIMEOUT_MS = 30_000;

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The first program of this name in these folders, or else on `PATH`. */
export function findProgram(name: string, folders: readonly string[]): string | undefined {
  if (isAbsolute(name)) return isExecutable(name) ? name : undefined;
  const onPath = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return [...folders, ...onPath].map((folder) => resolve(folder, name)).find(isExecutable);
}

/** What a short command printed, if it exited with 0. */
export function trialRun(program: string, args: readonly string[]): string | undefined {
  const { status, stdout, stderr } = spawnSync(program, args, {
    stdio: ["ignore", "pipe", "pipe"],
    encoding: "utf8",
    timeout: TRIAL_TIMEOUT_MS,
    killSignal: "SIGKILL",
  });
  return status === 0 ? stdout + stderr : undefined;
}
