import { computedColumn } from "../../model/column.js";
import { traitsOf } from "../../model/format.js";
import { isAllocation, isFree } from "../../model/kinds.js";
import type { Table } from "../../model/table.js";
import { groupRows } from "../shared/columns.js";
import type { LaunchCounters } from "./launch-counters.js";
import { edgeTimes, OUTSIDE, pulseTimes, type SampleTimes } from "./sample-times.js";

/** The samples that the Perfetto writer derives from the records, for one counter track. */
export interface ExpectedTrack {
  /** The track's name without its agent: `COPY BYTES`, `PMC SQ_WAVES`. */
  subject: string;
  agent: string;
  records: Table;
  samples: SampleTimes;
  /** By sample. NaN where the value is not judged. */
  values: Float64Array;
  /** How far each may be off, if at all. */
  errors?: Float64Array;
  /** The writer adds samples that cannot be foretold. */
  isPartial?: boolean;
}

const KIB = 1024;

/** With no list of agents, `CPU 0` and `GPU 0` differ by their type alone. */
export function agentName(table: Table, role: "agent" | "dst_agent", row: number): string | undefined {
  const [id, type] = [table.cell(role, row), table.cell(`${role}_type`, row)];
  return id === undefined ? undefined : `agent ${id}${type ? ` (${type})` : ""}`;
}

function rowsByAgent(records: Table, role: "agent" | "dst_agent"): Map<string, Uint32Array> {
  const [starts, ends] = [records.column("start"), records.column("end")];
  const isTimed = (row: number) => starts?.get(row) !== undefined && ends?.get(row) !== undefined;
  return groupRows(
    computedColumn(records.length, (row) => (isTimed(row) ? agentName(records, role, row) : undefined)),
  );
}

/** A counter's value during each dispatch, and 0 between them. */
export function* counterTracks(launches: LaunchCounters): Iterable<ExpectedTrack> {
  const records = launches.values.parent!;
  const agents = rowsByAgent(records, "agent");
  const isRounded = traitsOf(launches.values.file).roundsCounters;
  // A database lacks the times of later passes, and the counters of kernels that were not traced.
  const isPartial = Boolean(traitsOf(launches.values.file).makesKernelsFromCounters);
  const ofAllDispatches = new Map<string, SampleTimes>();
  for (const sums of launches.byCounter()) {
    for (const [agent, all] of agents) {
      const rows = all.filter((row) => sums.isCounted[row]);
      if (rows.length === 0) continue;
      const isAll = rows.length === all.length;
      const samples = (isAll && ofAllDispatches.get(agent)) || pulseTimes(records, rows);
      if (isAll) ofAllDispatches.set(agent, samples);
      const [values, errors] = [new Float64Array(samples.rows.length), new Float64Array(samples.rows.length)];
      for (let index = 0; index < values.length; index++) {
        if (samples.places[index] === OUTSIDE) continue;
        const sum = sums.values[samples.rows[index]!]!;
        // The writer cuts the sum to an unsigned integer, and a rounded print may lie on the other side of one.
        const error = isRounded || !Number.isInteger(sum) ? sums.errors[samples.rows[index]!]! : 0;
        const low = Math.trunc(sum - error);
        const high = Math.trunc(sum + error);
        values[index] = sum >= 0 ? (low + high) / 2 : Number.NaN;
        errors[index] = (high - low) / 2;
      }
      yield { subject: `PMC ${sums.counter}`, agent, records, samples, values, errors, isPartial };
    }
  }
}

/** The bytes in flight to each agent. */
export function* copyTracks(records: Table): Iterable<ExpectedTrack> {
  for (const [agent, rows] of rowsByAgent(records, "dst_agent")) {
    const samples = pulseTimes(records, rows);
    const changes = new Float64Array(samples.rows.length);
    for (const row of rows) {
      const bytes = Number(records.cell("bytes", row) ?? 0);
      changes[samples.indexOf(records.cell("start", row)!)]! += bytes;
      changes[samples.indexOf(records.cell("end", row)!) + 1]! -= bytes;
    }
    let inFlight = 0;
    const values = changes.map((change) => {
      inFlight += change;
      return Math.floor(inFlight / KIB);
    });
    yield { subject: "COPY BYTES", agent, records, samples, values };
  }
}

/** The writer's running total drifts even on healthy runs, so only the times of the samples are judged. */
export function* allocationTracks(records: Table): Iterable<ExpectedTrack> {
  const rowsThat = (test: (operation: string) => boolean) =>
    [...Array(records.length).keys()].filter((row) => test(records.cell("name", row) ?? ""));
  const rowsOfAgent = new Map<string, number[]>();
  const agentsOfAddress = new Map<string | undefined, Set<string>>();
  for (const row of rowsThat(isAllocation)) {
    const [agent, address] = [agentName(records, "agent", row), records.cell("address", row)];
    if (agent === undefined) continue;
    if (!rowsOfAgent.has(agent)) rowsOfAgent.set(agent, []);
    rowsOfAgent.get(agent)!.push(row);
    agentsOfAddress.set(address, (agentsOfAddress.get(address) ?? new Set<string>()).add(agent));
  }
  // A free names no agent. Its address does, unless several agents had it in turn.
  for (const row of rowsThat(isFree)) {
    const [agent, other] = agentsOfAddress.get(records.cell("address", row)) ?? [];
    if (agent && !other) rowsOfAgent.get(agent)!.push(row);
  }
  for (const [agent, rows] of rowsOfAgent) {
    const samples = edgeTimes(records, rows, false);
    const values = new Float64Array(samples.rows.length).fill(Number.NaN);
    if (values.length > 0)
      yield { subject: "ALLOCATE BYTES", agent, records, samples, values, isPartial: true };
  }
}

/** Each record sets the samples in its span: an allocation to its size, a free to 0. */
export function* scratchTracks(records: Table): Iterable<ExpectedTrack> {
  for (const [agent, rows] of rowsByAgent(records, "agent")) {
    const samples = edgeTimes(records, [...rows], true);
    const values = new Float64Array(samples.rows.length);
    for (const row of rows) {
      const operation = records.cell("name", row) ?? "";
      if (!isAllocation(operation) && !isFree(operation)) continue;
      const from = samples.indexOf(records.cell("start", row)!);
      const to = samples.indexOf(records.cell("end", row)!) + 1;
      values.fill(isFree(operation) ? 0 : Math.floor(Number(records.cell("bytes", row)) / KIB), from, to);
      samples.rows.fill(row, from, to);
    }
    yield { subject: "SCRATCH MEMORY", agent, records, samples, values };
  }
}
