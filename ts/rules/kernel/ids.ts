import { SDK_FORMATS } from "../../model/format.js";
import { defineRule } from "../rule.js";
import { requirePositive } from "../shared/columns.js";

export const ids = defineRule({
  id: "kernel/ids",
  description: "Queue, kernel and dispatch ids are above 0.",
  hint: "The profiler counts these from 1, so a 0 means that it never filled the record in.",
  undermines: ["kernel-counts"],
  needs: ["kernel_dispatch", "counter_collection"],
  formats: SDK_FORMATS,
  check(context) {
    for (const table of context.tables()) {
      requirePositive(context, table, {
        queue: "the queue id",
        kernel_id: "the kernel id",
        dispatch_id: "the dispatch id",
      });
    }
  },
});
