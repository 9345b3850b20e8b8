import type { Row, Table } from "../model/table.js";

/** What the experiments at one virtual speedup predict, in percent. */
export interface SpeedupPoint {
  virtualSpeedup: number;
  speedup: number;
  deviation: number;
  /** The first of them. */
  at: Row;
}

/** The effect of speeding up one function or line on one progress point. */
export interface SpeedupCurve {
  experiment: string;
  progressPoint: string;
  points: SpeedupPoint[];
  /** Of the areas under the curve, from each point to the next. */
  impact: { sum: number; mean: number; deviation: number };
}

export interface Selection {
  keepsExperiment(name: string): boolean;
  keepsProgressPoint(name: string): boolean;
  /** Empty for all. */
  speedups: readonly number[];
  minExperiments: number;
  /** Multiplies every standard deviation. */
  deviations: number;
}

interface Trial {
  duration: number;
  visits: number;
  at: Row;
}

interface Series {
  experiment: string;
  progressPoint: string;
  trials: Map<number, Trial[]>;
}

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);
const mean = (values: readonly number[]) => (values.length > 0 ? sum(values) / values.length : 0);
const compareText = (a: string, b: string) => (a < b ? -1 : a > b ? 1 : 0);

function populationDeviation(values: readonly number[]): number {
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
}

/** The time from one visit of the progress point to the next. */
function periodOf(trials: readonly Trial[]): number {
  return sum(trials.map(({ duration }) => duration)) / sum(trials.map(({ visits }) => visits));
}

function gather(tables: readonly Table[], selection: Selection): Series[] {
  const all = new Map<string, Series>();
  for (const table of tables) {
    const isKept = table.parent!.column("name")!.map(selection.keepsExperiment);
    const isKeptPoint = table.column("point")!.map(selection.keepsProgressPoint);
    for (let row = 0; row < table.length; row++) {
      const { name, point, visits, duration, virtual_speedup } = table.record<"causal_progress">(row);
      if (visits! <= 0 || !isKept.get(table.parentRow(row)) || !isKeptPoint.get(row)) continue;
      const [key, speedup] = [JSON.stringify([name, point]), Number(virtual_speedup)];
      if (!all.has(key)) all.set(key, { experiment: name!, progressPoint: point!, trials: new Map() });
      const { trials } = all.get(key)!;
      if (!trials.has(speedup)) trials.set(speedup, []);
      const at = { table: table.parent!, row: table.parentRow(row) };
      trials.get(speedup)!.push({ duration: Number(duration), visits: Number(visits), at });
    }
  }
  return [...all.values()];
}

function curveOf({ experiment, progressPoint, trials }: Series, selection: Selection): SpeedupCurve {
  const { speedups, minExperiments, deviations } = selection;
  const baseline = periodOf(trials.get(0)!);
  const gain = (period: number) => ((baseline - period) / baseline) * 100;
  const points = [...trials]
    .filter(
      ([speedup, own]) =>
        own.length >= minExperiments && (speedups.length === 0 || speedups.includes(speedup)),
    )
    .sort(([a], [b]) => a - b)
    .map(([virtualSpeedup, own]) => ({
      virtualSpeedup,
      speedup: gain(periodOf(own)),
      deviation: deviations * populationDeviation(own.map((trial) => gain(periodOf([trial])))),
      at: own[0]!.at,
    }));
  const areas = points.slice(1).map((to, index) => {
    const from = points[index]!;
    return ((to.virtualSpeedup - from.virtualSpeedup) * (from.speedup + to.speedup)) / 2;
  });
  const impact = { sum: sum(areas), mean: mean(areas), deviation: deviations * populationDeviation(areas) };
  return { experiment, progressPoint, points, impact };
}

/** The curves in these `causal_progress` tables, the least impact first. One without a baseline has no scale. */
export function speedupCurves(tables: readonly Table[], selection: Selection): SpeedupCurve[] {
  return gather(tables, selection)
    .filter(({ trials }) => periodOf(trials.get(0) ?? []) > 0)
    .map((series) => curveOf(series, selection))
    .filter(({ points }) => points.length > 0)
    .sort(
      (a, b) =>
        a.impact.sum - b.impact.sum ||
        compareText(a.experiment, b.experiment) ||
        compareText(a.progressPoint, b.progressPoint),
    );
}
