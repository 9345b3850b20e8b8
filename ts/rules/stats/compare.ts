import { add, type Int, subtract } from "../../model/int.js";
import type { Table } from "../../model/table.js";
import type { Violation } from "../rule.js";
import { type Figures, isPrintOf } from "./figures.js";

export type Sums = Record<"calls" | "total" | "min" | "max", Int | undefined>;

/** Each of a row's exact figures that is not as `source` (such as "the records") gives it. */
export function differingSums(table: Table, row: number, sums: Sums, source: string): string[] {
  return (["calls", "total", "min", "max"] as const).flatMap((name) => {
    const [written, actual] = [table.cell(name, row), sums[name]];
    if (written === undefined || actual === undefined) return [];
    const slack = name === "calls" ? 0 : (table.cell("time_precision", row) ?? 0);
    return Math.abs(Number(subtract(written, actual))) > slack
      ? [`${name} is ${written}, but ${actual} by ${source}`]
      : [];
  });
}

/** What is wrong with a row, given its records. The known overflow of the deviation is a warning of its own. */
export function judgeRow(table: Table, row: number, figures: Figures): Omit<Violation, "at"> | undefined {
  const faults = differingSums(table, row, figures, "the records");
  const lacking = subtract(table.cell("total", row) ?? 0, figures.total);
  if (table.cell("calls", row) === figures.calls + 1 && lacking > 0 && !table.column("time_precision"))
    faults.push(`one record of ${lacking} ns is missing`);
  if (faults.length > 0) return { message: faults.join("; ") };
  const [mean, stddev, variance] = (["mean", "stddev", "variance"] as const).map((name) =>
    table.cell(name, row),
  );
  const squares = table.cell("sum_of_squares", row);
  const trueMean = Number(figures.total) / figures.calls;
  const trueStddev = Math.sqrt(figures.variance);
  const isStddev = (value: number) => isPrintOf(stddev ?? value, value, table.cell("stddev_precision", row));
  if (!isPrintOf(mean ?? trueMean, trueMean, table.cell("mean_precision", row))) {
    faults.push(`mean is ${mean}, but ${trueMean} by the records`);
  }
  if (squares !== undefined && BigInt(squares) !== BigInt.asUintN(64, figures.sumOfSquares)) {
    faults.push(`the sum of squares is ${squares}, but ${figures.sumOfSquares} by the records`);
  }
  if (
    variance !== undefined &&
    ![figures.variance, figures.writtenVariance].some((value) => isPrintOf(variance, value))
  ) {
    faults.push(`variance is ${variance}, but ${figures.variance} by the records`);
  }
  if (!isStddev(trueStddev) && !isStddev(Math.sqrt(Math.abs(figures.writtenVariance)))) {
    faults.push(`stddev is ${stddev}, but ${trueStddev} by the records`);
  }
  if (faults.length > 0) return { message: faults.join("; ") };
  if (!figures.wraps || isStddev(trueStddev)) return undefined;
  const cause = "a known defect of the profiler, whose squares overflow once a total reaches 4.3 s";
  return { message: `stddev is ${stddev}, but truly ${trueStddev}: ${cause}`, severity: "warning" };
}

/** The sums of a whole table of statistics. */
export function sumsOf(table: Table): Sums {
  const sum = (name: "calls" | "total") => {
    let result: Int = 0;
    for (let row = 0; row < table.length; row++) result = add(result, table.cell(name, row) ?? 0);
    return result;
  };
  return {
    calls: sum("calls"),
    total: sum("total"),
    min: table.column("min")?.bounds()?.min,
    max: table.column("max")?.bounds()?.max,
  };
}
