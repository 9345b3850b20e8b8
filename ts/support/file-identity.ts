import { statSync } from "node:fs";
import { UsageError } from "./errors.js";

/** The same for all the paths of one file; undefined if there is none. */
export function identityOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false, bigint: true });
  return stats && `${stats.dev}:${stats.ino}`;
}

export function refuseToOverwrite(output: string, inputs: readonly string[]): void {
  const identity = identityOf(output);
  if (identity && inputs.some((input) => identityOf(input) === identity)) {
    throw new UsageError(`${output} is one of the inputs; choose another file to write`);
  }
}
