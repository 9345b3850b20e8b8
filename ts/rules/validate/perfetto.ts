import * as z from "zod/mini";
import type { ProfileFile } from "../../model/file.js";
import type { Profile } from "../../model/profile.js";
import type { Row } from "../../model/table.js";
import { defineRule, type RuleContext } from "../rule.js";
import { readableFiles } from "../shared/problems.js";
import { shownKey, shownTrace } from "../shared/shown-trace.js";
import { judgeCounters } from "./counter-tracks.js";
import { expecting, type PerfettoOptions, perfettoOptions } from "./options.js";
import { judgeRows, labelsOf, tallySlices } from "./slice-rows.js";
import { isLike, type Verdict } from "./verdict.js";

/** One annotation for each slice that has the key. */
function annotationsNamed(profile: Profile, key: string): Row[] {
  return profile.tables("slice_argument").flatMap((table) => {
    const isKey = table.column("argument")!.map((name) => name === key || shownKey(name) === key);
    const bySlice = new Map<number, Row>();
    for (let row = 0; row < table.length; row++)
      if (isKey.get(row)) bySlice.set(table.parentRow(row), { table, row });
    return [...bySlice.values()];
  });
}

function judgeKeys(trace: Profile, { keyNames = [], keyCounts = [] }: PerfettoOptions): Verdict[] {
  const verdicts = keyNames.slice(0, keyCounts.length).map((name, index): Verdict => {
    const key = { name, expected: keyCounts[index]!, found: annotationsNamed(trace, name) };
    const [first] = key.found;
    const message = `Number of entries with ${name} = ${key.found.length} (expected: ${key.expected})`;
    return { message, at: first?.table.locate(first.row), holds: key.found.length === key.expected, key };
  });
  const message = `Key names and key counts differ in number: ${keyNames.length} vs. ${keyCounts.length}`;
  return [...verdicts, { message, holds: keyNames.length === keyCounts.length }];
}

function judgeFlows(trace: Profile, pattern: string): Verdict {
  const holds = trace.tables("slice").some((table) => {
    const [isNamed, arrows] = [
      table.column("name")?.map((name) => isLike(pattern, name)),
      table.column("flows_out"),
    ];
    for (let row = 0; arrows && row < table.length; row++)
      if (arrows.get(row) && isNamed?.get(row)) return true;
    return false;
  });
  return { message: `flows out of ${pattern} not found in the traces`, holds };
}

export function judgeTrace({ options, examine, report }: RuleContext<PerfettoOptions>, file: ProfileFile) {
  const { categories = [], keyNames = [], counterNames = [], flowEvents = [] } = options;
  const trace = shownTrace(file);
  const rows = tallySlices(trace.tables("slice"), categories);
  const [labels, others] = [
    labelsOf(options).length,
    keyNames.length + counterNames.length + flowEvents.length,
  ];
  // Who asks only for keys, counters or flows says nothing about rows.
  const strict = options.strict && (labels > 0 || others === 0);
  const verdicts: Verdict[] = [
    ...judgeRows(rows, { ...options, strict }),
    ...judgeKeys(trace, options),
    ...judgeCounters(trace, options),
    ...flowEvents.map((pattern) => judgeFlows(trace, pattern)),
  ];
  examine(labels + others);
  for (const { message, at = { file: file.name }, holds } of verdicts) if (!holds) report({ message, at });
  return { rows, verdicts };
}

export const perfetto = defineRule<PerfettoOptions>({
  id: "validate/perfetto",
  description:
    "A trace has the expected slices, annotations, counter tracks and flows, as `validate-perfetto` judges them.",
  options: z
    .omit(perfettoOptions, { print: true })
    .check(expecting("labels", "labelSubstrings", "keyNames", "counterNames", "flowEvents")),
  formats: ["perfetto"],
  reads: ({ keyNames, flowEvents }) => [
    "shown_trace",
    ...(keyNames?.length ? (["slice_argument"] as const) : []),
    ...(flowEvents?.length ? (["flows"] as const) : []),
  ],
  check(context) {
    for (const file of readableFiles(context, ["perfetto"])) judgeTrace(context, file);
  },
});
