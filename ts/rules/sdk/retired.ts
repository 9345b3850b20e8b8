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
  hint: "An id that is retired early is a defect in the SDK's counting of references. One may stay unretired if the program exits with work in flight.",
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
      const source = context.profile.sourceOf(retirements);
      const finished = LAUNCHED_DOMAINS.flatMap(
        (domain) => source.table(domain)?.column("correlation_id")?.distinct() ?? [],
      );
      for (const domain of [...API_DOMAINS, ...LAUNCHED_DOMAINS]) {
        const table = source.table(domain);
        const [ids, ends] = [table?.column("correlation_id"), table?.column("end")];
        if (!table || !ids || !ends) continue;
        const isCall = API_DOMAINS.includes(domain);
        const tolerance = isCall ? 0 : context.options.toleranceNs;
        context.scan(table, (row) => {
          const retirement = index.first([ids], row);
          if (retirement === NO_ROW) {
            if (!retirements.complete || !ids.get(row)) return undefined;
            // A call's id stays in use while the work that it started runs, which may outlast the tool.
            const mayBeInUse = isCall && !finished.some((ended) => ended.has(ids.get(row)!));
            return {
              message: "its correlation id is never retired",
              severity: mayBeInUse ? "warning" : "error",
            };
          }
          const [end, time] = [ends.get(row), times.get(retirement)];
          if (!end || time === undefined || subtract(end, time) <= tolerance) return undefined;
          const message = `it ends ${subtract(end, time)} ns after its correlation id is retired`;
          return conflict(message, { table, row }, { table: retirements, row: retirement });
        });
      }
    }
  },
});
