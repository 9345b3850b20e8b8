import { TRACED_DOMAINS } from "../../model/domains/index.js";
import { FORMATS_WITH_DEFINITIONS } from "../../model/format.js";
import { add, subtract } from "../../model/int.js";
import { defineRule } from "../rule.js";
import { clockOptions } from "../shared/tolerance.js";

export const withinProcess = defineRule({
  id: "time/within-process",
  description:
    "No record starts before the process's `init_time`. One that ends after its `fini_time` is a warning.",
  hint: "If the GPU's and the CPU's clocks are known to differ, set the option toleranceNs.",
  undermines: ["durations", "order"],
  options: clockOptions,
  needs: [...TRACED_DOMAINS, "counter_collection", "other_record"],
  formats: FORMATS_WITH_DEFINITIONS,
  check(context) {
    const { toleranceNs } = context.options;
    for (const table of context.tables()) {
      const process = context.profile.sourceOf(table).table("process");
      const [init, fini] = [process?.cell("init_time", 0), process?.cell("fini_time", 0)];
      const [starts, ends] = [table.column("start"), table.column("end")];
      if (!init || !fini || !starts || !ends) continue;
      const [earliest, latest] = [subtract(init, toleranceNs), add(fini, toleranceNs)];
      if (starts.bounds()!.min >= earliest && ends.bounds()!.max <= latest) {
        context.examine(table.length);
        continue;
      }
      context.scan(table, (row) => {
        const [start, end] = [starts.get(row), ends.get(row)];
        // A time of 0 is time/ordered's to report.
        if (!start || !end) return undefined;
        if (start < earliest)
          return `it starts ${subtract(init, start)} ns before the process's init_time, ${init}`;
        if (end <= latest) return undefined;
        const message = `it ends ${subtract(end, fini)} ns after the process's fini_time, ${fini}, when main returned`;
        return { message, severity: "warning" };
      });
    }
  },
});
