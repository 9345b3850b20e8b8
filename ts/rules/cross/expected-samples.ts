import { add, compareInts, type Int, subtract, toInt } from "../../model/int.js";
import { isAllocation, isFree } from "../../model/kinds.js";
import type { Table } from "../../model/table.js";
import type { LaunchCounters } from "./launch-counters.js";

/** A sample that the Perfetto writer derives from the record in `row`. */
export interface ExpectedSample {
  row: number;
  /** Undefined where the value is not judged. */
  value: number | undefined;
  error: number;
  /** Its time was worked out in a double. */
  isMidpoint: boolean;
}

/** The samples of one counter track, by time. */
export interface ExpectedTrack {
  /** The track's name without its agent: `COPY BYTES`, `PMC SQ_WAVES`. */
  subject: string;
  agent: string;
  records: Table;
  samples: Map<Int, ExpectedSample>;
  /** The writer adds samples that cannot be foretold. */
  isPartial: boolean;
}

const SHOULDER_NS = 1000;
const MARGIN_NS = 5000;
const KIB = 1024;

/** With no list of agents, `CPU 0` and `GPU 0` differ by their type alone. */
export function agentName(table: Table, role: "agent" | "dst_agent", row: number): string | undefined {
  const [id, type] = [table.cell(role, row), table.cell(`${role}_type`, row)];
  return id === undefined ? undefined : `agent ${id}${type ? ` (${type})` : ""}`;
}

function rowsByAgent(records: Table, role: "agent" | "dst_agent"): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  const [starts, ends] = [records.column("start"), records.column("end")];
  for (let row = 0; row < records.length; row++) {
    const agent = agentName(records, role, row);
    if (agent === undefined || starts?.get(row) === undefined || ends?.get(row) === undefined) continue;
    if (!groups.has(agent)) groups.set(agent, []);
    groups.get(agent)!.push(row);
  }
  return groups;
}

function newTrack(subject: string, agent: string, records: Table): ExpectedTrack {
  return { subject, agent, records, samples: new Map(), isPartial: false };
}

/** Of two samples at one time, the writer keeps the first. */
function put(
  { samples }: ExpectedTrack,
  time: Int,
  row: number,
  value: number | undefined,
  error = 0,
  isMidpoint = false,
): void {
  if (!samples.has(time)) samples.set(time, { row, value, error, isMidpoint });
}

/** The value during the record, and 0 just before it, at its end and just after. */
function putPulse(track: ExpectedTrack, row: number, value: number | undefined, error = 0): void {
  const start = track.records.cell("start", row)!;
  const end = track.records.cell("end", row)!;
  const middle = Math.trunc(Number(start) + 0.5 * Number(subtract(end, start)));
  put(track, subtract(start, SHOULDER_NS), row, 0);
  put(track, start, row, value, error);
  put(track, Number.isSafeInteger(middle) ? middle : toInt(BigInt(middle)), row, value, error, true);
  put(track, end, row, 0);
  put(track, add(end, SHOULDER_NS), row, 0);
}

function putMargins(track: ExpectedTrack, row: number): ExpectedTrack {
  put(track, subtract(track.records.column("start")!.bounds()!.min, MARGIN_NS), row, 0);
  put(track, add(track.records.column("end")!.bounds()!.max, MARGIN_NS), row, 0);
  return track;
}

export function* counterTracks(launches: LaunchCounters): Iterable<ExpectedTrack> {
  const records = launches.values.parent!;
  const ids = records.column("correlation_id")!;
  const agents = rowsByAgent(records, "agent");
  const isRounded = launches.values.file.format === "csv";
  for (const counter of launches.values.column("counter")?.distinct() ?? []) {
    for (const [agent, rows] of agents) {
      const track = newTrack(`PMC ${counter}`, agent, records);
      for (const row of rows) {
        const sum = launches.at(ids, row).get(counter);
        if (!sum) continue;
        // The writer cuts the sum to an unsigned integer, and a rounded print may lie on the other side of one.
        const error = isRounded || !Number.isInteger(sum.value) ? sum.error : 0;
        const [low, high] = [Math.trunc(sum.value - error), Math.trunc(sum.value + error)];
        putPulse(track, row, sum.value >= 0 ? (low + high) / 2 : undefined, (high - low) / 2);
      }
      if (track.samples.size > 0) yield putMargins(track, rows[0]!);
    }
  }
}

/** The bytes in flight to each agent. */
export function* copyTracks(records: Table): Iterable<ExpectedTrack> {
  for (const [agent, rows] of rowsByAgent(records, "dst_agent")) {
    const track = newTrack("COPY BYTES", agent, records);
    for (const row of rows) putPulse(track, row, 0);
    const times = [...track.samples.keys()].sort(compareInts);
    const changes = new Map<Int, number>();
    const change = (time: Int, bytes: number) => changes.set(time, (changes.get(time) ?? 0) + bytes);
    const following = new Map(times.map((time, index) => [time, times[index + 1]!]));
    for (const row of rows) {
      change(records.cell("start", row)!, Number(records.cell("bytes", row) ?? 0));
      change(following.get(records.cell("end", row)!)!, -Number(records.cell("bytes", row) ?? 0));
    }
    let inFlight = 0;
    for (const time of times) {
      inFlight += changes.get(time) ?? 0;
      track.samples.get(time)!.value = Math.floor(inFlight / KIB);
    }
    yield putMargins(track, rows[0]!);
  }
}

/** The writer's running total drifts even on healthy runs, so only the times of the samples are judged. */
export function* allocationTracks(records: Table): Iterable<ExpectedTrack> {
  const rowsThat = (test: (operation: string) => boolean) =>
    [...Array(records.length).keys()].filter((row) => test(records.cell("name", row) ?? ""));
  const tracks = new Map<string, ExpectedTrack>();
  const tracksOfAddress = new Map<string | undefined, Set<ExpectedTrack>>();
  const putEdges = (track: ExpectedTrack, row: number) => {
    for (const time of [records.cell("start", row), records.cell("end", row)])
      if (time) put(track, time, row, undefined);
  };
  for (const row of rowsThat(isAllocation)) {
    const [agent, address] = [agentName(records, "agent", row), records.cell("address", row)];
    if (agent === undefined) continue;
    const track = tracks.get(agent) ?? { ...newTrack("ALLOCATE BYTES", agent, records), isPartial: true };
    tracks.set(agent, track);
    tracksOfAddress.set(address, (tracksOfAddress.get(address) ?? new Set<ExpectedTrack>()).add(track));
    putEdges(track, row);
  }
  // A free names no agent. Its address does, unless several agents had it in turn.
  for (const row of rowsThat(isFree)) {
    const [track, other] = tracksOfAddress.get(records.cell("address", row)) ?? [];
    if (track && !other) putEdges(track, row);
  }
  yield* [...tracks.values()].filter(({ samples }) => samples.size > 0);
}

/** Each record sets the samples in its span: an allocation to its size, a free to 0. */
export function* scratchTracks(records: Table): Iterable<ExpectedTrack> {
  for (const [agent, rows] of rowsByAgent(records, "agent")) {
    const track = newTrack("SCRATCH MEMORY", agent, records);
    for (const row of rows)
      for (const edge of ["start", "end"] as const) put(track, records.cell(edge, row)!, row, 0);
    const times = [...track.samples.keys()].sort(compareInts);
    const positions = new Map(times.map((time, index) => [time, index]));
    for (const row of rows) {
      const operation = records.cell("name", row) ?? "";
      if (!isAllocation(operation) && !isFree(operation)) continue;
      const value = isFree(operation) ? 0 : Math.floor(Number(records.cell("bytes", row)) / KIB);
      const span = times.slice(
        positions.get(records.cell("start", row)!),
        positions.get(records.cell("end", row)!)! + 1,
      );
      for (const time of span) Object.assign(track.samples.get(time)!, { row, value });
    }
    yield putMargins(track, rows[0]!);
  }
}
