import { API_DOMAINS } from "../../model/domains/index.js";
import { SDK_FORMATS } from "../../model/format.js";
import { defineRule } from "../rule.js";
import { LAUNCHED_DOMAINS } from "../shared/calls.js";
import { isZeroFilled, requirePositive } from "../shared/columns.js";
import { requireOwnIds } from "../shared/other-records.js";

export const positive = defineRule({
  id: "corr/positive",
  description: "Internal correlation ids are above 0, except those of scratch records and PC samples.",
  hint: "Without an id the record cannot be tied to its call. A filter or conversion may have zeroed the column.",
  undermines: ["order"],
  needs: [...API_DOMAINS, ...LAUNCHED_DOMAINS, "counter_collection", "other_record"],
  formats: SDK_FORMATS,
  check(context) {
    for (const table of context.tables()) {
      if (isZeroFilled(table, "correlation_id")) continue;
      if (table.domain === "other_record")
        requireOwnIds(context, table, "correlation_id", "the correlation id");
      else requirePositive(context, table, { correlation_id: "the correlation id" });
    }
  },
});
