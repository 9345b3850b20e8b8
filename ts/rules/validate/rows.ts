import type { Int } from "../../model/int.js";
import type { Row } from "../../model/table.js";
import { UsageError } from "../../support/errors.js";
import { count } from "../../support/wording.js";
import type { Violation } from "../rule.js";
import type { PerfettoOptions } from "./options.js";

export interface LabelledRow {
  label: string;
  count: Int | undefined;
  depth: number;
  /** What the file has before the label, where it has its own. */
  indent?: string | undefined;
}

/** With the first record that it stands for. */
export interface FoundRow extends LabelledRow {
  at: Row;
}

export type Mismatch = (found: LabelledRow, expected: LabelledRow) => string | undefined;

export function expectedRows({ labels = [], counts = [], depths = [] }: PerfettoOptions): LabelledRow[] {
  if (labels.length !== counts.length || labels.length !== depths.length) {
    const given = `${count(labels.length, "label")}, ${count(counts.length, "count")}, ${count(depths.length, "depth")}`;
    throw new UsageError(`The same number of labels, counts, and depths must be specified: ${given}`);
  }
  return labels.map((label, index) => ({ label, count: counts[index], depth: depths[index]! }));
}

/** Deeper than this, a label is indented no further: a trace whose slices never end is as deep as it is long. */
const MAX_INDENT = 1000;

export function indented({ label, depth, indent }: LabelledRow): string {
  if (indent !== undefined) return indent + label;
  return depth > 0 ? `${"  ".repeat(Math.min(depth - 1, MAX_INDENT))}|_${label}` : label;
}

export function formatRow(row: LabelledRow): string {
  const figures = [row.count ?? "None", row.depth].map((figure) => String(figure).padStart(6));
  return `| ${indented(row).padEnd(40)} | ${figures.join(" | ")} |`;
}

/** Compares row k with expectation k, up to the first mismatch. */
export function compareRows(
  found: readonly FoundRow[],
  expected: readonly LabelledRow[],
  mismatch: Mismatch,
  refusesSurplus = false,
): Violation[] {
  const describe = (row: LabelledRow) => `${row.label} (count ${row.count}, depth ${row.depth})`;
  const atRow = (message: string, { at }: FoundRow) => [{ message, at: at.table.locate(at.row) }];
  const sizes = `the data has ${count(found.length, "row")} for ${count(expected.length, "label")}`;
  if (found.length === 0 && expected.length > 0) return [{ message: "Data is empty but labels are not" }];
  for (const [index, wanted] of expected.entries()) {
    const row = found[index];
    if (!row) return [{ message: `No row for ${describe(wanted)}: ${sizes}` }];
    const message = mismatch(row, wanted);
    if (message) return atRow(message, row);
  }
  const surplus = refusesSurplus && found[expected.length];
  return surplus ? atRow(`Surplus row ${describe(surplus)}: ${sizes}`, surplus) : [];
}

/** `Mismatched count for main: 1 vs. 2`, where `subject` is ` for main`. */
export function figureMismatch(found: LabelledRow, expected: LabelledRow, subject = ""): string | undefined {
  const figure = (["count", "depth"] as const).find((name) => found[name] !== expected[name]);
  return figure && `Mismatched ${figure}${subject}: ${found[figure] ?? "None"} vs. ${expected[figure]}`;
}
