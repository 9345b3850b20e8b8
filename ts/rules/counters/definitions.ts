import { defineRule } from "../rule.js";

export const definitions = defineRule({
  id: "counters/definitions",
  description:
    "A counter that is no constant has a name, and a block if it is basic or an expression if it is derived.",
  needs: ["counter"],
  formats: ["json", "rocpd", "sdk-json"],
  check(context) {
    for (const table of context.tables().filter(({ complete }) => complete)) {
      context.scan(table, (row) => {
        if (table.cell("is_constant", row)) return undefined;
        if (!table.cell("name", row))
          return `the counter with id ${table.cell("counter_id", row)} has no name`;
        if (table.cell("is_derived", row))
          return table.cell("expression", row) ? undefined : "it is derived, but has no expression";
        return table.cell("block", row) ? undefined : "it is a basic counter, but has no block";
      });
    }
  },
});
