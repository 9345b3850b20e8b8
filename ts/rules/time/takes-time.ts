import * as z from "zod/mini";
import { traitsOf } from "../../model/format.js";
import type { Table } from "../../model/table.js";
import { defineRule } from "../rule.js";
import { OverlapRepair } from "../shared/overlap-repair.js";
import { DISPATCH_DOMAINS, dispatchesWith, tablesWith } from "../shared/tables.js";
import { TIME_ERRORS, timesOf } from "../shared/times.js";
import { tolerance } from "../shared/tolerance.js";

/** Older Chrome traces have whole microseconds only, and a short kernel's duration is cut to 0. */
function isRounded(table: Table): boolean {
  if (traitsOf(table.file).conventions === "sdk") return false;
  const { start, end } = timesOf(table);
  let hasDuration = false;
  for (let row = 0; row < table.length; row++) {
    if (start(row) % 1000 || end(row) % 1000) return false;
    hasDuration ||= end(row) > start(row);
  }
  return hasDuration;
}

export const takesTime = defineRule({
  id: "time/takes-time",
  description: "A kernel or copy takes time.",
  severity: "warning",
  hint: "The GPU gave no time for it, or the same one twice. Means and minimums are too low with such a record.",
  undermines: ["durations"],
  options: z.strictObject({
    minNs: tolerance(
      10,
      "The shortest duration, in nanoseconds: one tick of a GPU's clock. Real kernels take 500 or more.",
    ),
  }),
  needs: [...DISPATCH_DOMAINS, "memory_copy"],
  dependsOn: TIME_ERRORS,
  check(context) {
    const { profile, options } = context;
    for (const table of [
      ...dispatchesWith(profile, "start", "end"),
      ...tablesWith(profile, "memory_copy", "start", "end"),
    ]) {
      const { start, end } = timesOf(table);
      if (isRounded(table)) continue;
      const isRepaired = traitsOf(table.file).movesOverlaps && table.domain === "kernel_dispatch";
      const repair = isRepaired ? new OverlapRepair(table) : undefined;
      context.scan(table, (row) => {
        const duration = end(row) - start(row);
        if (!(duration >= 0 && duration < options.minNs) || repair?.movedBothEdges(row)) return undefined;
        return duration === 0 ? "it ends when it starts" : `it takes only ${duration} ns`;
      });
    }
  },
});
