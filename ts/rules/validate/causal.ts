import * as z from "zod/mini";
import type { ProfileFile } from "../../model/file.js";
import { MAX_EXAMPLES } from "../../model/problem.js";
import { defineRule, type RuleContext } from "../rule.js";
import { readableFiles } from "../shared/problems.js";
import { type CausalOptions, causalOptions, expecting, type Prediction } from "./options.js";
import { fixed, floatText } from "./python-text.js";
import type { SpeedupCurve } from "./speedups.js";

const SHARED_SYSTEM =
  "results obtained on a shared CI system... potentially artificially deflating speedup predictions";

export function heading({ experiment, progressPoint }: Prediction | SpeedupCurve, last: unknown): string {
  return `[${experiment}][${progressPoint}][${last}]`;
}

/** How much noise adds to a tolerance, and why. */
function allowance(tolerance: number, baseline: number, own: number, ci: boolean): [number, string] {
  if (ci) return [Math.max(baseline, own), SHARED_SYSTEM];
  if (baseline > tolerance)
    return [Math.sqrt(baseline), `large standard deviation of the baseline (${fixed(baseline, 3)})`];
  return [own > 1 ? Math.sqrt(own) : 0, `large standard deviation of the program speedup (${fixed(own, 3)})`];
}

/** How a prediction fares on a curve, if that has its point: whether noise widened the tolerance, and whether it missed. */
function compare(prediction: Prediction, curve: SpeedupCurve, ci = false) {
  const { virtualSpeedup, expected, tolerance } = prediction;
  const point = curve.points.find((other) => other.virtualSpeedup === virtualSpeedup);
  if (!point) return [];
  const name = heading(curve, virtualSpeedup);
  const [more, reason] = allowance(tolerance, curve.points[0]!.deviation, point.deviation, ci);
  const grown = tolerance + more;
  const holds = point.speedup >= expected - grown && point.speedup <= expected + grown;
  const widening = `${name} Tolerance increased: ${reason} (${fixed(tolerance, 3)} increased to ${fixed(grown, 3)})...`;
  const miss = `${name} failed validation: ${fixed(point.speedup, 3, 8)} != ${floatText(expected)} +/- ${floatText(tolerance)}`;
  return [{ point, widening: grown > tolerance && widening, miss: !holds && miss }];
}

/** Pools the files, and gives their curves and how the predictions fared. */
export async function judgeSpeedups(context: RuleContext<CausalOptions>, files: readonly ProfileFile[]) {
  const { searchFor, speedupCurves } = await import("./speedups.js");
  const { validate: predictions = [], ci, strict } = context.options;
  const tables = context.tables("causal_progress").filter(({ file }) => files.includes(file));
  const curves = speedupCurves(tables, context.options);
  const named = predictions.map((prediction) => {
    const [isExperiment, isPoint] = [searchFor(prediction.experiment), searchFor(prediction.progressPoint)];
    return curves
      .filter(({ experiment, progressPoint }) => isExperiment(experiment) && isPoint(progressPoint))
      .flatMap((curve) => compare(prediction, curve, ci));
  });
  const passed = named.flat().filter(({ miss }) => !miss).length;
  // Upstream demands only as many passing points as there are predictions, whichever predictions they pass.
  const isExacting = strict || passed !== predictions.length;
  context.examine(predictions.length);
  predictions.forEach((prediction, index) => {
    const own = named[index]!;
    for (const { miss, point } of own)
      if (isExacting && miss) context.report({ message: miss, at: point.at });
    if (own.length === 1 || (own.length > 1 && !isExacting)) return;
    context.report({
      message: `${heading(prediction, prediction.virtualSpeedup)} matches ${own.length || "no"} experiments`,
      at: own.length > 0 ? own.slice(0, MAX_EXAMPLES).map(({ point }) => point.at) : { file: files[0]!.name },
    });
  });
  return { curves, comparisons: named.flat(), passed };
}

export const causal = defineRule<CausalOptions>({
  id: "validate/causal",
  description: "A causal profile predicts the expected speedups, as `validate-causal` judges them.",
  options: z.omit(causalOptions, { numPoints: true, samples: true }).check(expecting("validate")),
  formats: ["causal"],
  async check(context) {
    // The JSON and the .coz file of a run hold the same experiments.
    const files = readableFiles(context, ["causal"]);
    const file = files.find(({ dialect }) => dialect !== "coz") ?? files[0];
    if (file) await judgeSpeedups(context, [file]);
  },
});
