import * as z from "zod/mini";
import { compareInts, type Int } from "../../model/int.js";
import { type FileData, Profile } from "../../model/profile.js";
import type { Row, Table } from "../../model/table.js";
import { defineRule, type RuleContext, type Violation } from "../rule.js";
import { readFiles } from "../shared/problems.js";
import { expecting, type PerfettoOptions, perfettoOptions } from "./options.js";
import { compareRows, expectedRows, type FoundRow, figureMismatch, type Mismatch } from "./rows.js";

/** What was measured for one expectation. If that does not hold, it is a violation. */
interface Verdict extends Violation {
  holds?: boolean;
  key?: { name: string; expected: number; found: Row[] };
  counter?: { name: string; sum: number | undefined };
}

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
function tallySlices(tables: readonly Table[], categories: readonly string[]): FoundRow[] {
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

/** One annotation for each slice that has the key. Perfetto spells `.`, `[` and `]` in a key as `_`. */
function annotationsNamed(profile: Profile, key: string): Row[] {
  return profile.tables("slice_argument").flatMap((table) => {
    const isKey = table
      .column("argument")!
      .map((name) => name === key || name.replace(/[.[\]]/g, "_") === key);
    const bySlice = new Map<number, Row>();
    for (let row = 0; row < table.length; row++)
      if (isKey.get(row)) bySlice.set(table.parentRow(row), { table, row });
    return [...bySlice.values()];
  });
}

/** SQL's `LIKE '%pattern%'`. */
function isLike(pattern: string, text: string): boolean {
  let from = 0;
  return pattern.split("%").every((part) => {
    const search = new RegExp(part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll("_", "."), "gis");
    search.lastIndex = from;
    const isFound = search.test(text);
    from = search.lastIndex;
    return isFound;
  });
}

/** Undefined if no track has such a name. */
function sumOfCounter(profile: Profile, pattern: string): number | undefined {
  let sum: number | undefined;
  for (const table of profile.tables("track_sample")) {
    const isMatch = table.column("track")?.map((track) => isLike(pattern, track));
    const values = table.column("value")!;
    for (let row = 0; row < table.length; row++)
      if (isMatch?.get(row)) sum = (sum ?? 0) + (values.get(row) || 0);
  }
  return sum;
}

export function judgeTrace({ options, examine, report }: RuleContext<PerfettoOptions>, file: FileData) {
  const { labels = [], keyNames = [], keyCounts = [], counterNames = [], strict = false } = options;
  const trace = new Profile("", [
    { ...file, processes: (file.content ?? file.processes) as FileData["processes"] },
  ]);
  const expected = expectedRows(options);
  const others = keyNames.length + counterNames.length;
  const mismatch: Mismatch = (row, wanted) => {
    if (!row.label.includes(wanted.label))
      return `Mismatched prefix: ${row.label} does not contain ${wanted.label}`;
    if (strict && labels.length > 0 && row.label !== wanted.label)
      return `Mismatched prefix: ${row.label} vs. ${wanted.label}`;
    return figureMismatch(row, wanted);
  };
  const rows = tallySlices(trace.tables("slice"), options.categories ?? []);
  // Who asks only for keys or counters says nothing about rows.
  const refusesSurplus = strict && (expected.length > 0 || others === 0);
  const verdicts: Verdict[] = compareRows(rows, expected, mismatch, refusesSurplus);
  keyNames.slice(0, keyCounts.length).forEach((name, index) => {
    const key = { name, expected: keyCounts[index]!, found: annotationsNamed(trace, name) };
    const [first] = key.found;
    const message = `Number of entries with ${name} = ${key.found.length} (expected: ${key.expected})`;
    verdicts.push({
      message,
      at: first?.table.locate(first.row),
      holds: key.found.length === key.expected,
      key,
    });
  });
  const sizes = `${keyNames.length} vs. ${keyCounts.length}`;
  if (keyNames.length !== keyCounts.length)
    verdicts.push({ message: `Key names and key counts differ in number: ${sizes}` });
  for (const name of counterNames) {
    const counter = { name, sum: sumOfCounter(trace, name) };
    verdicts.push({
      message: `Counter ${name} is not found in the traces`,
      holds: counter.sum! > 0,
      counter,
    });
  }
  examine(expected.length + others);
  for (const { message, at = { file: file.name }, holds } of verdicts) if (!holds) report({ message, at });
  return { rows, verdicts };
}

export const perfetto = defineRule<PerfettoOptions>({
  id: "validate/perfetto",
  description:
    "A trace has the expected slices, annotations and counter tracks, as `validate-perfetto` judges them.",
  options: z
    .omit(perfettoOptions, { print: true })
    .check(expecting("labels", "labelSubstrings", "keyNames", "counterNames")),
  formats: ["perfetto"],
  reads: ({ keyNames }) => (keyNames?.length ? ["shown_trace", "slice_argument"] : ["shown_trace"]),
  check(context) {
    for (const file of readFiles(context, ["perfetto"])) judgeTrace(context, file as FileData);
  },
});
