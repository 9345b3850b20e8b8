import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished, test } from "vitest";
import { builtFile } from "../assets.js";

/** A `test` that skips, and says why, while something optional is missing. In CI it fails instead. */
export function testNeeding(isPresent: boolean, what: string) {
  return (name: string, body: () => unknown) =>
    test(name, async ({ skip }) => {
      if (!isPresent && process.env.CI) throw new Error(`CI must provide ${what}`);
      if (!isPresent) skip(`needs ${what}`);
      await body();
    });
}

const corpus = process.env.ROCPROF_CHECK_CORPUS;

export const corpusTest = testNeeding(Boolean(corpus), "real profiler output in ROCPROF_CHECK_CORPUS");

export function corpusPath(...parts: string[]): string {
  return resolve(corpus ?? "", ...parts);
}

/** A folder with these files, removed when the test ends. */
export function scratchFolder(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "rocprof-check-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Runs the built command. */
export function cli(args: string[], options: { cwd?: string; input?: string; env?: NodeJS.ProcessEnv } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [builtFile("cli.cjs"), ...args], {
    ...options,
    env: { ...process.env, ...options.env },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  return { status, stdout, stderr };
}
