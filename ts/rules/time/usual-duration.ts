import * as z from "zod/mini";
import { DISPATCH_DOMAINS } from "../../model/domains/index.js";
import type { Table } from "../../model/table.js";
import { showDuration } from "../../support/wording.js";
import { defineRule, type RuleContext } from "../rule.js";
import { lanesOf } from "../shared/lanes.js";
import { dispatchesWith, tablesWith } from "../shared/tables.js";
import { durationBounds, TIME_ERRORS, timesOf } from "../shared/times.js";
import { tolerance } from "../shared/tolerance.js";

/** These run until another GPU or the host is ready, however long that is. */
const WAITS_FOR_OTHERS = /[nr]ccl|msccl|shmem|all_?(reduce|gather|_?to_?all)|cross_device|barrier|wait/i;

const options = z.strictObject({
  longNs: tolerance(
    10e9,
    "Any kernel or copy may take this many nanoseconds, as the first to touch managed memory waits seconds for its pages.",
  ),
  factor: tolerance(
    1000,
    "A longer one may take this many times as long as the others. Repeats differ by up to 7 times, and arguments by more.",
  ),
});

function checkTable(context: RuleContext<z.infer<typeof options>>, table: Table): void {
  const { longNs, factor } = context.options;
  const { start, end } = timesOf(table);
  const long: number[] = [];
  for (let row = 0; row < table.length; row++) if (end(row) - start(row) > longNs) long.push(row);
  const { count: lanes, laneOf } = lanesOf(table, "name", "grid_size", "bytes");
  const [shortOnes, longOnes] = [new Uint32Array(lanes), new Uint32Array(lanes)];
  const usual = new Float64Array(lanes);
  for (const row of long) longOnes[laneOf[row]!]!++;
  for (let row = 0; row < table.length; row++) {
    const [lane, duration] = [laneOf[row]!, end(row) - start(row)];
    if (!(duration <= longNs)) continue;
    shortOnes[lane]!++;
    usual[lane] = Math.max(usual[lane]!, duration);
  }
  for (const row of long) {
    const [lane, duration] = [laneOf[row]!, end(row) - start(row)];
    // One short launch may be a warm-up with less to do.
    if (shortOnes[lane]! <= longOnes[lane]! || duration <= factor * usual[lane]!) continue;
    if (WAITS_FOR_OTHERS.test(table.cell("name", row) ?? "")) continue;
    context.report({
      message: `it takes ${showDuration(duration)}, and ${shortOnes[lane]} others like it at most ${showDuration(usual[lane]!)}`,
      at: { table, row },
    });
  }
}

export const usualDuration = defineRule({
  id: "time/usual-duration",
  description: "No long kernel or copy takes far longer than most of the same name and size.",
  severity: "warning",
  hint: "Unless it really had so much more to do, its start or end is wrong. Leave it out of sums and means.",
  undermines: ["durations"],
  options,
  needs: [...DISPATCH_DOMAINS, "memory_copy"],
  yieldsTo: [
    ...TIME_ERRORS,
    "legacy/host-times",
    "time/within-run",
    "time/in-sequence",
    "time/before-wait",
    "kernel/overlap",
  ],
  check(context) {
    const { profile } = context;
    for (const table of [
      ...dispatchesWith(profile, "name", "start", "end"),
      ...tablesWith(profile, "memory_copy", "name", "start", "end"),
    ]) {
      context.examine(table.length);
      if (durationBounds(table).max > context.options.longNs) checkTable(context, table);
    }
  },
});
