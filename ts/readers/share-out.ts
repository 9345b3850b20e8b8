import { availableParallelism } from "node:os";
import type { Format } from "../model/format.js";
import { MAX_THREADS } from "../support/limits.js";
import { sumOf } from "../support/statistics.js";
import type { FoundFile, FoundRun } from "./discover.js";

/** What a byte costs to read, against a byte of JSON. */
const COSTS: Partial<Record<Format, number>> = { perfetto: 1.5, rocpd: 2 };
const GZIP_COST = 20;

/** Starting a thread and warming it up takes about as long as reading this much JSON. */
const THREAD_COST = 12e6;

function costOf({ bytes, format, path }: FoundFile): number {
  return bytes * (COSTS[format] ?? 1) * (/\.gz$/i.test(path) ? GZIP_COST : 1);
}

/** Splits files into lots that take about equally long. The first is this thread's, and has the largest file. */
export function shareOut(files: readonly FoundFile[], threads = availableParallelism()): FoundFile[][] {
  const lots = Array.from({ length: Math.min(threads, MAX_THREADS) }, (_, index) => ({
    files: [] as FoundFile[],
    cost: index === 0 ? 0 : THREAD_COST,
  }));
  for (const file of [...files].sort((a, b) => costOf(b) - costOf(a))) {
    const lot = lots.reduce((lightest, other) => (other.cost < lightest.cost ? other : lightest));
    lot.files.push(file);
    lot.cost += costOf(file);
  }
  const [own, ...others] = lots;
  const isWorthIt = ({ cost }: { cost: number }) => cost >= 1.5 * THREAD_COST;
  const leftOver = others.filter((lot) => !isWorthIt(lot)).flatMap((lot) => lot.files);
  return [[...own!.files, ...leftOver], ...others.filter(isWorthIt).map((lot) => lot.files)];
}

/** How many threads should read whole runs. None where the runs are few, or are read before a thread is warm. */
export function threadsForRuns(runs: readonly FoundRun[], cores = availableParallelism()): number {
  const threads = Math.min(cores, MAX_THREADS);
  const cost = sumOf(
    runs.flatMap((run) => run.files),
    (file) => costOf(file),
  );
  return threads > 1 && runs.length >= 2 * threads && cost >= 4 * threads * THREAD_COST ? threads : 0;
}
