import * as z from "zod/mini";
import { DISPATCH_DOMAINS } from "../../model/domains/index.js";
import { traitsOf } from "../../model/format.js";
import { defineRule } from "../rule.js";
import { OverlapRepair } from "../shared/overlap-repair.js";
import { dispatchesWith, tablesWith } from "../shared/tables.js";
import { durationBounds, TIME_ERRORS, timesOf } from "../shared/times.js";
import { tolerance } from "../shared/tolerance.js";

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
  yieldsTo: TIME_ERRORS,
  check(context) {
    const { profile, options } = context;
    for (const table of [
      ...dispatchesWith(profile, "start", "end"),
      ...tablesWith(profile, "memory_copy", "start", "end"),
    ]) {
      const { start, end } = timesOf(table);
      // Such a file cuts a short kernel's duration to 0.
      if ((traitsOf(table.file).timeResolution ?? 1) > 1) {
        context.skip("its times are rounded");
        continue;
      }
      if (durationBounds(table).min >= options.minNs) {
        context.examine(table.length);
        continue;
      }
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
