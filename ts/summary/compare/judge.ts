import { sumOf } from "../../support/statistics.js";
import type { TimeChange } from "../comparison.js";
import { rounded } from "../measure/tally.js";
import type { Noise } from "../summary.js";
import { assumedNoise, countingBias, noiseGiven, type Repeats, type Weighed } from "./noise.js";
import type { Cost, Pair } from "./shapes.js";

export const REASONS = {
  noise: "within the noise",
  share: "too small a share",
  outliers: "from a few slow launches",
  clipped: "not counting a few slow launches",
  fewerCalls: "fewer calls, each slower",
  together: "with other small kernels",
  ignored: "ignored",
  untimed: "no durations",
  ownLimits: "from kernels with limits of their own",
};

/** A change that is further than this from what the totals show needs a word. */
export const NOTABLE_CLIPPING = 0.005;

/** What holds for all the kernels of one comparison. */
export interface Conditions {
  /** Nanoseconds that all kernels take before the change, in a run as long as that after it. */
  whole: number;
  /** How many times as long the run after the change is, by its calls. */
  length: number;
  /** Only one side collected counters. */
  isCountingBiased: boolean;
  /** A rule doubts the durations of a side. */
  isDoubtful: boolean;
}

export interface Question {
  /** The shapes of each kernel that is asked about. */
  kernels: readonly (readonly Pair[])[];
  isPerCall: boolean;
  noise: readonly [before: Noise | undefined, after: Noise | undefined];
  /** Fractions. */
  threshold: number;
  minShare: number;
}

function scaled(cost: Cost, factor: number): Cost {
  const { calls, total, time, error } = cost;
  return {
    ...cost,
    calls: calls * factor,
    total: total * factor,
    time: time * factor,
    error: error * factor,
  };
}

/** What the launches before the change would take if they were as many as those after it. */
export function atEqualCalls({ before, after }: Pair, length: number): Weighed {
  return { before: before && scaled(before, after ? after.calls / before.calls : length), after };
}

function figuresOf(pairs: readonly Pair[], side: "before" | "after") {
  const costs = pairs.flatMap((pair) => pair[side] ?? []);
  const calls = rounded(
    sumOf(costs, ({ calls }) => calls),
    12,
  );
  const total = sumOf(costs, ({ total }) => total);
  return costs.length > 0 && { [side]: { calls, ...(total > 0 && { total }) } };
}

/** Weighs a change of time by its size, by the noise, and by its share of the whole. */
export function judge(question: Question, conditions: Conditions): TimeChange {
  const { isPerCall, threshold, minShare } = question;
  const kernels = question.kernels.map((own) =>
    own.map((pair) => (isPerCall ? atEqualCalls(pair, conditions.length) : pair)),
  );
  const shapes = kernels.flat();
  const sides = {
    ...figuresOf(question.kernels.flat(), "before"),
    ...figuresOf(question.kernels.flat(), "after"),
  };
  const repeatsIn = (key: keyof Noise) =>
    question.noise.map((noise): Repeats => (noise ? [noise.executions, noise[key]] : [1, 0])) as [
      Repeats,
      Repeats,
    ];

  function weigh(figure: "time" | "total", noiseOf: (base: number) => number): TimeChange {
    const before = sumOf(shapes, (shape) => shape.before?.[figure]);
    const after = sumOf(shapes, (shape) => shape.after?.[figure]);
    const impact = rounded((after - before) / (conditions.whole || 1));
    if (!sides.before || !sides.after)
      return { verdict: sides.after ? "added" : "removed", change: null, impact };
    const base = Math.min(before, after);
    if (base === 0) return { verdict: "unsure", change: null, impact: 0, reason: REASONS.untimed };
    const bias = conditions.isCountingBiased ? countingBias(shapes) / base : 0;
    const noise = noiseOf(base) * (conditions.isDoubtful ? 2 : 1) + bias;
    const figures = { change: rounded(after / before - 1), noise: rounded(noise, 2), impact };
    if (Math.abs(after / before - 1) <= threshold) return { verdict: "same", ...figures };
    if (Math.abs(after - before) / base <= noise)
      return { verdict: "unsure", ...figures, reason: REASONS.noise };
    if (Math.abs(impact) < minShare) return { verdict: "unsure", ...figures, reason: REASONS.share };
    return { verdict: after > before ? "slower" : "faster", ...figures };
  }

  const usual = weigh("time", (base) =>
    noiseGiven(assumedNoise(kernels) / base, repeatsIn(isPerCall ? "perCall" : "clipped")),
  );
  const unclipped = weigh("total", () => noiseGiven(Infinity, repeatsIn("total")));
  const clipping = Math.abs((1 + (unclipped.change ?? 0)) / (1 + (usual.change ?? 0)) - 1);
  if (usual.reason || clipping <= NOTABLE_CLIPPING) return { ...usual, ...sides };
  if (usual.verdict !== "same" || unclipped.verdict === "same" || unclipped.impact < minShare)
    return { ...usual, reason: REASONS.clipped, ...sides };
  // What was clipped is taken for stalls, unless the repeats show that it comes every time.
  const isRegular = question.noise[1] && unclipped.verdict === "slower";
  const outliers = isRegular ? unclipped : { ...unclipped, verdict: "unsure" as const, noise: usual.noise! };
  return { ...outliers, reason: REASONS.outliers, ...sides };
}
