import { describeRecord } from "../../model/describe.js";
import { API_DOMAINS } from "../../model/domains/index.js";
import { SDK_FORMATS } from "../../model/format.js";
import { indexOf } from "../../model/row-index.js";
import { defineRule } from "../rule.js";
import { CallFinder } from "../shared/calls.js";
import { callsAmong } from "../shared/other-records.js";

export const apiUnique = defineRule({
  id: "corr/api-unique",
  description: "No internal correlation id repeats among the API calls and markers together.",
  hint: "Ids are unique only within one process, so files of two runs or ranks cannot be joined.",
  undermines: ["order"],
  needs: [...API_DOMAINS, "other_record"],
  formats: SDK_FORMATS,
  dependsOn: ["cross/same-run"],
  check(context) {
    for (const table of context.tables()) {
      const ids = table.column("correlation_id");
      if (!ids) continue;
      const calls = new CallFinder(context.profile, table, ids);
      const isCall = table.domain === "other_record" ? callsAmong(table) : undefined;
      if (table.domain === "other_record" && !isCall) continue;
      if (!isCall && !calls.mayRepeat()) {
        context.examine(table.length);
        continue;
      }
      context.scan(table, (row) => {
        if (!ids.get(row) || (isCall && !isCall.get(row))) return undefined;
        const first = calls.find(row) ?? { table, row: indexOf(ids).first([ids], row) };
        // An event that happens inside a call may carry that call's id.
        if (first.table === table && isCall?.get(first.row) === false) return undefined;
        if (first.table === table && first.row === row) return undefined;
        return { message: `its id is also that of ${describeRecord(first)}`, at: [{ table, row }, first] };
      });
    }
  },
});
