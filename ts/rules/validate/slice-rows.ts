import { compareInts, type Int } from "../../model/int.js";
import type { Table } from "../../model/table.js";
import { UsageError } from "../../support/errors.js";
import { sumOf } from "../../support/statistics.js";
import type { Violation } from "../rule.js";
import type { PerfettoOptions } from "./options.js";
import { compareRows, expectedRows, type FoundRow, figureMismatch, type Mismatch } from "./rows.js";

interface Tally extends FoundRow {
  count: number;
  start: Int;
  /** Of its first slice in the file, which settles a tie. */
  ordinal: number;
}

function byFirstSlice(a: Tally, b: Tally): number {
  return compareInts(a.start, b.start) || a.ordinal - b.ordinal;
}

/** Slices per name and depth: the names in the order in which they first start, and so the depths of a name. */
export function tallySlices(tables: readonly Table[], categories: readonly string[]): FoundRow[] {
  const byName = new Map<string, Map<number, Tally>>();
  let ordinal = 0;
  for (const table of tables) {
    const isKept = table.column("category")?.map((category) => categories.includes(category));
    const [names, depths, starts] = [table.column("name"), table.column("depth")!, table.column("start")!];
    for (let row = 0; row < table.length; row++, ordinal++) {
      if (categories.length > 0 && !isKept?.get(row)) continue;
      const [label, depth, start] = [names?.get(row) ?? "", depths.get(row) as number, starts.get(row)!];
      const byDepth = byName.get(label) ?? byName.set(label, new Map()).get(label)!;
      const tally = byDepth.get(depth);
      const count = (tally?.count ?? 0) + 1;
      if (tally && tally.start <= start) tally.count = count;
      else byDepth.set(depth, { label, depth, count, start, ordinal, at: { table, row } });
    }
  }
  return Array.from(byName.values(), (byDepth) => [...byDepth.values()].sort(byFirstSlice))
    .sort((a, b) => byFirstSlice(a[0]!, b[0]!))
    .flat();
}

/** Without depths, neither the order nor the depth of slices counts. Gives the first mismatch. */
function compareTotals(
  rows: readonly FoundRow[],
  options: PerfettoOptions,
  labels: readonly string[],
): Violation[] {
  const { counts = [], labelSubstrings, strict } = options;
  if (counts.length > 0 && counts.length !== labels.length)
    throw new UsageError("With -d omitted, provide no -c (presence-only) or one count per label");
  const isNamed = (row: FoundRow, label: string) =>
    labelSubstrings?.length ? row.label.includes(label) : row.label === label;
  const locate = (row?: FoundRow) => row?.at.table.locate(row.at.row);
  for (const [index, label] of labels.entries()) {
    const own = rows.filter((row) => isNamed(row, label));
    const [total, wanted] = [sumOf(own, ({ count }) => Number(count)), counts[index]];
    if (wanted === undefined && total === 0)
      return [{ message: `No slice found for expected label '${label}'` }];
    const message = `Mismatched count for expected label '${label}': got ${total}, expected ${wanted}`;
    if (wanted !== undefined && total !== wanted) return [{ message, at: locate(own[0]) }];
  }
  const surplus = strict && rows.find((row) => !labels.some((label) => isNamed(row, label)));
  return surplus ? [{ message: `Surplus row ${surplus.label}: no label names it`, at: locate(surplus) }] : [];
}

export function labelsOf({ labels = [], labelSubstrings = [] }: PerfettoOptions): string[] {
  if (labels.length > 0 && labelSubstrings.length > 0)
    throw new UsageError("Cannot specify both expected labels and expected label substrings");
  return [...labels, ...labelSubstrings];
}

export const isByName = (options: PerfettoOptions) => labelsOf(options).length > 0 && !options.depths?.length;

export function judgeRows(rows: readonly FoundRow[], options: PerfettoOptions): Violation[] {
  const labels = labelsOf(options);
  if (isByName(options)) return compareTotals(rows, options, labels);
  const isExact = (options.strict || options.exactLabels) && !options.labelSubstrings?.length;
  const mismatch: Mismatch = (row, wanted) => {
    if (!row.label.includes(wanted.label))
      return `Mismatched prefix: ${row.label} does not contain ${wanted.label}`;
    if (isExact && row.label !== wanted.label) return `Mismatched prefix: ${row.label} vs. ${wanted.label}`;
    return figureMismatch(row, wanted);
  };
  return compareRows(rows, expectedRows({ ...options, labels }), mismatch, options.strict);
}
