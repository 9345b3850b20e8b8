import * as z from "zod/mini";
import { distancesFrom } from "../../model/column.js";
import { describeRecord } from "../../model/describe.js";
import type { ColumnName } from "../../model/domains/index.js";
import { DISPATCH_DOMAINS } from "../../model/domains/index.js";
import { idOrder, inFileOrder } from "../../model/id-order.js";
import type { Profile } from "../../model/profile.js";
import { NO_ROW } from "../../model/row-index.js";
import type { Table } from "../../model/table.js";
import { showDuration } from "../../support/wording.js";
import { defineRule, type RuleContext } from "../rule.js";
import { CallFinder, ISSUING_APIS, isIssuingApi } from "../shared/calls.js";
import { numbersIn } from "../shared/columns.js";
import { conflict } from "../shared/conflict.js";
import { agentColumn, type Lanes, lanesOf, sortLanes } from "../shared/lanes.js";
import { dispatchesWith, tablesWith } from "../shared/tables.js";
import { DOUBLING_ERRORS, TIME_ERRORS, timesOf } from "../shared/times.js";
import { tolerance } from "../shared/tolerance.js";

const options = z.strictObject({
  toleranceNs: tolerance(
    250_000,
    "How far time may run backwards, in nanoseconds. Healthy queues have done so by 24 µs, and profilers correct clocks by up to 209 µs.",
  ),
  anyThreadNs: tolerance(
    1e9,
    "The same for records that may be of two threads, as threads that share a stream can overtake each other.",
  ),
});

/** Records that start in the order of an id. */
interface Sequence {
  table: Table;
  lanes: Lanes;
  /** What a lane is, in messages. */
  lane: string;
  /** NaN for a record whose place in the order is not known. */
  idOf(row: number): number;
  /** An order in which to walk the rows that mostly has those of a lane by id. */
  rowAt(position: number): number;
  /** How far a record may start before the one ahead of it, at least and for a given pair. */
  slack: number;
  slackOf?(ahead: number, row: number): number;
}

/** Inside a marker range, work can take the range's id, which is older than that of the work before it. */
function callOrder(table: Table, calls: CallFinder): (row: number) => number {
  const ids = table.column("correlation_id")!;
  const idOf = distancesFrom(ids, 0);
  const hasRanges = !isIssuingApi(table) && calls.tables.some(({ domain }) => domain === "marker_api");
  if (!hasRanges && ids.bounds()!.min > 0) return idOf;
  const isRange = calls.read(({ domain }) => (domain === "marker_api" ? () => 1 : undefined));
  return (row) => (idOf(row) > 0 && !(hasRanges && isRange(calls.numberOf(row))) ? idOf(row) : Number.NaN);
}

function* sequencesOf(
  profile: Profile,
  { toleranceNs, anyThreadNs }: z.infer<typeof options>,
): Iterable<Sequence> {
  const byCall = (table: Table, lane: string, ...names: ColumnName[]): Sequence => {
    const calls = new CallFinder(profile, table, table.column("correlation_id")!);
    const lanes = lanesOf(table, ...names, "thread");
    const sequence = {
      table,
      lanes,
      lane,
      idOf: callOrder(table, calls),
      rowAt: inFileOrder,
      slack: toleranceNs,
    };
    if (table.column("thread")) return sequence;
    if (!calls.tables.some(isIssuingApi)) return { ...sequence, slack: anyThreadNs };
    const callerOf = calls.read((api) => numbersIn(api, "thread"));
    const threadOf = (row: number) => callerOf(calls.numberOf(row));
    return { ...sequence, slackOf: (a, b) => (threadOf(a) === threadOf(b) ? toleranceNs : anyThreadNs) };
  };
  for (const table of dispatchesWith(profile, "queue", "start", "end")) {
    const ids = table.column("dispatch_id");
    if (ids) {
      const lanes = lanesOf(table, agentColumn(table), "queue");
      yield {
        table,
        lanes,
        lane: "queue",
        idOf: distancesFrom(ids, 0),
        rowAt: idOrder(ids).rowAt,
        slack: toleranceNs,
      };
    } else if (table.column("correlation_id"))
      yield byCall(table, "queue", agentColumn(table), "queue", "stream");
  }
  for (const table of tablesWith(profile, "memory_copy", "stream", "correlation_id", "start", "end"))
    yield byCall(table, "stream", "stream", "src_agent_label", "dst_agent_label");
  for (const domain of ISSUING_APIS)
    for (const table of tablesWith(profile, domain, "thread", "correlation_id", "start", "end"))
      yield byCall(table, "thread");
}

/** Holds each record against the last of its lane, which shows most sequences to be sound without a sort. */
function mayStep({ table, lanes: { count, laneOf }, idOf, rowAt, slack }: Sequence): boolean {
  const { start } = timesOf(table);
  const [ids, starts] = [new Float64Array(count).fill(Number.NaN), new Float64Array(count)];
  // Calls are written as they end, so an outer one follows those inside it.
  const mayBeUnsorted = isIssuingApi(table);
  for (let position = 0; position < table.length; position++) {
    const row = rowAt(position);
    const lane = laneOf[row]!;
    const id = idOf(row);
    const time = start(row);
    if (Number.isNaN(id + time)) continue;
    if (id >= ids[lane]! && starts[lane]! - time > slack) return true;
    if (id < ids[lane]! && (!mayBeUnsorted || time - starts[lane]! > slack)) return true;
    starts[lane] = id === ids[lane] ? Math.max(time, starts[lane]!) : time;
    ids[lane] = id;
  }
  return false;
}

function reportSteps(
  context: RuleContext,
  { table, lanes, lane, idOf, rowAt, slack, slackOf }: Sequence,
): void {
  const { start } = timesOf(table);
  const rows = sortLanes(lanes, (row) => idOf(row) || 0, rowAt).filter(
    (row) => !Number.isNaN(idOf(row) + start(row)),
  );
  // Records of one id, such as a graph's kernels, have no order among themselves. A stray one goes to their edge.
  for (let first = 0, next = 1; next <= rows.length; next++) {
    const [a, b] = [rows[first]!, rows[next]];
    if (b !== undefined && idOf(a) === idOf(b) && lanes.laneOf[a] === lanes.laneOf[b]) continue;
    if (next - first > 1) rows.subarray(first, next).sort((x, y) => start(x) - start(y));
    first = next;
  }
  const neighbour = (position: number, offset: number) =>
    lanes.laneOf[rows[position + offset] ?? NO_ROW] === lanes.laneOf[rows[position]!]
      ? rows[position + offset]
      : undefined;
  const isOrdered = (a: number | undefined, b: number | undefined) =>
    a === undefined ||
    b === undefined ||
    idOf(a) === idOf(b) ||
    start(a) - start(b) <= (slackOf?.(a, b) ?? slack);
  for (let position = 1; position < rows.length; position++) {
    const [ahead, row] = [neighbour(position, -1), rows[position]!];
    if (isOrdered(ahead, row)) continue;
    const [earlier, later] = [
      { table, row: ahead! },
      { table, row },
    ];
    const step = showDuration(start(ahead!) - start(row));
    // One record is out of place if the order holds without it.
    const isEarly = isOrdered(ahead, neighbour(position, 1));
    const isLate = isOrdered(neighbour(position, -2), row);
    if (isLate && !(isEarly && neighbour(position, -2) === undefined)) {
      const message = `it starts ${step} after ${describeRecord(later)}, which follows it on its ${lane}`;
      context.report(conflict(message, earlier, later));
      continue;
    }
    const message = `it starts ${step} before ${describeRecord(earlier)}, which is ahead of it on its ${lane}`;
    if (isEarly) context.report(conflict(message, later, earlier));
    else
      context.report({
        ...conflict(`${message}: the clock steps back here`, later, earlier),
        undermines: ["order"],
      });
  }
}

export const inSequence = defineRule({
  id: "time/in-sequence",
  description:
    "The kernels of a queue, the copies of a stream and the calls of a thread start in the order of their ids.",
  severity: "warning",
  hint: "A clock stepped, or a record has another's time. Do not measure intervals across this place.",
  undermines: ["durations", "order"],
  options,
  needs: [...DISPATCH_DOMAINS, "memory_copy", ...ISSUING_APIS],
  yieldsTo: [
    ...TIME_ERRORS,
    ...DOUBLING_ERRORS,
    "time/calls-nest",
    "corr/ancestor",
    "kernel/ids",
    "legacy/host-times",
    "time/within-run",
  ],
  check(context) {
    for (const sequence of sequencesOf(context.profile, context.options)) {
      context.examine(sequence.table.length);
      if (mayStep(sequence)) reportSteps(context, sequence);
    }
  },
});
