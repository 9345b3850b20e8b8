import { SDK_FORMATS } from "../../model/format.js";
import { RowIndex } from "../../model/row-index.js";
import { defineRule } from "../rule.js";
import { isIncreasing } from "../shared/columns.js";

export const dispatchUnique = defineRule({
  id: "kernel/dispatch-unique",
  description: "No dispatch id repeats among the kernel records.",
  needs: ["kernel_dispatch"],
  formats: SDK_FORMATS,
  check(context) {
    for (const table of context.tables()) {
      const ids = table.column("dispatch_id");
      if (!ids) continue;
      if (isIncreasing(ids)) {
        context.examine(table.length);
        continue;
      }
      const key = [ids, table.column("replay_pass")].filter((column) => column !== undefined);
      const index = new RowIndex(key);
      context.scan(table, (row) => {
        const first = index.first(key, row);
        if (first === row || !ids.get(row)) return undefined;
        return {
          message: "an earlier record has the same dispatch id",
          at: [
            { table, row },
            { table, row: first },
          ],
        };
      });
    }
  },
});
