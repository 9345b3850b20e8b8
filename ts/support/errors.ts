/** Nothing could be checked: a wrong argument, a bad config, or no profiler output. The CLI exits with 2. */
export class UsageError extends Error {
  override readonly name = "UsageError";

  /** A team's rule gets this class from the library's bundle, which is another copy than the command's. @internal */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === "UsageError";
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && "syscall" in error;
}

/** False for a defect of this program. */
export function isExpected(error: unknown): boolean {
  return error instanceof UsageError || isSystemError(error);
}

export const TOO_LITTLE_MEMORY =
  "there is too little memory; raise the limit (`ulimit -v`), or check fewer files at once";

export function isOutOfMemory(error: unknown): boolean {
  if (error instanceof RangeError) return /allocation failed|could not allocate memory/i.test(error.message);
  return /^(ENOMEM|ERR_WORKER_(OUT_OF_MEMORY|INIT_FAILED)|ERR_MEMORY_ALLOCATION_FAILED)$/.test(
    Object(error).code,
  );
}
