import { describeRecord } from "../../model/describe.js";
import { SDK_FORMATS } from "../../model/format.js";
import { subtract } from "../../model/int.js";
import { defineRule } from "../rule.js";
import { CallFinder, LAUNCHED_DOMAINS } from "../shared/calls.js";
import { clockOptions } from "../shared/tolerance.js";

export const afterLaunch = defineRule({
  id: "time/after-launch",
  description: "A kernel, copy or allocation starts no earlier than the call that has its correlation id.",
  hint: "If the GPU's and the CPU's clocks are known to differ, set the option toleranceNs.",
  undermines: ["order"],
  options: clockOptions,
  needs: LAUNCHED_DOMAINS,
  formats: SDK_FORMATS,
  dependsOn: ["cross/same-run"],
  check(context) {
    context.skip("no call that launched a kernel, copy or allocation was traced");
    for (const table of context.tables()) {
      const [ids, starts] = [table.column("correlation_id"), table.column("start")];
      const calls = ids && new CallFinder(context.profile, table, ids);
      if (!starts || !calls?.tables.length) continue;
      for (let row = 0; row < table.length; row++) {
        const call = calls.find(row);
        const [start, launched] = [starts.get(row), call?.table.cell("start", call.row)];
        if (!call || !start || !launched) continue;
        context.examine(1);
        const lead = subtract(launched, start);
        if (lead <= context.options.toleranceNs) continue;
        context.report({
          message: `it starts ${lead} ns before its call, ${describeRecord(call)}`,
          at: [{ table, row }, call],
        });
      }
    }
  },
});
