import type { Table } from "../../model/table.js";
import type { RuleContext } from "../rule.js";
import { sumsOf } from "./compare.js";
import { isPrintOf } from "./figures.js";

/** Whether the rows are the largest few of a longer table: all percentages are then of one larger total. */
function isExcerpt(table: Table, whole: number): boolean {
  let [least, most] = [whole, Number.POSITIVE_INFINITY];
  for (let row = 0; row < table.length; row++) {
    const [percentage = 0, precision = 0] = [
      table.cell("percentage", row),
      table.cell("percentage_precision", row),
    ];
    const total = 100 * Number(table.cell("total", row) ?? 0);
    least = Math.max(least, total / (percentage + precision));
    if (percentage > precision) most = Math.min(most, total / (percentage - precision));
  }
  return least <= most;
}

/** Each percentage is its row's share of the table's total, so that together they make 100. */
export function checkPercentages(context: RuleContext, table: Table): void {
  const percentages = table.column("percentage");
  const whole = Number(sumsOf(table).total);
  // Only marks have a total of 0, and then every percentage is NaN.
  if (!percentages || !table.complete || whole === 0) return;
  const shareOf = (row: number) => (100 * Number(table.cell("total", row))) / whole;
  const slack = (row: number) =>
    (table.cell("percentage_precision", row) ?? 0) +
    (100 * (table.length + 1) * (table.cell("time_precision", row) ?? 0)) / whole;
  const wrong = [...Array(table.length).keys()].filter(
    (row) => !isPrintOf(percentages.get(row)!, shareOf(row), slack(row)),
  );
  if (wrong.length > 0 && isExcerpt(table, whole)) {
    const message = "the percentages add up to less than 100: rows are missing";
    context.report({ message, at: { file: table.file.name }, severity: "warning" });
    return;
  }
  for (const row of wrong) {
    const message = `the percentage is ${percentages.get(row)}, but its share of the table's total is ${shareOf(row)}`;
    context.report({ message, at: { table, row } });
  }
}
