import * as z from "zod/mini";
import { describeRecord } from "../../model/describe.js";
import { traitsOf } from "../../model/format.js";
import { defineRule } from "../rule.js";
import { CallFinder, LAUNCHED_DOMAINS } from "../shared/calls.js";
import { conflict } from "../shared/conflict.js";
import { timesOf } from "../shared/times.js";
import { clockOptions, tolerance } from "../shared/tolerance.js";

export const afterLaunch = defineRule({
  id: "time/after-launch",
  description:
    "A kernel, copy or allocation starts no earlier than the call that has its correlation id. Where times are converted, that is a warning.",
  hint: "If the GPU's and the CPU's clocks are known to differ, set the option toleranceNs.",
  undermines: ["order"],
  options: z.strictObject({
    ...clockOptions.shape,
    driftNs: tolerance(
      250_000,
      "The same in formats other than rocprofiler-sdk's, which do not fit GPU times to the CPU's. Clocks have differed by 209 µs.",
    ),
  }),
  needs: LAUNCHED_DOMAINS,
  dependsOn: ["cross/same-run"],
  check(context) {
    context.skip("no call that launched a kernel, copy or allocation was traced");
    for (const table of context.tables()) {
      const { toleranceNs, driftNs } = context.options;
      const isSdk = traitsOf(table.file).conventions === "sdk";
      const ids = table.column("correlation_id");
      const calls = ids && new CallFinder(context.profile, table, ids);
      if (!calls?.tables.length) continue;
      const { origin, start } = timesOf(table);
      // Other tools' ids hold only within one file.
      const launched = calls.read((issuer) =>
        isSdk || issuer.file === table.file ? timesOf(issuer, origin).start : undefined,
      );
      const slack = isSdk ? toleranceNs : Math.max(toleranceNs, driftNs);
      let examined = 0;
      for (let row = 0; row < table.length; row++) {
        const lead = launched(calls.numberOf(row)) - start(row);
        if (!Number.isNaN(lead)) examined++;
        if (!(lead > slack)) continue;
        const call = calls.find(row)!;
        const message = `it starts ${lead} ns before its call, ${describeRecord(call)}`;
        context.report({ ...conflict(message, { table, row }, call), severity: isSdk ? "error" : "warning" });
      }
      context.examine(examined);
    }
  },
});
