import { ROCM_6 } from "../../model/format.js";
import type { Source } from "../../model/profile.js";
import type { Table } from "../../model/table.js";
import { defineRule, type RuleContext, type Violation } from "../rule.js";
import { groupRows } from "../shared/columns.js";
import {
  agentName,
  allocationTracks,
  copyTracks,
  counterTracks,
  type ExpectedTrack,
  scratchTracks,
} from "./expected-samples.js";
import { LaunchCounters, showsCounters } from "./launch-counters.js";

/** The rows of each track, by its subject and agent. */
function rowsByTrack(samples: Table | undefined): Map<string, Uint32Array> {
  const names = samples?.column("track");
  return new Map(
    Array.from(names ? groupRows(names) : [], ([name, rows]) => {
      const subject = /^([A-Z]+ [A-Z]+) (?:to|on) |^\w+ \[\d+\] (PMC .*)$/s.exec(name)?.slice(1).join("");
      return [`${subject} of ${agentName(samples!, "agent", rows[0]!)}`, rows];
    }),
  );
}

const lacksCounters = ({ isPartial, records }: ExpectedTrack) =>
  isPartial && records.domain === "counter_collection";

function compareTrack(
  context: RuleContext,
  expected: ExpectedTrack,
  title: string,
  table: Table,
  rows: Uint32Array,
): void {
  const { records, samples, values, errors, isPartial } = expected;
  const [times, shown] = [table.column("timestamp")!, table.column("value")!];
  // Before ROCm 7.0 the samples just before and after a record could have other times.
  const counter = /^PMC (.*)$/s.exec(expected.subject)?.[1];
  const report = (violation: Violation) =>
    context.report({ ...violation, ...(counter && { counters: [counter] }) });
  const isLoose = table.file.dialect === ROCM_6;
  const found = new Uint8Array(values.length);
  context.examine(rows.length);
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at]!;
    const index = samples.indexNear(times.get(row)!);
    if (index < 0) {
      if (isPartial || isLoose) continue;
      report({ message: `no ${records.domain} record accounts for this sample`, at: { table, row } });
      continue;
    }
    found[index] = 1;
    if (!(Math.abs(shown.get(row)! - values[index]!) > (errors?.[index] ?? 0))) continue;
    report({
      message: `the value is ${shown.get(row)}, but ${Math.ceil(values[index]!)} by the records`,
      at: [{ table, row }, records.locate(samples.rows[index]!)],
    });
  }
  for (let index = found.indexOf(0); index >= 0; index = found.indexOf(0, index + 1)) {
    const [time, row] = [samples.times[index], samples.rows[index]!];
    // The samples at a track's edges follow from its first and last record.
    if (lacksCounters(expected) && (index === 0 || index === values.length - 1)) continue;
    if (isLoose && time !== records.cell("start", row)) continue;
    report({
      message: `the track ${title} has no sample at ${time}`,
      at: [{ table: records, row }, table.locate(rows[0]!)],
    });
  }
}

function* expectedTracks(trace: Source, sources: readonly Source[]): Iterable<ExpectedTrack> {
  const sized = (domain: "memory_copy" | "memory_allocation" | "scratch_memory") =>
    sources
      .map((source) => source.table(domain))
      .find((table) => table?.complete && table.column("bytes")?.bounds()?.max);
  const launches = showsCounters(trace) ? LaunchCounters.of(sources) : undefined;
  const [copies, allocations, scratch] = [
    sized("memory_copy"),
    sized("memory_allocation"),
    sized("scratch_memory"),
  ];
  if (launches) yield* counterTracks(launches);
  if (copies) yield* copyTracks(copies);
  if (allocations) yield* allocationTracks(allocations);
  // rocpd drops the agent of a free, and with it the track that its samples are on.
  if (scratch && !scratch.column("agent")?.hasGaps()) yield* scratchTracks(scratch);
}

/** Without its JSON, the SDK test tool's trace is recognised by copies that have no correlation id. */
function isFromTestTool(source: Source): boolean {
  const copies = source.format === "perfetto" ? source.table("memory_copy") : undefined;
  return source.format === "sdk-json" || (copies !== undefined && !copies.column("correlation_id"));
}

export const perfettoCounters = defineRule({
  id: "cross/perfetto-counters",
  description:
    "Each counter of each agent has a Perfetto track with the samples that its records give; so do copied, allocated and scratch bytes.",
  hint: "The trace's counter tracks are drawn from the records, so trust the records.",
  formats: ["perfetto"],
  dependsOn: ["cross/same-run"],
  yieldsTo: ["structure/unique-records"],
  check(context) {
    if (context.profile.sources.some(isFromTestTool))
      return context.skip("the SDK's test tool writes no tracks");
    const sources = context.profile.sources.filter(({ standalone, converted }) => !standalone && !converted);
    for (const trace of sources.filter(
      ({ format, files }) => format === "perfetto" && !files[0]!.problems["data-loss"],
    )) {
      const samples = trace.table("track_sample");
      const tracks = rowsByTrack(samples);
      const file = { file: trace.files[0]!.name };
      const subjects = new Set<string>();
      context.skip("the run has no counters, copies, allocations or scratch memory for a track to show");
      for (const expected of expectedTracks(trace, sources)) {
        const title = `${expected.subject} of ${expected.agent}`;
        const rows = tracks.get(title);
        if (!lacksCounters(expected)) subjects.add(expected.subject.split(" ")[0]!);
        tracks.delete(title);
        if (rows) compareTrack(context, expected, title, samples!, rows);
        else
          context.report({
            message: `there is no track ${title}`,
            at: [file, expected.records.locate(expected.samples.rows[0]!)],
          });
      }
      for (const [title, [row]] of tracks) {
        if (subjects.has(title.split(" ")[0]!))
          context.report({
            message: "no record accounts for this track",
            at: { table: samples!, row: row! },
          });
      }
    }
  },
});
