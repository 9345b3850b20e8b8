import { FORMATS_WITH_DEFINITIONS } from "../../model/format.js";
import { defineRule } from "../rule.js";
import { conflict } from "../shared/conflict.js";
import { DEFINING_COLUMNS } from "../shared/counter-values.js";

export const definitions = defineRule({
  id: "counters/definitions",
  description:
    "A counter that is no constant has a name, and a block if it is basic or an expression if it is derived; entries with one id agree.",
  hint: "`rocprof-check counters lint` finds the fault in the catalogue or file of extra counters that the run used.",
  needs: ["counter"],
  formats: FORMATS_WITH_DEFINITIONS,
  check(context) {
    for (const table of context.tables().filter(({ complete }) => complete)) {
      const firstRows = new Map<unknown, number>();
      context.scan(table, (row) => {
        // A counter is listed once for each agent that has it.
        const id = table.cell("counter_id", row);
        const first = firstRows.get(id) ?? row;
        if (id !== undefined) firstRows.set(id, first);
        const differing = DEFINING_COLUMNS.find((name) => table.cell(name, row) !== table.cell(name, first));
        if (differing) {
          return conflict(
            `an earlier entry with the id ${id} has another ${differing}`,
            { table, row },
            { table, row: first },
          );
        }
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
