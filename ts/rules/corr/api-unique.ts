import { describeRecord } from "../../model/describe.js";
import { API_DOMAINS } from "../../model/domains/index.js";
import { SDK_FORMATS } from "../../model/format.js";
import { defineRule } from "../rule.js";
import { CallFinder } from "../shared/calls.js";

export const apiUnique = defineRule({
  id: "corr/api-unique",
  description: "No internal correlation id repeats among the API calls and markers together.",
  hint: "Ids are unique only within one process, so files of two runs or ranks cannot be joined.",
  undermines: ["order"],
  needs: API_DOMAINS,
  formats: SDK_FORMATS,
  dependsOn: ["cross/same-run"],
  check(context) {
    for (const table of context.tables()) {
      const ids = table.column("correlation_id");
      if (!ids) continue;
      const calls = new CallFinder(context.profile, table, ids);
      if (!calls.mayRepeat()) {
        context.examine(table.length);
        continue;
      }
      context.scan(table, (row) => {
        const first = calls.find(row)!;
        if ((first.table === table && first.row === row) || !ids.get(row)) return undefined;
        return { message: `its id is also that of ${describeRecord(first)}`, at: [{ table, row }, first] };
      });
    }
  },
});
