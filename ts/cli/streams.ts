// The first use of process.stdout or process.stderr loads Node's streams, which takes a tenth as long as a small check.
import { fstatSync, statSync, writeSync } from "node:fs";
import { devNull } from "node:os";
import type { WriteStream } from "node:tty";
import { messageOf, UsageError } from "../support/errors.js";

const DESCRIPTORS = { stdout: 1, stderr: 2 };

export function terminalAt(name: keyof typeof DESCRIPTORS): WriteStream | undefined {
  const stats = fstatSync(DESCRIPTORS[name]);
  const mayBeTerminal = stats.isCharacterDevice() && stats.rdev !== statSync(devNull).rdev;
  return mayBeTerminal && process[name].isTTY ? process[name] : undefined;
}

const PIPE_WAIT_MS = 5;

/** Returns when all is written, with false if nobody reads any more. Node's own stream does not notice a disk that fills up after the first bytes. */
export function printText(text: string): boolean {
  for (let rest = Buffer.from(text); rest.length > 0; ) {
    try {
      rest = rest.subarray(writeSync(DESCRIPTORS.stdout, rest));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // `rocprof-check ... | head` closes the pipe early, which is no fault.
      if (code === "EPIPE") return false;
      if (code !== "EAGAIN")
        throw new UsageError(`standard output could not be written: ${messageOf(error)}`);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PIPE_WAIT_MS);
    }
  }
  return true;
}

/** Stdout holds only the report, whatever a user's rule, config or spec logs. */
export function sendConsoleToStderr(): void {
  const { Console } = console;
  let own: Console | undefined;
  Object.defineProperty(globalThis, "console", {
    get: () => (own ??= new Console(process.stderr)),
    set: (given: Console) => (own = given),
  });
}
