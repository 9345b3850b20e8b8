import { LEGACY_FORMATS } from "../../model/format.js";
import { subtract } from "../../model/int.js";
import { defineRule } from "../rule.js";
import { hasBorrowedTimes } from "../shared/borrowed-times.js";
import { clockOptions } from "../shared/tolerance.js";

export const hostTimes = defineRule({
  id: "legacy/host-times",
  description: "A kernel of rocprof v1 runs between its `DispatchNs` and its `CompleteNs`.",
  severity: "warning",
  hint: "One of the kernel's times is of another pass, or the GPU's clock is off the CPU's. Leave it out of any sum of durations.",
  undermines: ["durations", "order"],
  options: clockOptions,
  needs: ["kernel_dispatch"],
  formats: LEGACY_FORMATS,
  yieldsTo: ["time/ordered", "legacy/duration-fits"],
  check(context) {
    const { toleranceNs } = context.options;
    for (const table of context.tables()) {
      const [dispatched, completed] = [table.column("dispatch_time"), table.column("complete_time")];
      const [starts, ends] = [table.column("start"), table.column("end")];
      // rocprofv2's imitation of v1 writes 0 for both.
      if (!dispatched?.bounds()?.max && !completed?.bounds()?.max) continue;
      if (hasBorrowedTimes(table, context.profile)) {
        context.skip("all starts and ends are those of another pass, as rocprofiler-compute writes them");
        continue;
      }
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
