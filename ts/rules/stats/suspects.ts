import { add, type Int, subtract } from "../../model/int.js";
import type { Table } from "../../model/table.js";
import { Figures, isPrintOf } from "./figures.js";

const MAX_SUSPECTS = 3;

/** Whether the row's deviation is that of its records, once one that lasts `duration` is left out or lasts `mended`. */
function fitsDeviation(stats: Table, row: number, figures: Figures, duration: Int, mended?: Int): boolean {
  const changed = new Figures(figures.row);
  changed.include(figures);
  changed.remove(duration);
  if (mended !== undefined) changed.add(mended);
  const [stddev, precision] = [stats.cell("stddev", row), stats.cell("stddev_precision", row)];
  const fits = (variance: number) => isPrintOf(stddev!, Math.sqrt(Math.abs(variance)), precision);
  return stddev === undefined || fits(changed.variance) || fits(changed.writtenVariance);
}

/**
 * The records of which any one, if it were changed or left out, would make a row of statistics right.
 * The totals say by how much, and the deviation says which. Empty if there are none, or too many to help.
 */
export function suspectsOf(stats: Table, row: number, figures: Figures, records: Table): number[] {
  const [calls, total, min, max] = (["calls", "total", "min", "max"] as const).map((name) =>
    stats.cell(name, row),
  );
  if (total === undefined || stats.column("time_precision")) return [];
  const excess = subtract(figures.total, total);
  const isSurplus = figures.calls - 1 === calls;
  if (!isSurplus && (figures.calls !== calls || excess === 0)) return [];
  const isGuilty = (duration: Int) => {
    if (isSurplus) return duration === excess && fitsDeviation(stats, row, figures, duration);
    const mended = add(duration, -excess);
    const isInRange = mended >= (min ?? mended) && mended <= (max ?? mended);
    return isInRange && fitsDeviation(stats, row, figures, duration, mended);
  };
  const name = stats.domain === "statistic" ? stats.cell("name", row) : undefined;
  const [names, durations] = [records.column("name"), records.column("duration")!];
  const suspects: number[] = [];
  for (let record = figures.row; record < records.length; record++) {
    if ((name !== undefined && names?.get(record) !== name) || !isGuilty(durations.get(record) ?? 0))
      continue;
    if (suspects.push(record) > MAX_SUSPECTS) return [];
  }
  return suspects;
}
