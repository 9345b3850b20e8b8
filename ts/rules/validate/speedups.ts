import { basename } from "node:path";
import { RE2JS } from "re2js";
import type { ProfileRecord, Table } from "../../model/table.js";
import { ascending } from "../../support/ascending.js";
import { messageOf, UsageError } from "../../support/errors.js";
import { groupBy } from "../../support/group-by.js";
import { statOrNothing } from "../../support/stat.js";
import { sum, sumOf } from "../../support/statistics.js";
import { quote } from "../../support/wording.js";
import type { CausalOptions } from "./options.js";

/** The visits of one progress point in one experiment. */
type Trial = ProfileRecord<"causal_progress">;

export type SpeedupCurve = ReturnType<typeof curveOf>;

const mean = (values: readonly number[]) => (values.length > 0 ? sum(values) / values.length : 0);

function populationDeviation(values: readonly number[]): number {
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
}

export function searchFor(pattern = ""): (text: string) => boolean {
  try {
    const expression = RE2JS.compile(pattern);
    return (text) => expression.test(text);
  } catch (error) {
    throw new UsageError(`the pattern ${quote(pattern)} does not compile: ${messageOf(error)}`);
  }
}

/** Upstream's patterns count on this: a source file that is on this machine goes by its base name. */
const shortened = (name: string) =>
  name.replace(/[^:]+/g, (part) => (statOrNothing(part)?.isFile() ? basename(part) : part));

/** The time from one visit of the progress point to the next. */
function periodOf(trials: readonly Trial[]): number {
  return sumOf(trials, ({ duration }) => Number(duration)) / sumOf(trials, ({ visits }) => Number(visits));
}

const baselineOf = (trials: readonly Trial[]) =>
  periodOf(trials.filter((trial) => Number(trial.virtual_speedup) === 0));

/** The effect of speeding up one function or line on one progress point, in percent. */
function curveOf(trials: readonly Trial[], { speedups = [], minExperiments = 2, stddev = 1 }: CausalOptions) {
  const baseline = baselineOf(trials);
  const gain = (some: readonly Trial[]) => ((baseline - periodOf(some)) / baseline) * 100;
  const points = groupBy(trials, (trial) => String(trial.virtual_speedup))
    .filter((own) => own.length >= minExperiments)
    .map((own) => ({
      virtualSpeedup: Number(own[0]!.virtual_speedup),
      speedup: gain(own),
      deviation: stddev * populationDeviation(own.map((trial) => gain([trial]))),
      at: own[0]!.table.parent!.locate(own[0]!.table.parentRow(own[0]!.row)),
    }))
    .filter(({ virtualSpeedup }) => speedups.length === 0 || speedups.includes(virtualSpeedup))
    .sort((a, b) => a.virtualSpeedup - b.virtualSpeedup);
  const areas = points.slice(1).map((to, index) => {
    const from = points[index]!;
    return ((to.virtualSpeedup - from.virtualSpeedup) * (from.speedup + to.speedup)) / 2;
  });
  const impact = { sum: sum(areas), mean: mean(areas), deviation: stddev * populationDeviation(areas) };
  return { experiment: trials[0]!.name!, progressPoint: trials[0]!.point!, points, impact };
}

/** The curves in these `causal_progress` tables, the least impact first. One without a baseline has no scale. */
export function speedupCurves(tables: readonly Table[], options: CausalOptions): SpeedupCurve[] {
  const [keepsExperiment, keepsPoint] = [searchFor(options.experiments), searchFor(options.progressPoints)];
  const visited = tables.flatMap((table): Trial[] => table.records()).filter(({ visits }) => visits! > 0);
  return groupBy(visited, ({ name, point }) => JSON.stringify([name, point]))
    .filter((own) => keepsExperiment(own[0]!.name!) && keepsPoint(own[0]!.point!) && baselineOf(own) > 0)
    .map((own) => curveOf(own, options))
    .filter(({ points }) => points.length > 0)
    .sort(
      (a, b) =>
        a.impact.sum - b.impact.sum ||
        ascending(a.experiment, b.experiment) ||
        ascending(a.progressPoint, b.progressPoint),
    )
    .map((curve) => ({ ...curve, experiment: shortened(curve.experiment) }));
}
