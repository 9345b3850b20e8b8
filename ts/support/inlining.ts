import { createRequire } from "node:module";

/** How many bytes of bytecode V8 may inline into one function. */
const USUAL_BUDGET = 920;
const SMALL_BUDGET = 200;

/** With fewer bytes to check, little is compiled. With more, the faster code repays the time to compile it. */
const MID_SIZE = { from: 1e6, to: 150e6 };

let budget = USUAL_BUDGET;
let isMidSized = false;
let startingThreads = 0;

function updateBudget(): void {
  const wanted = isMidSized && startingThreads === 0 ? SMALL_BUDGET : USUAL_BUDGET;
  if (wanted === budget) return;
  budget = wanted;
  const v8: typeof import("node:v8") = createRequire(import.meta.url)("node:v8");
  v8.setFlagsFromString(`--max-inlined-bytecode-size-cumulative=${budget}`);
}

/**
 * On a mid-sized input, V8 spends longer compiling than checking, and less inlining has the code ready sooner.
 * The setting holds for the whole process, so only our own programs call this.
 */
export function suitInliningTo(inputBytes: number): void {
  isMidSized = inputBytes >= MID_SIZE.from && inputBytes <= MID_SIZE.to;
  updateBudget();
}

/** A new thread can load stored compiled code only under the usual setting. Returns the function that lets go of it. */
export function holdUsualInlining(): () => void {
  startingThreads++;
  updateBudget();
  return () => {
    startingThreads--;
    updateBudget();
  };
}
