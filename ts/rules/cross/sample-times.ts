import { add, compareInts, type Int, subtract, toInt } from "../../model/int.js";
import type { Table } from "../../model/table.js";
import { bisect } from "../../support/bisect.js";

/** Where in its record a sample lies. */
export const OUTSIDE = 0;
const AT_START = 1;
const IN_MIDDLE = 2;

const SHOULDER_NS = 1000;
const MARGIN_NS = 5000;

/** Above 2^52 a midpoint that was worked out in a double is off by up to this much. */
const MIDPOINT_SHIFTS = [1, -1, 2, -2, 3, -3, 4, -4];

/** The times at which the Perfetto writer samples a track, in order, each with the record that gives it. */
export class SampleTimes {
  readonly times: Int[];
  readonly rows: Uint32Array;
  readonly places: Uint8Array;
  private next = 0;

  /** Of two samples at one time, the writer keeps the first. */
  constructor(times: readonly Int[], rows: readonly number[], places: readonly number[] = []) {
    const order = times.map((_, index) => index).sort((a, b) => compareInts(times[a]!, times[b]!));
    const kept = order.filter((index, at) => at === 0 || times[index] !== times[order[at - 1]!]);
    this.times = kept.map((index) => times[index]!);
    this.rows = new Uint32Array(kept.map((index) => rows[index]!));
    this.places = new Uint8Array(kept.map((index) => places[index] ?? OUTSIDE));
  }

  /** The sample at this time, or -1. Quickest when asked in order. */
  indexOf(time: Int): number {
    const { times } = this;
    const index = times[this.next] === time ? this.next : this.firstFrom(time);
    this.next = index + 1;
    return times[index] === time ? index : -1;
  }

  /** As `indexOf`, for a time that the writer may have rounded. */
  indexNear(time: Int): number {
    const exact = this.indexOf(time);
    if (exact >= 0 || time < 2 ** 52) return exact;
    const near = MIDPOINT_SHIFTS.map((shift) => this.indexOf(add(time, shift)));
    return near.find((index) => this.places[index] === IN_MIDDLE) ?? -1;
  }

  private firstFrom(time: Int): number {
    return bisect(0, this.times.length, (index) => this.times[index]! < time);
  }
}

function margins(records: Table): Int[] {
  return [
    subtract(records.column("start")!.bounds()!.min, MARGIN_NS),
    add(records.column("end")!.bounds()!.max, MARGIN_NS),
  ];
}

/** Samples at the start and middle of each record, and outside it: just before, at its end and just after. */
export function pulseTimes(records: Table, rows: Iterable<number>): SampleTimes {
  const [starts, ends] = [records.column("start")!, records.column("end")!];
  const times: Int[] = [];
  const owners: number[] = [];
  const places: number[] = [];
  for (const row of rows) {
    const start = starts.get(row)!;
    const end = ends.get(row)!;
    const rounded = Math.trunc(Number(start) + 0.5 * Number(subtract(end, start)));
    const middle = Number.isSafeInteger(rounded) ? rounded : toInt(BigInt(rounded));
    times.push(subtract(start, SHOULDER_NS), start, middle, end, add(end, SHOULDER_NS));
    owners.push(row, row, row, row, row);
    places.push(OUTSIDE, AT_START, IN_MIDDLE, OUTSIDE, OUTSIDE);
  }
  times.push(...margins(records));
  owners.push(owners[0]!, owners[0]!);
  return new SampleTimes(times, owners, places);
}

/** Samples at both ends of each record. */
export function edgeTimes(records: Table, rows: readonly number[], hasMargins: boolean): SampleTimes {
  const edges = rows
    .flatMap((row) => (["start", "end"] as const).map((edge) => ({ row, time: records.cell(edge, row)! })))
    .filter(({ time }) => hasMargins || time);
  if (hasMargins) edges.push(...margins(records).map((time) => ({ row: rows[0]!, time })));
  return new SampleTimes(
    edges.map(({ time }) => time),
    edges.map(({ row }) => row),
  );
}
