import * as z from "zod/mini";
import { SDK_FORMATS } from "../../model/format.js";
import { NO_ROW } from "../../model/row-index.js";
import { defineRule } from "../rule.js";
import { CallFinder, ISSUING_APIS, isIssuingApi, LAUNCHED_DOMAINS } from "../shared/calls.js";
import { whyPaused } from "../shared/partial-trace.js";

export const asyncHasCall = defineRule({
  id: "corr/async-has-call",
  description:
    "Every kernel, copy and allocation has a call with its correlation id, if the API that issued it was traced throughout.",
  hint: "Collection periods, pausing, attaching and work issued through an untraced API all leave records without a call.",
  undermines: ["order"],
  options: z.strictObject({
    traced: z
      ._default(z.array(z.enum(ISSUING_APIS)), [])
      .check(
        z.describe(
          "The APIs that were traced from start to end. No file records this; without it, a missing call is only a warning.",
        ),
      ),
  }),
  needs: LAUNCHED_DOMAINS,
  formats: SDK_FORMATS,
  dependsOn: ["cross/same-run"],
  check(context) {
    const isCertain = context.options.traced.length > 0;
    context.skip(
      "no call that issued a kernel, copy or allocation was traced, and the option `traced` is not set",
    );
    for (const table of context.tables()) {
      const ids = table.column("correlation_id");
      if (!ids) continue;
      const pause = isCertain ? undefined : whyPaused(table, context.profile);
      if (pause) {
        context.skip(pause);
        continue;
      }
      const calls = new CallFinder(context.profile, table, ids);
      if (calls.tables.some(({ complete }) => !complete)) continue;
      let hasIssuer = isCertain;
      if (calls.tables.some(isIssuingApi)) {
        for (let row = 0; row < table.length && !hasIssuer; row++)
          hasIssuer = isIssuingApi(calls.find(row)?.table);
      }
      if (!hasIssuer) continue;
      const severity = isCertain ? "error" : "warning";
      context.scan(table, (row) =>
        calls.numberOf(row) !== NO_ROW || !ids.get(row)
          ? undefined
          : { message: `no call has its correlation id, ${ids.get(row)}`, severity },
      );
    }
  },
});
