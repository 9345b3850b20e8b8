import type { Table } from "../model/table.js";
import { causal, heading, judgeSpeedups } from "../rules/validate/causal.js";
import { type CausalOptions, causalOptions } from "../rules/validate/options.js";
import { fixed } from "../rules/validate/python-text.js";
import type { SpeedupCurve } from "../rules/validate/speedups.js";
import { runScript, type Script, type Validation } from "./script.js";

const NOT_VALIDATED = 255;
const INDENT = "    ";

function sampleLines(tables: readonly Table[], percent: number): string[] {
  const totals = new Map<string, number>();
  for (const { name, samples } of tables.flatMap((table) => table.records<"causal_sample">()))
    totals.set(name!, (totals.get(name!) ?? 0) + Number(samples));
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

/** @internal */
export const causalScript: Script<CausalOptions> = {
  rule: causal,
  options: causalOptions,
  async check(context, { stdout, stderr, failures }) {
    const { validate = [], speedups = [], numPoints = 5, samples = 95 } = context.options;
    const { curves, comparisons, passed } = await judgeSpeedups(context, context.profile.files);
    for (const line of ["Samples:", ...sampleLines(context.tables("causal_sample"), samples)])
      stdout.push(line);
    stdout.push("", "Experiments:");
    const fewest = Math.min(numPoints, speedups.length || numPoints);
    for (const curve of curves) if (curve.points.length >= fewest) stdout.push("", ...curveLines(curve));
    if (validate.length === 0) return NOT_VALIDATED;
    stdout.push("", `Performing ${validate.length} validations...`, "");
    for (const point of curves.flatMap(({ points }) => points)) {
      for (const { widening, miss } of comparisons.filter((other) => other.point === point))
        stderr.push(...(widening ? [INDENT + widening] : []), ...(miss ? ["", INDENT + miss, ""] : []));
    }
    for (const { message } of failures) if (message.endsWith(" experiments")) stderr.push(INDENT + message);
    const tally = `Expected ${validate.length}, found ${passed}`;
    if (failures.length > 0) stderr.push("", `Causal profiling predictions not validated. ${tally}`);
    else stdout.push(`Causal profiling predictions validated: ${passed}`);
    return NOT_VALIDATED;
  },
};

/** Works out the speedups that a causal profile predicts, and compares them with the expected ones. Files are pooled. */
export async function validateCausal(
  input: string | readonly string[],
  given: CausalOptions = {},
): Promise<Validation> {
  return (await runScript(causalScript, [input].flat(), given)).validation;
}
