import { SAMPLE_DOMAINS } from "../../model/domains/sampling.js";
import { indexOf, NO_ROW } from "../../model/row-index.js";
import { defineRule } from "../rule.js";

export const dispatchResolves = defineRule({
  id: "pcs/dispatch-resolves",
  description: "With a kernel trace, a PC sample's dispatch id is 0 or that of a kernel record.",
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
      context.scan(table, (row) =>
        ids.get(row) && index.first(probe, row) === NO_ROW
          ? "no kernel record has the sample's dispatch id"
          : undefined,
      );
    }
  },
});
