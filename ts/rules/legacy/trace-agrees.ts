import { LEGACY_FORMATS } from "../../model/format.js";
import { NO_ROW, RowIndex } from "../../model/row-index.js";
import type { Table } from "../../model/table.js";
import { defineRule, type RuleContext } from "../rule.js";

const KEY = [
  "start",
  "end",
  "dispatch_time",
  "complete_time",
  "agent",
  "grid_size",
  "workgroup_size",
] as const;

function reportAbsent(context: RuleContext, table: Table, other: Table): void {
  const shared = KEY.filter((name) => table.column(name) && other.column(name));
  const [own, theirs] = [table, other].map((each) => shared.map((name) => each.column(name)!));
  const index = new RowIndex(theirs!);
  context.scan(table, (row) =>
    index.first(own!, row) === NO_ROW
      ? {
          message: "the other file has no kernel with these times, sizes and GPU",
          at: [{ table, row }, { file: other.file.name }],
        }
      : undefined,
  );
}

export const traceAgrees = defineRule({
  id: "legacy/trace-agrees",
  description: "The CSV and the trace of rocprof v1 hold the same kernels.",
  hint: "One table makes both files, so one of them was edited or is left from another run.",
  undermines: ["kernel-counts", "durations"],
  needs: ["kernel_dispatch"],
  formats: LEGACY_FORMATS,
  yieldsTo: ["legacy/duration"],
  check(context) {
    context.skip("the run does not have its dispatches in both a CSV file and a trace");
    // A CSV without durations was made without the trace, and HIP's own account of a kernel has no time of dispatch.
    const [csv, trace] = context
      .tables()
      .filter((table) => table.complete && table.stores("duration") && table.stores("dispatch_time"));
    if (!csv || !trace) return;
    reportAbsent(context, csv, trace);
    reportAbsent(context, trace, csv);
  },
});
