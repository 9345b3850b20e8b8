import { Worker } from "node:worker_threads";
import { builtFile } from "../assets.js";
import type { TableData } from "../model/table.js";
import { holdUsualInlining } from "../support/inlining.js";

export const THREAD_LIMITS = {
  /** Readers make little garbage that lives, and Node's default nursery would take 48 MB a thread. */
  maxYoungGenerationSizeMb: 6,
  /** Address space that each thread reserves for its compiled code, which `ulimit -v` counts. */
  codeRangeSizeMb: 32,
};

export function startThread(program: string, workerData?: unknown): Worker {
  const release = holdUsualInlining();
  // The flags of this process, such as a test runner's loaders, are not for the thread.
  const worker = new Worker(builtFile(program), { workerData, execArgv: [], resourceLimits: THREAD_LIMITS });
  return worker.once("message", release);
}

/** The memory of the tables' columns, to be handed over rather than copied. */
export function buffersOf(tables: readonly TableData[]): ArrayBuffer[] {
  const columns = tables.flatMap((table) => [
    ...Object.values(table.columns),
    table.positions,
    table.parent?.rows,
  ]);
  const arrays = columns.flatMap(
    (column) => column?.chunks.map((chunk) => ("offsets" in chunk ? chunk.offsets : chunk)) ?? [],
  );
  return [...new Set(arrays.flatMap((array) => (array ? [array.buffer as ArrayBuffer] : [])))];
}
