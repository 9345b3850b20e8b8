import { compareInts, type Int } from "../model/int.js";
import type { Profile } from "../model/profile.js";
import type { Row, Table } from "../model/table.js";
import { UsageError } from "../support/errors.js";
import { type PerfettoOptions, parseOptions, perfettoOptions } from "./options.js";
import { floatText, listText } from "./python-text.js";
import {
  compareRows,
  expectedRows,
  type FoundRow,
  figureMismatch,
  formatRow,
  type LabelledRow,
} from "./rows.js";
import { judgeFiles, type Transcript, type Validation } from "./validation.js";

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
      if (tally && tally.start <= start) tally.count++;
      else
        byDepth.set(depth, {
          label,
          depth,
          count: (tally?.count ?? 0) + 1,
          start,
          ordinal,
          at: { table, row },
        });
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

function describeAnnotation({ table, row }: Row): string[] {
  const value = table.cell("value", row);
  return Object.entries({
    ts: table.cell("start", row),
    dur: table.cell("duration", row) ?? -1,
    category: table.cell("category", row),
    name: table.cell("name", row),
    depth: table.cell("depth", row),
    key: `debug.${table.cell("argument", row)}`,
    int_value: table.cell("integer", row),
    string_value: table.cell("text", row),
    real_value: value === undefined ? undefined : floatText(value),
  }).map(([name, cell]) => `  - ${name.padEnd(20)} :: ${cell ?? "None"}`);
}

function checkKeys(file: string, profile: Profile, options: PerfettoOptions, transcript: Transcript): void {
  const { keyNames = [], keyCounts = [], print } = options;
  const { stdout } = transcript;
  keyNames.slice(0, keyCounts.length).forEach((key, index) => {
    const found = annotationsNamed(profile, key);
    if (print) stdout.push(`${key} (expected: ${keyCounts[index]}):`);
    for (const annotation of print ? found : []) stdout.push(...describeAnnotation(annotation));
    const line = `Number of entries with ${key} = ${found.length} (expected: ${keyCounts[index]})`;
    stdout.push(line);
    if (found.length !== keyCounts[index])
      transcript.fail(line, found[0]?.table.locate(found[0].row) ?? { file });
  });
  if (keyNames.length === keyCounts.length) return;
  const message = `Key names and key counts differ in number: ${keyNames.length} vs. ${keyCounts.length}`;
  stdout.push(`Fail: ${message}`);
  transcript.fail(message, { file });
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

/** Compares a trace's slices, annotations and counter tracks with what is expected of them. */
export async function validatePerfetto(input: string, given: PerfettoOptions = {}): Promise<Validation> {
  const options = parseOptions(perfettoOptions, given);
  const { labels = [], labelSubstrings = [], categories = [], keyNames = [], counterNames = [] } = options;
  if (labels.length > 0 && labelSubstrings.length > 0)
    throw new UsageError("Cannot specify both expected labels and expected label substrings");
  const expected = expectedRows([...labels, ...labelSubstrings], options.counts, options.depths);
  const mismatch = (row: LabelledRow, wanted: LabelledRow) => {
    if (!row.label.includes(wanted.label))
      return `Mismatched prefix: ${row.label} does not contain ${wanted.label}`;
    if (options.strict && labels.length > 0 && row.label !== wanted.label)
      return `Mismatched prefix: ${row.label} vs. ${wanted.label}`;
    return figureMismatch(row, wanted);
  };

  const domains = keyNames.length > 0 ? (["slice_argument"] as const) : [];
  return judgeFiles([input], "perfetto", { domains, asPerfetto: true }, (profile, transcript) => {
    const { stdout } = transcript;
    const fail = (message: string, location = { file: input }) => {
      stdout.push(`Fail: ${message}`);
      transcript.fail(message, location);
    };
    transcript.examined = expected.length + keyNames.length + counterNames.length;
    const rows = tallySlices(profile.tables("slice"), categories);
    if (options.print) stdout.push(`Printing Perfetto Data ${listText(categories)}`);
    for (const row of options.print ? rows : []) stdout.push(formatRow(row));
    // Who asks only for keys or counters says nothing about rows.
    const isAboutRows = expected.length > 0 || transcript.examined === 0;
    const failure = compareRows(input, rows, expected, mismatch, Boolean(options.strict) && isAboutRows);
    if (failure) fail(failure.message, failure.locations[0]);
    checkKeys(input, profile, options, transcript);
    for (const name of counterNames) {
      const sum = sumOfCounter(profile, name);
      if (options.print) stdout.push(`Total value of ${name} is ${sum === undefined ? -1 : floatText(sum)}`);
      if (!(sum! > 0)) fail(`Counter ${name} is not found in the traces`);
    }
    stdout.push(transcript.ok ? `${input} validated` : `Failure validating ${input}`);
    return transcript.finish(1);
  });
}
