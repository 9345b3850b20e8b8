import * as z from "zod/mini";
import { API_DOMAINS } from "../../model/domains/index.js";
import { subtract } from "../../model/int.js";
import { indexOf, NO_ROW } from "../../model/row-index.js";
import { defineRule } from "../rule.js";
import { LAUNCHED_DOMAINS } from "../shared/calls.js";
import { conflict } from "../shared/conflict.js";

export const retired = defineRule({
  id: "sdk/retired",
  description: "Each correlation id is retired once, and no earlier than its records end.",
  hint: "An id that is retired early is a defect in the SDK's counting of references.",
  undermines: ["order"],
  options: z.strictObject({
    toleranceNs: z
      ._default(z.int().check(z.nonnegative()), 10_000)
      .check(
        z.describe(
          "How long after the retirement a kernel or copy may end, by the GPU's clock, in nanoseconds.",
        ),
      ),
  }),
  needs: ["retirement"],
  formats: ["sdk-json"],
  check(context) {
    for (const retirements of context.tables()) {
      const [retiredIds, times] = [retirements.column("correlation_id"), retirements.column("timestamp")];
      if (!retiredIds || !times) continue;
      const index = indexOf(retiredIds);
      context.scan(retirements, (row) =>
        index.first([retiredIds], row) === row ? undefined : "the id was retired already",
      );
      for (const domain of [...API_DOMAINS, ...LAUNCHED_DOMAINS]) {
        const table = context.profile.sourceOf(retirements).table(domain);
        const [ids, ends] = [table?.column("correlation_id"), table?.column("end")];
        if (!table || !ids || !ends) continue;
        const tolerance = API_DOMAINS.includes(domain) ? 0 : context.options.toleranceNs;
        context.scan(table, (row) => {
          const retirement = index.first([ids], row);
          if (retirement === NO_ROW)
            return retirements.complete && ids.get(row) ? "its correlation id is never retired" : undefined;
          const [end, time] = [ends.get(row), times.get(retirement)];
          if (!end || time === undefined || subtract(end, time) <= tolerance) return undefined;
          const message = `it ends ${subtract(end, time)} ns after its correlation id is retired`;
          return conflict(message, { table, row }, { table: retirements, row: retirement });
        });
      }
    }
  },
});
