import * as z from "zod/mini";
import type { Table } from "../../model/table.js";
import { list, quote } from "../../support/wording.js";
import { defineRule, type RuleContext } from "../rule.js";
import { readableFiles } from "../shared/problems.js";
import { expecting, type TimemoryOptions, timemoryOptions } from "./options.js";
import { compareRows, expectedRows, type FoundRow, figureMismatch, indented, type Mismatch } from "./rows.js";

const metricsOf = (table: Table) => [...table.column("metric")!.distinct()];

/** The first rank's call paths. */
function rowsOf(table: Table | undefined, metric: string): FoundRow[] {
  const rows: FoundRow[] = [];
  for (let row = 0; table && row < table.length; row++) {
    if (table.cell("metric", row) !== metric || table.cell("rank", row) !== 0) continue;
    const { name, depth, indent } = table.record<"timemory_row">(row);
    const count = table.cell("calls", row);
    rows.push({ label: name!, count, depth: Number(depth), indent, at: { table, row } });
  }
  return rows;
}

const mismatch: Mismatch = (found, expected) => {
  const [label, wanted] = [indented(found), indented(expected)];
  if (label !== wanted) return `Mismatched prefix: ${label} vs. ${wanted}`;
  return figureMismatch(found, expected, ` for ${label}`);
};

/** Judges each file that has the metric, and gives the rows that it found, if one has. */
export function judgeCallPaths(context: RuleContext<TimemoryOptions>, holder: "run" | "file") {
  const { metric: wanted, strict } = context.options;
  const expected = expectedRows(context.options);
  const lists = context.tables("timemory_metric");
  // The flat layout is preferred to the tree.
  const layouts = context.tables("timemory_row", "timemory_node");
  let rows: FoundRow[] | undefined;
  for (const table of lists) {
    // Old files spell the metric in upper case.
    const spellings = metricsOf(table).filter((name) => name.toLowerCase() === wanted.toLowerCase());
    const metric = spellings.includes(wanted) ? wanted : spellings[0];
    if (metric === undefined) continue;
    const layout = layouts.find((other) => other.file === table.file && metricsOf(other).includes(metric));
    rows = rowsOf(layout, metric);
    context.examine(expected.length);
    for (const violation of compareRows(rows, expected, mismatch, strict))
      context.report({ at: { file: table.file.name }, ...violation });
  }
  const present = list(lists.flatMap(metricsOf).map(quote)) || "none";
  const at = readableFiles(context, ["timemory"]).map(({ name }) => ({ file: name }));
  if (!rows)
    context.report({ message: `there is no metric ${quote(wanted)}; the ${holder} has ${present}`, at });
  return rows;
}

export const timemory = defineRule<TimemoryOptions>({
  id: "validate/timemory",
  description: "A timemory profile has the expected call paths, as `validate-timemory` judges them.",
  options: z.omit(timemoryOptions, { print: true }).check(expecting("labels")),
  formats: ["timemory"],
  check(context) {
    if (context.tables("timemory_metric").length > 0) judgeCallPaths(context, "run");
  },
});
