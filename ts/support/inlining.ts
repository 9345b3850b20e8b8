import { createRequire } from "node:module";

/** How many bytes of bytecode V8 may inline into one function. */
const USUAL_BUDGET = 920;
const SMALL_BUDGET = 200;

/** With fewer bytes to check, little is compiled. With more, the faster code repays the time to compile it. */
const MID_SIZE = { from: 1e6, to: 100e6 };

let budget = USUAL_BUDGET;

function setBudget(bytes: number): void {
  if (bytes === budget) return;
  budget = bytes;
  const v8: typeof import("node:v8") = createRequire(import.meta.url)("node:v8");
  v8.setFlagsFromString(`--max-inlined-bytecode-size-cumulative=${bytes}`);
}

/**
 * On a mid-sized input, V8 spends longer compiling than checking, and less inlining has the code ready sooner.
 * The setting holds for the whole process, so only our own programs call this.
 */
export function suitInliningTo(inputBytes: number): void {
  setBudget(inputBytes >= MID_SIZE.from && inputBytes <= MID_SIZE.to ? SMALL_BUDGET : USUAL_BUDGET);
}

/** A new thread can use the stored compiled form of Node and of this program only with the usual setting. */
export function restoreInlining(): void {
  setBudget(USUAL_BUDGET);
}
