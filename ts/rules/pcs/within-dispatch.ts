import * as z from "zod/mini";
import { distancesFrom } from "../../model/column.js";
import { SAMPLE_DOMAINS } from "../../model/domains/sampling.js";
import { indexOf, NO_ROW } from "../../model/row-index.js";
import { showDuration } from "../../support/wording.js";
import { defineRule } from "../rule.js";
import { conflict } from "../shared/conflict.js";
import { tablesWith } from "../shared/tables.js";
import { TIME_ERRORS, timesOf } from "../shared/times.js";
import { tolerance } from "../shared/tolerance.js";

export const withinDispatch = defineRule({
  id: "pcs/within-dispatch",
  description: "A PC sample was taken while its dispatch ran.",
  severity: "warning",
  hint: "The samples and the kernel trace may be of two executions, whose dispatch ids mean different things.",
  undermines: ["order"],
  options: z.strictObject({
    toleranceNs: tolerance(
      1e6,
      "How far outside a sample may lie, in nanoseconds. The profiler moves a kernel's times to fit the CPU's clock, and not a sample's.",
    ),
  }),
  needs: SAMPLE_DOMAINS,
  yieldsTo: [...TIME_ERRORS, "time/within-run", "time/in-sequence"],
  check(context) {
    const { profile } = context;
    context.skip("no PC sample has a kernel record");
    for (const table of SAMPLE_DOMAINS.flatMap((domain) =>
      tablesWith(profile, domain, "dispatch_id", "timestamp"),
    )) {
      const kernels = profile.companion(table, "kernel_dispatch");
      const kernelIds = kernels?.column("dispatch_id");
      if (!kernels || !kernelIds) continue;
      const { origin, start, end } = timesOf(kernels);
      const timeOf = distancesFrom(table.column("timestamp")!, origin);
      const [index, probe] = [indexOf(kernelIds), [table.column("dispatch_id")!]];
      const distance = (time: number, kernel: number) => Math.max(start(kernel) - time, time - end(kernel));
      for (let row = 0; row < table.length; row++) {
        let kernel = index.first(probe, row);
        if (kernel === NO_ROW) continue;
        context.examine(1);
        const time = timeOf(row);
        if (!(distance(time, kernel) > context.options.toleranceNs)) continue;
        // A replayed kernel has a record for each pass.
        for (let pass = index.next(kernel); pass !== NO_ROW; pass = index.next(pass))
          if (distance(time, pass) < distance(time, kernel)) kernel = pass;
        if (distance(time, kernel) <= context.options.toleranceNs) continue;
        const side = time < start(kernel) ? "before its dispatch started" : "after its dispatch ended";
        const message = `the sample was taken ${showDuration(distance(time, kernel))} ${side}`;
        context.report(conflict(message, { table, row }, { table: kernels, row: kernel }));
      }
    }
  },
});
