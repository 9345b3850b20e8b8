import { SAMPLE_DOMAINS } from "../../model/domains/sampling.js";
import { add, type Int } from "../../model/int.js";
import { indexOf, NO_ROW } from "../../model/row-index.js";
import type { Table } from "../../model/table.js";
import { defineRule } from "../rule.js";
import { areOfCounters, whyPaused } from "../shared/partial-trace.js";

/** Neither the edge of a collection period nor the exit explains a hole of one id, or a kernel of a traced launch. */
function lossTest(samples: Table, kernels: Table): (row: number) => boolean {
  let ids: Set<Int> | undefined;
  const [calls, launches] = [samples.column("correlation_id"), kernels.column("correlation_id")];
  return (row) => {
    ids ??= kernels.column("dispatch_id")!.distinct();
    const id = samples.cell("dispatch_id", row)!;
    if (ids.has(add(id, -1)) && ids.has(add(id, 1))) return true;
    return Boolean(calls && launches && indexOf(launches).first([calls], row) !== NO_ROW);
  };
}

export const dispatchResolves = defineRule({
  id: "pcs/dispatch-resolves",
  description:
    "With a kernel trace, a PC sample's dispatch id is 0 or that of a kernel record. Where the kernel may have run outside the trace, this is a warning.",
  hint: "A kernel that was still running at exit, or at the edge of a collection period, has samples but no record.",
  undermines: [],
  needs: SAMPLE_DOMAINS,
  dependsOn: ["cross/same-run"],
  check(context) {
    context.skip("the run has PC samples, but no kernel trace");
    for (const table of context.tables()) {
      const kernels = context.profile.companion(table, "kernel_dispatch");
      const [ids, kernelIds] = [table.column("dispatch_id"), kernels?.column("dispatch_id")];
      if (!ids || !kernelIds || !kernels?.complete) continue;
      const [index, probe] = [indexOf(kernelIds), [ids]];
      const isPartial = whyPaused(kernels, context.profile) || areOfCounters(kernels, context.profile);
      const isLost = lossTest(table, kernels);
      context.scan(table, (row) => {
        if (!ids.get(row) || index.first(probe, row) !== NO_ROW) return undefined;
        const message = "no kernel record has the sample's dispatch id";
        return isPartial ? undefined : { message, severity: isLost(row) ? "error" : "warning" };
      });
    }
  },
});
