import { LEGACY_FORMATS } from "../../model/format.js";
import { subtract } from "../../model/int.js";
import { defineRule } from "../rule.js";
import { clockOptions } from "../shared/tolerance.js";

export const hostTimes = defineRule({
  id: "legacy/host-times",
  description: "A kernel of rocprof v1 runs between its `DispatchNs` and its `CompleteNs`.",
  severity: "warning",
  hint: "rocprofiler-compute (Omniperf) replaces start and end with those of another pass. Durations are still sound then.",
  undermines: ["durations", "order"],
  options: clockOptions,
  needs: ["kernel_dispatch"],
  formats: LEGACY_FORMATS,
  check(context) {
    const { toleranceNs } = context.options;
    for (const table of context.tables()) {
      const [dispatched, completed] = [table.column("dispatch_time"), table.column("complete_time")];
      const [starts, ends] = [table.column("start"), table.column("end")];
      // rocprofv2's imitation of v1 writes 0 for both.
      if (!dispatched?.bounds()?.max && !completed?.bounds()?.max) continue;
      context.scan(table, (row) => {
        const [submitted, start] = [dispatched?.get(row), starts?.get(row)];
        const lead = submitted && start ? subtract(submitted, start) : 0;
        if (lead > toleranceNs) return `it starts ${lead} ns before it was dispatched`;
        const [end, seen] = [ends?.get(row), completed?.get(row)];
        const lag = end && seen ? subtract(end, seen) : 0;
        return lag > toleranceNs ? `it ends ${lag} ns after it was seen complete` : undefined;
      });
    }
  },
});
