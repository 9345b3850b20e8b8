import { visible } from "../../reporters/plain.js";
import type { Comparison } from "../comparison.js";
import { RESOURCES, type Summary } from "../summary.js";
import { describeDifferences } from "./comparison-sheet.js";
import { describeShapes } from "./summary-sheet.js";

type Cell = string | number | boolean | null | undefined;

/** A spreadsheet runs a cell that starts so as a formula, and some start a cell at `;` too. */
const FORMULA = /(^|;)(?=[\s"]*[=+\-@])/g;

function cellText(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  return cell && `"${visible(cell).replace(FORMULA, "$1'").replaceAll('"', '""')}"`;
}

const csvOf = (rows: readonly Cell[][]) => rows.map((cells) => `${cells.map(cellText).join(",")}\n`).join("");

/** A row for each kernel, and a column for each counter. Times are nanoseconds. */
export function summaryCsv({ kernels }: Summary): string {
  const figures = [
    "name",
    "calls",
    "total",
    "share",
    "median",
    "p90",
    "min",
    "max",
    "spread",
    ...RESOURCES,
  ] as const;
  const counters = [...new Set(kernels.flatMap(({ counters = {} }) => Object.keys(counters)))];
  const rows = kernels.map((kernel) => {
    const means = new Map(Object.entries(kernel.counters ?? {}));
    return [
      ...figures.map((key) => kernel[key]),
      describeShapes(kernel),
      ...counters.map((name) => means.get(name)),
    ];
  });
  return csvOf([[...figures, "shapes", ...counters], ...rows]);
}

export function comparisonCsv({ kernels }: Comparison): string {
  const figures = ["name", "shape", "verdict", "ok", "change", "noise", "impact", "reason"] as const;
  const rows = kernels.map((kernel) => {
    const { before, after, differences } = kernel;
    const sides = [before?.calls, after?.calls, before?.total, after?.total];
    return [...figures.map((key) => kernel[key]), ...sides, describeDifferences(differences)];
  });
  return csvOf([
    [...figures, "callsBefore", "callsAfter", "totalBefore", "totalAfter", "differences"],
    ...rows,
  ]);
}
