import * as z from "zod/mini";
import { LEGACY_FORMATS } from "../../model/format.js";
import { subtract } from "../../model/int.js";
import { showDuration } from "../../support/wording.js";
import { defineRule } from "../rule.js";
import { hasBorrowedTimes } from "../shared/borrowed-times.js";
import { tablesWith } from "../shared/tables.js";
import { tolerance } from "../shared/tolerance.js";

export const durationFits = defineRule({
  id: "legacy/duration-fits",
  description:
    "A kernel of rocprof v1 does not take far longer than from its `DispatchNs` to its `CompleteNs`.",
  hint: "With several pmc lines, v1 can take BeginNs from another pass than EndNs. Time the kernels in a run without counters.",
  undermines: ["durations"],
  options: z.strictObject({
    factor: tolerance(
      10,
      "How many times as long it may take. Times that are copied from another pass differ, by up to 7 times for a single call.",
    ),
    toleranceNs: tolerance(
      1e6,
      "An excess up to this many nanoseconds is left to legacy/host-times, as two clocks may differ.",
    ),
  }),
  needs: ["kernel_dispatch"],
  formats: LEGACY_FORMATS,
  yieldsTo: ["time/ordered", "legacy/duration"],
  check(context) {
    const { profile, options } = context;
    for (const table of tablesWith(
      profile,
      "kernel_dispatch",
      "dispatch_time",
      "complete_time",
      "start",
      "end",
    )) {
      // rocprofv2's imitation of v1 writes 0 for both.
      if (!table.column("complete_time")!.bounds()?.max) continue;
      const severity = hasBorrowedTimes(table, profile) ? "warning" : "error";
      if (!profile.sourceOf(table).table("counter_collection"))
        context.hint("The GPU gave a wrong start or end. Leave this record out of any sum of durations.");
      context.scan(table, (row) => {
        const [dispatched, completed] = [table.cell("dispatch_time", row), table.cell("complete_time", row)];
        const [start, end] = [table.cell("start", row), table.cell("end", row)];
        if (!dispatched || !completed || !start || !end || completed < dispatched) return undefined;
        const [duration, seen] = [Number(subtract(end, start)), Number(subtract(completed, dispatched))];
        if (duration <= seen * options.factor || duration - seen <= options.toleranceNs) return undefined;
        const message = `it takes ${showDuration(duration)}, but was seen complete ${showDuration(seen)} after its dispatch`;
        return { message, severity };
      });
    }
  },
});
