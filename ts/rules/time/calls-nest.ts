import * as z from "zod/mini";
import { describeRecord } from "../../model/describe.js";
import { API_DOMAINS } from "../../model/domains/index.js";
import { traitsOf } from "../../model/format.js";
import { inFileOrder } from "../../model/id-order.js";
import type { Table } from "../../model/table.js";
import { showDuration } from "../../support/wording.js";
import { defineRule } from "../rule.js";
import { conflict } from "../shared/conflict.js";
import { type Lanes, lanesOf, sortLanes } from "../shared/lanes.js";
import { tablesWith } from "../shared/tables.js";
import { TIME_ERRORS, timesOf } from "../shared/times.js";
import { tolerance } from "../shared/tolerance.js";

/** Ranges are no calls: those that are started and stopped may cross. */
const CALL_DOMAINS = API_DOMAINS.filter((domain) => domain !== "marker_api");

type Pair = [earlier: number, later: number];

/** A walk through the rows in which each call is entered at `from` and left at `to`. */
interface Walk {
  rowAt(position: number): number;
  from(row: number): number;
  to(row: number): number;
}

/** The pairs of rows that cross, or undefined if the walk does not enter the calls of a thread in order. */
function crossingsOn({ count, laneOf }: Lanes, { rowAt, from, to }: Walk, slack: number): Pair[] | undefined {
  const entered = new Float64Array(count).fill(Number.NEGATIVE_INFINITY);
  const stacks = Array.from({ length: count }, () => ({
    rows: [] as number[],
    exits: [] as number[],
    depth: 0,
  }));
  const pairs: Pair[] = [];
  for (let position = 0; position < laneOf.length; position++) {
    const row = rowAt(position);
    const lane = laneOf[row]!;
    const entry = from(row);
    const exit = to(row);
    if (entry < entered[lane]!) return undefined;
    if (!(entry <= exit)) continue;
    entered[lane] = entry;
    const stack = stacks[lane]!;
    const { rows, exits } = stack;
    let { depth } = stack;
    for (; depth > 0 && exits[depth - 1]! < exit; depth--) {
      const outerExit = exits[depth - 1]!;
      if (outerExit - entry > slack && exit - outerExit > slack && entry - from(rows[depth - 1]!) > slack)
        pairs.push([rows[depth - 1]!, row]);
    }
    rows[depth] = row;
    exits[depth] = exit;
    stack.depth = depth + 1;
  }
  return pairs;
}

/** Profilers write a thread's calls as they end, and converters as they start. Only any other order is sorted. */
function crossingsOf(table: Table, slack: number): Pair[] {
  const lanes = lanesOf(table, "thread");
  const { start, end } = timesOf(table);
  const last = table.length - 1;
  const backwards: Walk = { rowAt: (at) => last - at, from: (row) => -end(row), to: (row) => -start(row) };
  const found =
    crossingsOn(lanes, backwards, slack)
      ?.map(([later, earlier]): Pair => [earlier, later])
      .reverse() ?? crossingsOn(lanes, { rowAt: inFileOrder, from: start, to: end }, slack);
  if (found) return found;
  const rows = sortLanes(lanes, (row) => start(row) || 0);
  return crossingsOn(lanes, { rowAt: (at) => rows[at]!, from: start, to: end }, slack)!;
}

export const callsNest = defineRule({
  id: "time/calls-nest",
  description:
    "Two calls of a thread follow each other, or one lies inside the other. Where times are converted, a crossing is a warning.",
  hint: "A thread returns from the inner call first, so a time or a thread id of these two is wrong.",
  undermines: ["durations", "order"],
  options: z.strictObject({
    roundingNs: tolerance(
      1000,
      "How far calls may cross in formats other than rocprofiler-sdk's, some of which round to microseconds.",
    ),
  }),
  needs: CALL_DOMAINS,
  yieldsTo: [...TIME_ERRORS, "structure/process-thread"],
  check(context) {
    for (const domain of CALL_DOMAINS) {
      for (const table of tablesWith(context.profile, domain, "thread", "start", "end")) {
        const isExact = traitsOf(table.file).conventions === "sdk";
        const { start, end } = timesOf(table);
        context.examine(table.length);
        for (const [row, later] of crossingsOf(table, isExact ? 0 : context.options.roundingNs)) {
          const other = { table, row: later };
          const message = `it ends ${showDuration(end(row) - start(later))} into ${describeRecord(other)}, which began inside it on the same thread`;
          context.report({
            ...conflict(message, { table, row }, other),
            severity: isExact ? "error" : "warning",
          });
        }
      }
    }
  },
});
