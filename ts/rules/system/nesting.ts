import { quote } from "../../support/wording.js";
import { defineRule } from "../rule.js";

export const nesting = defineRule({
  id: "system/nesting",
  description:
    "The slices of a track nest, so that Perfetto shows each with the end that was written for it.",
  severity: "warning",
  hint: "Kernels or copies that run at once share a track. Perfetto swaps their ends; the track's total time stays right.",
  undermines: ["durations", "order"],
  needs: ["slice"],
  formats: ["perfetto"],
  check(context) {
    // Without all its ends, a track's nesting says nothing.
    for (const table of context.tables().filter(({ complete }) => complete)) {
      const written = table.column("written_end");
      context.scan(table, (row) => {
        const end = written?.get(row);
        if (end === undefined) return undefined;
        const start = table.cell("start", row)!;
        const fault =
          end < start
            ? `its end was written before its start at ${start}`
            : "it does not nest with a neighbour";
        const track = quote(table.cell("track", row) ?? "");
        return `${fault} on the track ${track}: it ends at ${end}, but Perfetto shows ${table.cell("end", row)}`;
      });
    }
    context.skip("the trace is broken or lost data");
  },
});
