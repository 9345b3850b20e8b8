import { mean, nthSmallest, standardDeviation, sum, sumOf } from "../../support/statistics.js";
import type { Timing } from "../summary.js";

/** The sums that a `Timing` is made of. Those of different launches add up. */
export interface Tally {
  calls: number;
  total: number;
  clipped: number;
  /** Of `clipped`. */
  variance: number;
}

const CLIPPED_SHARE = 0.02;
/** Of two launches, neither can be called the odd one. */
export const FEWEST_CLIPPED = 3;
const BATCHES = 8;

/**
 * The variance of the sum of these durations. A kernel that does different work in a fixed cycle has launches that
 * differ and batches that agree, and one whose work grows has the reverse. Neither is chance, so the lesser counts.
 */
function varianceOfSum(durations: Float64Array): number {
  const { length } = durations;
  const ofLaunches = standardDeviation(durations) ** 2 * length;
  if (length < 2 * BATCHES) return ofLaunches;
  const edge = (batch: number) => Math.round((batch * length) / BATCHES);
  const means = Array.from({ length: BATCHES }, (_, batch) =>
    mean(durations.subarray(edge(batch), edge(batch + 1))),
  );
  return Math.min(ofLaunches, (standardDeviation(means) * length) ** 2 / BATCHES);
}

/** For the launches of one shape in one process, in their order. */
export function tallyOf(calls: number, durations: Float64Array): Tally {
  const cut = calls < FEWEST_CLIPPED ? 0 : Math.ceil(calls * CLIPPED_SHARE);
  const clipped = durations.slice();
  const limit = nthSmallest(clipped, calls - 1 - cut);
  for (let index = 0; index < clipped.length; index++) clipped[index] = Math.min(durations[index]!, limit);
  return { calls, total: sum(durations), clipped: sum(clipped), variance: varianceOfSum(clipped) };
}

export function addTallies(tallies: readonly Tally[]): Tally {
  const added = (key: keyof Tally) => sumOf(tallies, (tally) => tally[key]);
  return {
    calls: added("calls"),
    total: added("total"),
    clipped: added("clipped"),
    variance: added("variance"),
  };
}

/** Enough digits for a fraction or a mean, and few enough for a file that people read. */
export function rounded(value: number, digits = 4): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(digits));
}

export const meanCalls = (calls: number) => Math.round(calls * 1000) / 1000;

function relativeDeviation(values: readonly number[]): number {
  return rounded(standardDeviation(values) / (mean(values) || 1));
}

/** From one tally for each execution. `has` says whether there were times, and whether those of single launches. */
export function timingOf(executions: readonly Tally[], has: "counts" | "totals" | "launches"): Timing {
  const all = addTallies(executions);
  const { length } = executions;
  const calls = meanCalls(all.calls / (length || 1));
  if (has === "counts") return { calls };
  const ran = executions.filter((execution) => execution.calls > 0);
  return {
    calls,
    total: Math.round(all.total / length),
    ...(has === "launches" && {
      clipped: Math.round(all.clipped / length),
      jitter: rounded(Math.sqrt(all.variance * length) / (all.clipped || 1)),
    }),
    ...(ran.length > 1 && {
      noise: {
        executions: ran.length,
        total: relativeDeviation(executions.map(({ total }) => total)),
        clipped: relativeDeviation(executions.map(({ clipped }) => clipped)),
        perCall: relativeDeviation(ran.map(({ clipped, calls }) => clipped / calls)),
      },
    }),
  };
}
