// The first use of process.stdout or process.stderr loads Node's streams, which takes a tenth as long as a small check.
import { fstatSync, statSync, writeSync } from "node:fs";
import { devNull } from "node:os";
import type { WriteStream } from "node:tty";

const DESCRIPTORS = { stdout: 1, stderr: 2 };

export function terminalAt(name: keyof typeof DESCRIPTORS): WriteStream | undefined {
  const stats = fstatSync(DESCRIPTORS[name]);
  const mayBeTerminal = stats.isCharacterDevice() && stats.rdev !== statSync(devNull).rdev;
  return mayBeTerminal && process[name].isTTY ? process[name] : undefined;
}

/** Less than any pipe takes at once. */
const SHORT_BYTES = 4096;

export function printOnce(text: string): void {
  if (Buffer.byteLength(text) <= SHORT_BYTES) writeSync(DESCRIPTORS.stdout, text);
  else process.stdout.write(text);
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
