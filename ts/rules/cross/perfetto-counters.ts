import { ROCM_6 } from "../../model/format.js";
import { add, type Int } from "../../model/int.js";
import type { Source } from "../../model/profile.js";
import type { Table } from "../../model/table.js";
import { defineRule, type RuleContext } from "../rule.js";
import {
  agentName,
  allocationTracks,
  copyTracks,
  counterTracks,
  type ExpectedSample,
  type ExpectedTrack,
  scratchTracks,
} from "./expected-samples.js";
import { LaunchCounters, showsCounters } from "./launch-counters.js";

/** Above 2^52 a midpoint that was worked out in a double is off by up to this much. */
const MIDPOINT_SHIFTS = [1, -1, 2, -2, 3, -3, 4, -4];

/** The rows of each track, by its subject and agent. */
function rowsByTrack(samples: Table | undefined): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  const subjects = samples
    ?.column("track")
    ?.map((name) => /^([A-Z]+ [A-Z]+) (?:to|on) |^\w+ \[\d+\] (PMC .*)$/s.exec(name)?.slice(1).join(""));
  const tracks = samples?.column("track");
  const byName = new Map<string | undefined, number[]>();
  for (let row = 0; row < (samples?.length ?? 0); row++) {
    let rows = byName.get(tracks?.get(row));
    if (!rows) {
      rows = [];
      byName.set(tracks?.get(row), rows);
      groups.set(`${subjects?.get(row)} of ${agentName(samples!, "agent", row)}`, rows);
    }
    rows.push(row);
  }
  return groups;
}

function sampleAt({ samples }: ExpectedTrack, time: Int): ExpectedSample | undefined {
  const exact = samples.get(time);
  if (exact || time < 2 ** 52) return exact;
  return MIDPOINT_SHIFTS.map((shift) => samples.get(add(time, shift))).find((sample) => sample?.isMidpoint);
}

function compareTrack(
  context: RuleContext,
  expected: ExpectedTrack,
  title: string,
  samples: Table,
  rows: readonly number[],
): void {
  const [times, values] = [samples.column("timestamp")!, samples.column("value")!];
  const { records } = expected;
  // The older writers' times around a record were not always these.
  const isLoose = samples.file.dialect === ROCM_6;
  const found = new Set<ExpectedSample>();
  context.examine(rows.length);
  for (const row of rows) {
    const sample = sampleAt(expected, times.get(row)!);
    const at = { table: samples, row };
    if (sample) found.add(sample);
    if (!sample && !expected.isPartial && !isLoose)
      context.report({ message: `no ${records.domain} record accounts for this sample`, at });
    if (sample?.value === undefined || !(Math.abs(values.get(row)! - sample.value) > sample.error)) continue;
    context.report({
      message: `the value is ${values.get(row)}, but ${Math.ceil(sample.value)} by the records`,
      at: [at, records.locate(sample.row)],
    });
  }
  for (const [time, sample] of found.size < expected.samples.size ? expected.samples : []) {
    if (found.has(sample) || (isLoose && time !== records.cell("start", sample.row))) continue;
    context.report({
      message: `the track ${title} has no sample at ${time}`,
      at: [{ table: records, row: sample.row }, samples.locate(rows[0]!)],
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

/** Its trace alone is known by copies that have no correlation id. */
function isFromTestTool(source: Source): boolean {
  const copies = source.format === "perfetto" ? source.table("memory_copy") : undefined;
  return source.format === "sdk-json" || (copies !== undefined && !copies.column("correlation_id"));
}

export const perfettoCounters = defineRule({
  id: "cross/perfetto-counters",
  description:
    "Each counter of each agent has a Perfetto track with the samples that its records give; so do copied, allocated and scratch bytes.",
  formats: ["perfetto"],
  dependsOn: ["cross/same-run"],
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
        subjects.add(expected.subject.split(" ")[0]!);
        tracks.delete(title);
        if (rows) compareTrack(context, expected, title, samples!, rows);
        else
          context.report({
            message: `there is no track ${title}`,
            at: [file, expected.records.locate([...expected.samples.values()][0]!.row)],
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
