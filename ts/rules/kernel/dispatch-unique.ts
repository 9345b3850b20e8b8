import { LEGACY_FORMATS, SDK_FORMATS, traitsOf } from "../../model/format.js";
import { RowIndex } from "../../model/row-index.js";
import { defineRule } from "../rule.js";
import { conflict } from "../shared/conflict.js";
import { idOrder } from "../shared/id-order.js";

export const dispatchUnique = defineRule({
  id: "kernel/dispatch-unique",
  description: "No dispatch id repeats among the kernel records of a process.",
  hint: "Dispatch ids start again in every process and pass, so their files cannot be joined.",
  undermines: ["kernel-counts"],
  needs: ["kernel_dispatch"],
  formats: [...SDK_FORMATS, ...LEGACY_FORMATS],
  check(context) {
    for (const table of context.tables()) {
      const ids = table.column("dispatch_id");
      if (!ids) continue;
      if (idOrder(ids).isUnique) {
        context.examine(table.length);
        continue;
      }
      // A file of rocprof v1 or v2 counts from 0, and may hold many processes without naming them.
      const isLegacy = traitsOf(table.file).conventions === "legacy";
      const within = isLegacy ? (table.column("pid") ?? table.column("start")) : table.column("replay_pass");
      if (isLegacy && !within) continue;
      const key = [ids, within].filter((column) => column !== undefined);
      const index = new RowIndex(key);
      context.scan(table, (row) => {
        const first = index.first(key, row);
        if (first === row || !(isLegacy || ids.get(row))) return undefined;
        return conflict("an earlier record has the same dispatch id", { table, row }, { table, row: first });
      });
    }
  },
});
