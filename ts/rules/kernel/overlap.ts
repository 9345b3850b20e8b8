import * as z from "zod/mini";
import { describeRecord } from "../../model/describe.js";
import { DISPATCH_DOMAINS } from "../../model/domains/index.js";
import type { Table } from "../../model/table.js";
import { count, percent, showDuration } from "../../support/wording.js";
import { defineRule, type RuleContext, type Violation } from "../rule.js";
import { numbersIn } from "../shared/columns.js";
import { conflict } from "../shared/conflict.js";
import { queueOrder } from "../shared/queues.js";
import { dispatchesWith } from "../shared/tables.js";
import { DOUBLING_ERRORS, TIME_ERRORS, timesOf } from "../shared/times.js";
import { tolerance, toleratedShare } from "../shared/tolerance.js";

const options = z.strictObject({
  toleranceNs: tolerance(
    100_000,
    "How long one overlap may be, in nanoseconds. Firmware timestamps overlap by up to 0.6 µs on Instinct GPUs and 24 µs on Radeon.",
  ),
  share: toleratedShare(
    0.01,
    "The share of all kernel time that shorter overlaps may add up to. Repeats of a run differ by as much.",
  ),
});

/** A kernel that is still running when `row` starts, and by how much. It outlasts `covered` later kernels. */
interface Overlap {
  ahead: number;
  row: number;
  length: number;
  covered: number;
  /** The time that a sum of durations counts twice. */
  doubled: number;
}

/** Returns the sum of the kernels' durations. */
function forEachOverlap(table: Table, visit: (overlap: Overlap) => void): number {
  const { rows, queueOf } = queueOrder(table);
  const { start, end } = timesOf(table);
  let [total, ahead, busyUntil] = [0, 0, Number.NaN];
  const idOf = numbersIn(table, "dispatch_id");
  const isSameDispatch = (a: number, b: number) => idOf !== undefined && idOf(a) === idOf(b);
  let open: Overlap | undefined;
  for (let position = 0; position < rows.length; position++) {
    const row = rows[position]!;
    const from = start(row);
    const to = end(row);
    if (!(from <= to)) continue;
    // A counter file that was sorted by counter has a record of each dispatch for each counter.
    if (from < busyUntil && table.domain === "counter_collection" && isSameDispatch(row, rows[position - 1]!))
      continue;
    total += to - from;
    if (queueOf[row] !== queueOf[ahead]) busyUntil = Number.NaN;
    if (from < busyUntil) {
      open ??= { ahead, row, length: busyUntil - from, covered: 0, doubled: 0 };
      open.doubled += Math.min(to, busyUntil) - from;
      if (to <= busyUntil) {
        open.covered++;
        continue;
      }
    }
    if (open) visit(open);
    open = undefined;
    ahead = row;
    busyUntil = to;
  }
  if (open) visit(open);
  return total;
}

function violationOf(table: Table, { ahead, row, length, covered }: Overlap): Violation {
  const first = { table, row: ahead };
  const second = { table, row };
  const startsEarly = (by: string) =>
    conflict(`it starts ${by} before the end of ${describeRecord(first)}, on the same queue`, second, first);
  const formerly = startsEarly(`${length} ns`);
  if (covered === 0) return { ...startsEarly(showDuration(length)), formerly };
  const message = `it outlasts ${count(covered, "later kernel")} of its queue, from ${describeRecord(second)}`;
  return { ...conflict(message, first, second), formerly };
}

function checkTable(context: RuleContext<z.infer<typeof options>>, table: Table): void {
  const { toleranceNs, share } = context.options;
  let [byLong, byShort] = [0, 0];
  const total = forEachOverlap(table, (found) => {
    if (found.length > toleranceNs) {
      byLong += found.doubled;
      context.report(violationOf(table, found));
    } else byShort += found.doubled;
  });
  context.examine(table.length);
  if (byLong + byShort > 0)
    context.summarize(`${percent((byLong + byShort) / total)} of the kernels' time is counted twice`);
  if (byShort <= share * total) return;
  forEachOverlap(table, (found) => {
    if (found.length <= toleranceNs) context.report(violationOf(table, found));
  });
}

export const overlap = defineRule({
  id: "kernel/overlap",
  description: "The kernels of a queue do not overlap by enough to move a sum of their durations.",
  severity: "warning",
  hint: "A wrong timestamp does this, and so do launches without a barrier. The sum of the durations overstates the busy time.",
  undermines: ["durations"],
  options,
  needs: DISPATCH_DOMAINS,
  yieldsTo: [
    ...TIME_ERRORS,
    ...DOUBLING_ERRORS,
    "kernel/queue-agent",
    "legacy/host-times",
    "time/within-run",
    "time/in-sequence",
    "time/before-wait",
  ],
  check(context) {
    for (const table of dispatchesWith(context.profile, "queue", "start", "end")) checkTable(context, table);
  },
});
