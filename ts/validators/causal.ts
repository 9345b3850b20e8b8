import { statSync } from "node:fs";
import { basename } from "node:path";
import { RE2JS } from "re2js";
import { MAX_EXAMPLES } from "../model/problem.js";
import type { Table } from "../model/table.js";
import { messageOf, UsageError } from "../support/errors.js";
import { quote } from "../support/wording.js";
import { type CausalOptions, causalOptions, type Prediction, parseOptions } from "./options.js";
import { fixed, floatText } from "./python-text.js";
import { type SpeedupCurve, type SpeedupPoint, speedupCurves } from "./speedups.js";
import { judgeFiles, type Transcript, type Validation } from "./validation.js";

const NOT_VALIDATED = 255;
const INDENT = "    ";

function searchFor(pattern: string): (text: string) => boolean {
  try {
    const expression = RE2JS.compile(pattern);
    return (text) => expression.test(text);
  } catch (error) {
    throw new UsageError(`the pattern ${quote(pattern)} does not compile: ${messageOf(error)}`);
  }
}

function isLocalFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Upstream's patterns count on this: a source file that is on this machine goes by its base name. */
function withShortName(curve: SpeedupCurve): SpeedupCurve {
  const parts = curve.experiment.split(":").map((part) => (isLocalFile(part) ? basename(part) : part));
  return { ...curve, experiment: parts.join(":") };
}

function heading(
  { experiment, progressPoint }: Pick<Prediction, "experiment" | "progressPoint">,
  last: unknown,
) {
  return `[${experiment}][${progressPoint}][${last}]`;
}

function sampleLines(tables: readonly Table[], percent: number): string[] {
  const totals = new Map<string, number>();
  for (const table of tables) {
    for (let row = 0; row < table.length; row++) {
      const name = table.cell("name", row)!;
      totals.set(name, (totals.get(name) ?? 0) + Number(table.cell("samples", row)));
    }
  }
  const sorted = [...totals].sort(([, a], [, b]) => b - a);
  const peak = sorted[0]?.[1] ?? 0;
  return sorted
    .filter(([, samples]) => samples >= peak * (1 - percent / 100))
    .map(([name, samples]) => `${INDENT}${String(samples).padStart(String(peak).length)} :: ${name}`);
}

function curveLines(curve: SpeedupCurve): string[] {
  const spread = (value: number, deviation: number) => `${fixed(value, 1, 6)} +/- ${fixed(deviation, 2, 6)}`;
  const { points, impact } = curve;
  return [
    ...points.map(
      ({ virtualSpeedup, speedup, deviation }) =>
        `${heading(curve, String(virtualSpeedup).padStart(3))} speedup: ${spread(speedup, deviation)} %`,
    ),
    `${heading(curve, "sum")}  impact: ${fixed(impact.sum, 1, 6)}`,
    `${heading(curve, "avg")}  impact: ${spread(impact.mean, impact.deviation)}`,
  ].map((line) => INDENT + line);
}

/** How much noise adds to a tolerance, and why. */
function allowance(tolerance: number, baseline: number, own: number, ci: boolean): [number, string] {
  if (ci)
    return [
      Math.max(baseline, own),
      "results obtained on a shared CI system... potentially artificially deflating speedup predictions",
    ];
  if (baseline > tolerance)
    return [Math.sqrt(baseline), `large standard deviation of the baseline (${fixed(baseline, 3)})`];
  return [own > 1 ? Math.sqrt(own) : 0, `large standard deviation of the program speedup (${fixed(own, 3)})`];
}

/** A prediction, and how each point that it names has fared. */
class Comparison {
  readonly outcomes: { point: SpeedupPoint; miss: string | undefined }[] = [];
  private readonly isExperiment;
  private readonly isProgressPoint;

  constructor(readonly prediction: Prediction) {
    this.isExperiment = searchFor(prediction.experiment);
    this.isProgressPoint = searchFor(prediction.progressPoint);
  }

  compare(curve: SpeedupCurve, point: SpeedupPoint, ci: boolean, stderr: string[]): void {
    const { virtualSpeedup, expected, tolerance } = this.prediction;
    if (point.virtualSpeedup !== virtualSpeedup) return;
    if (!this.isExperiment(curve.experiment) || !this.isProgressPoint(curve.progressPoint)) return;
    const name = heading(curve, virtualSpeedup);
    const [more, reason] = allowance(tolerance, curve.points[0]!.deviation, point.deviation, ci);
    const grown = tolerance + more;
    if (grown > tolerance) {
      const change = `${fixed(tolerance, 3)} increased to ${fixed(grown, 3)}`;
      stderr.push(`${INDENT}${name} Tolerance increased: ${reason} (${change})...`);
    }
    const holds = point.speedup >= expected - grown && point.speedup <= expected + grown;
    const miss = `${name} failed validation: ${fixed(point.speedup, 3, 8)} != ${floatText(expected)} +/- ${floatText(tolerance)}`;
    if (!holds) stderr.push("", INDENT + miss, "");
    this.outcomes.push({ point, miss: holds ? undefined : miss });
  }
}

/** Upstream demands only as many passing points as there are predictions, whichever predictions they pass. */
function settle(
  comparisons: readonly Comparison[],
  file: string,
  strict: boolean,
  transcript: Transcript,
): void {
  const passed = comparisons.flatMap(({ outcomes }) => outcomes).filter(({ miss }) => !miss).length;
  const isExacting = strict || passed !== comparisons.length;
  const locate = ({ at }: SpeedupPoint) => at.table.locate(at.row);
  for (const { prediction, outcomes } of comparisons) {
    for (const { point, miss } of isExacting ? outcomes : []) if (miss) transcript.fail(miss, locate(point));
    if (outcomes.length === 1 || (outcomes.length > 1 && !isExacting)) continue;
    const message = `${heading(prediction, prediction.virtualSpeedup)} matches ${outcomes.length || "no"} experiments`;
    transcript.stderr.push(INDENT + message);
    transcript.fail(
      message,
      ...(outcomes.length > 0
        ? outcomes.slice(0, MAX_EXAMPLES).map(({ point }) => locate(point))
        : [{ file }]),
    );
  }
  if (transcript.ok) transcript.stdout.push(`Causal profiling predictions validated: ${passed}`);
  else
    transcript.stderr.push(
      "",
      `Causal profiling predictions not validated. Expected ${comparisons.length}, found ${passed}`,
    );
}

/** Works out the speedups that a causal profile predicts, and compares them with the expected ones. Files are pooled. */
export async function validateCausal(
  input: string | readonly string[],
  given: CausalOptions = {},
): Promise<Validation> {
  const options = parseOptions(causalOptions, given);
  const { speedups = [], numPoints = 5, samples = 95, ci = false, strict = false } = options;
  const paths = [input].flat();
  if (paths.length === 0) throw new UsageError("no input file was given");
  const comparisons = (options.validate ?? []).map((prediction) => new Comparison(prediction));
  const selection = {
    keepsExperiment: searchFor(options.experiments ?? ""),
    keepsProgressPoint: searchFor(options.progressPoints ?? ""),
    speedups,
    minExperiments: options.minExperiments ?? 2,
    deviations: options.stddev ?? 1,
  };
  return judgeFiles(paths, "causal", { domains: [] }, (profile, transcript) => {
    const { stdout, stderr } = transcript;
    const curves = speedupCurves(profile.tables("causal_progress"), selection).map(withShortName);
    stdout.push("Samples:");
    for (const line of sampleLines(profile.tables("causal_sample"), samples)) stdout.push(line);
    stdout.push("", "Experiments:");
    const fewestShown = Math.min(numPoints, speedups.length || numPoints);
    for (const curve of curves)
      if (curve.points.length >= fewestShown)
        for (const line of ["", ...curveLines(curve)]) stdout.push(line);
    transcript.examined = comparisons.length;
    if (comparisons.length === 0) return transcript.finish(NOT_VALIDATED);
    stdout.push("", `Performing ${comparisons.length} validations...`, "");
    for (const curve of curves) {
      for (const point of curve.points)
        for (const comparison of comparisons) comparison.compare(curve, point, ci, stderr);
    }
    settle(comparisons, paths[0]!, strict, transcript);
    return transcript.finish(NOT_VALIDATED);
  });
}
