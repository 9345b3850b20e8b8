import { describeRecord } from "../../model/describe.js";
import { LEGACY_FORMATS, SDK_FORMATS } from "../../model/format.js";
import { subtract } from "../../model/int.js";
import type { Table } from "../../model/table.js";
import { defineRule } from "../rule.js";
import { queueOrder } from "../shared/queues.js";

const FORMATS = [...SDK_FORMATS, ...LEGACY_FORMATS];

export const overlap = defineRule({
  id: "kernel/overlap",
  description: "No kernel starts before the one ahead of it on its queue has ended.",
  severity: "warning",
  hint: "Firmware timestamps and launches without a barrier both do this. The sum of the durations then overstates the busy time.",
  undermines: ["durations", "order"],
  needs: ["kernel_dispatch"],
  formats: FORMATS,
  check(context) {
    const isUsable = (table: Table) =>
      FORMATS.includes(table.file.format) &&
      (["queue", "start", "end"] as const).every((name) => table.column(name));
    for (const table of context.profile.preferred("kernel_dispatch", isUsable)) {
      const [starts, ends] = [table.column("start")!, table.column("end")!];
      const { rows, queueOf } = queueOrder(table);
      context.examine(table.length);
      for (let position = 1; position < rows.length; position++) {
        const ahead = rows[position - 1]!;
        const row = rows[position]!;
        const start = starts.get(row);
        const end = ends.get(ahead);
        if (queueOf[ahead] !== queueOf[row] || !start || !end || start >= end) continue;
        const other = { table, row: ahead };
        const message = `it starts ${subtract(end, start)} ns before the end of ${describeRecord(other)}, on the same queue`;
        context.report({ message, at: [{ table, row }, other] });
      }
    }
  },
});
