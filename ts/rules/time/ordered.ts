import { TRACED_DOMAINS } from "../../model/domains/index.js";
import { traitsOf } from "../../model/format.js";
import { subtract } from "../../model/int.js";
import { defineRule } from "../rule.js";
import { OverlapRepair } from "../shared/overlap-repair.js";
import { durationBounds } from "../shared/times.js";

export const ordered = defineRule({
  id: "time/ordered",
  description: "Each record starts after time 0 and ends no earlier than it starts.",
  hint: "The runtime sometimes gives the profiler no time, or a wrong one. Leave such a record out of any sum of durations.",
  undermines: ["durations", "order"],
  needs: [...TRACED_DOMAINS, "counter_collection", "other_record", "slice"],
  check(context) {
    for (const table of context.tables()) {
      const [starts, ends] = [table.column("start"), table.column("end")];
      // A table with a parent has the parent's times.
      if (!starts || !ends || table.parent) continue;
      const hasAllTimes = [starts, ends].every((times) => (times.bounds()?.min ?? 0) > 0);
      if (hasAllTimes && durationBounds(table).min > 0) {
        context.examine(table.length);
        continue;
      }
      const isRepaired = traitsOf(table.file).movesOverlaps && table.domain === "kernel_dispatch";
      const repair = isRepaired ? new OverlapRepair(table) : undefined;
      context.scan(table, (row) => {
        const start = starts.get(row);
        const end = ends.get(row);
        if (start === undefined || end === undefined || (start > 0 && start <= end)) return undefined;
        if (start <= 0) return `it starts at ${start} and ends at ${end}: its time was never taken`;
        const message = `it ends at ${end}, ${subtract(start, end)} ns before it starts at ${start}`;
        if (!repair?.movedBothEdges(row)) return message;
        return {
          message: `${message}; the Perfetto writer's overlap repair moved both its edges`,
          severity: "warning",
        };
      });
    }
  },
});
