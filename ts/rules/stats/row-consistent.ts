import type { Table } from "../../model/table.js";
import { defineRule } from "../rule.js";
import { conflict } from "../shared/conflict.js";
import { isPrintOf } from "./figures.js";

function faultOf(table: Table, row: number): string | undefined {
  const [calls, total, min, max] = (["calls", "total", "min", "max"] as const).map((name) =>
    table.cell(name, row),
  );
  const [mean, stddev] = [table.cell("mean", row), table.cell("stddev", row)];
  if (calls === undefined || total === undefined) return undefined;
  // ROCm 6.2 lists each domain that was traced, also one without records.
  const isIdleDomain = table.domain === "domain_statistic" && ![calls, total, min, max, stddev].some(Boolean);
  if (isIdleDomain) return undefined;
  if (calls <= 0) return `it has ${calls} calls`;
  const slack = table.cell("time_precision", row) ?? 0;
  const exactMean = Number(total) / Number(calls);
  if (mean !== undefined && !isPrintOf(mean, exactMean, (table.cell("mean_precision", row) ?? 0) + slack)) {
    return `the mean is ${mean}, but ${total} ns over ${calls} calls is ${exactMean}`;
  }
  if (min === undefined || max === undefined) return undefined;
  if (Number(min) > exactMean + 2 * slack || Number(max) < exactMean - 2 * slack) {
    return `the mean, ${exactMean}, is not between the minimum, ${min}, and the maximum, ${max}`;
  }
  if (calls === 1 && min !== max) return `one call has the minimum ${min} and the maximum ${max}`;
  if (stddev !== undefined && !(stddev >= 0)) return `the deviation is ${stddev}`;
  return calls === 1 && stddev ? `one call has the deviation ${stddev}` : undefined;
}

export const rowConsistent = defineRule({
  id: "stats/row-consistent",
  description: "The figures of each statistics row fit one another, and no name repeats in a table.",
  hint: "A spreadsheet may have rounded or re-sorted some of the columns.",
  undermines: ["durations"],
  needs: ["statistic", "domain_statistic"],
  check(context) {
    for (const table of context.tables()) {
      const rowsByName = new Map<string | undefined, number>();
      context.scan(table, (row) => {
        const first = rowsByName.get(table.cell("name", row));
        if (first !== undefined)
          return conflict("the name has a row already", { table, row }, { table, row: first });
        rowsByName.set(table.cell("name", row), row);
        return faultOf(table, row);
      });
    }
  },
});
