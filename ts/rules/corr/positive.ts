import { API_DOMAINS } from "../../model/domains/index.js";
import { ROCM_6_2, SDK_FORMATS } from "../../model/format.js";
import { defineRule } from "../rule.js";
import { LAUNCHED_DOMAINS } from "../shared/calls.js";
import { requirePositive } from "../shared/columns.js";

export const positive = defineRule({
  id: "corr/positive",
  description: "Internal correlation ids are above 0, except those of scratch records and PC samples.",
  hint: "Without an id the record cannot be tied to its call. A filter or conversion may have zeroed the column.",
  needs: [...API_DOMAINS, ...LAUNCHED_DOMAINS, "counter_collection"],
  formats: SDK_FORMATS,
  check(context) {
    for (const table of context.tables()) {
      // The first writers of counter files left the column at 0 throughout.
      if (table.file.dialect === ROCM_6_2 && table.column("correlation_id")?.bounds()?.max === 0) continue;
      requirePositive(context, table, { correlation_id: "the correlation id" });
    }
  },
});
