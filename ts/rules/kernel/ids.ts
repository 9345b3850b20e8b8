import { DISPATCH_DOMAINS } from "../../model/domains/index.js";
import { SDK_FORMATS, traitsOf } from "../../model/format.js";
import { defineRule } from "../rule.js";
import { requirePositive } from "../shared/columns.js";

export const ids = defineRule({
  id: "kernel/ids",
  description:
    "Queue, kernel and dispatch ids are above 0. In converted CSV, a queue or kernel 0 may be rocprof-sys's, and is a warning.",
  hint: "The profiler counts these from 1, so a 0 means that it never filled the record in.",
  undermines: ["kernel-counts"],
  needs: DISPATCH_DOMAINS,
  formats: SDK_FORMATS,
  check(context) {
    for (const table of context.tables()) {
      const numbered = { queue: "the queue id", kernel_id: "the kernel id" };
      // A converted CSV file may be of rocprof-sys, which counts these from 0, and its fixed kinds do not show that.
      const { mergesProcesses, isSplit } = traitsOf(table.file);
      const doubtful = mergesProcesses && isSplit ? Object.keys(numbered) : [];
      requirePositive(context, table, { ...numbered, dispatch_id: "the dispatch id" }, doubtful);
    }
  },
});
