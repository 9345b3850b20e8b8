/** Gives an error the stack of an earlier call. */
export type CallSite = (error: Error) => Error;

/** A verdict comes long after the user's line has run, and vitest should still show that line. */
export function callSite(callee: (...args: never[]) => unknown): CallSite {
  const trace = { stack: "" };
  Error.captureStackTrace(trace, callee);
  const frames = trace.stack.replace(/^.*\n/, "");
  return (error) => Object.assign(error, { stack: `${error.name}: ${error.message}\n${frames}` });
}
