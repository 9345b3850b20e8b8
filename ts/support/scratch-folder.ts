import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Nothing is there yet, and nobody else can guess it. */
export function temporaryPath(): string {
  return join(realpathSync(tmpdir()), `rocprof-check-${randomUUID()}`);
}

export interface ScratchFolder {
  path: string;
  remove(): void;
}

/**
 * A temporary folder that goes when this process ends, however that happens. A signal handler would not do, as it
 * cannot run while a file is being read. So a shell waits for its input to close, and then removes the folder.
 */
export function makeScratchFolder(): ScratchFolder {
  const path = temporaryPath();
  const janitor = spawn("/bin/sh", ["-c", 'read _; command -p rm -rf "$0"', path], {
    // Out of reach of Ctrl-C. Whoever waits for our standard error to close also waits for it.
    detached: true,
    stdio: ["pipe", "ignore", "inherit"],
  });
  janitor.on("error", () => {}).unref();
  const remove = () => {
    process.off("exit", remove);
    rmSync(path, { recursive: true, force: true });
    janitor.stdin.destroy();
  };
  process.on("exit", remove);
  mkdirSync(path, { mode: 0o700 });
  return { path, remove };
}

/** Gives `use` a path in a temporary folder, where nothing is yet. */
export async function withScratchPath<T>(use: (path: string) => Promise<T>): Promise<T> {
  const folder = makeScratchFolder();
  try {
    return await use(join(folder.path, "file"));
  } finally {
    folder.remove();
  }
}
