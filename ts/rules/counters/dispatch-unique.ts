import { SDK_FORMATS } from "../../model/format.js";
import { NO_ROW, RowIndex } from "../../model/row-index.js";
import type { Row, Table } from "../../model/table.js";
import { defineRule } from "../rule.js";
import { isIncreasing } from "../shared/columns.js";
import { firstChildRows, valuesOf } from "../shared/counter-values.js";

/** Replaying a kernel runs the same launch again, in another pass or at another time. */
function isReplay(records: Table, first: number, second: number): boolean {
  const differ = (name: "correlation_id" | "kernel_id" | "replay_pass" | "start") =>
    records.cell(name, first) !== records.cell(name, second);
  return !differ("correlation_id") && !differ("kernel_id") && (differ("replay_pass") || differ("start"));
}

/** Calls `onRepeat` for each value whose dispatch had that counter before, and returns how often values occur. */
function findRepeats(values: Table, onRepeat: (repeat: Row, first: Row) => void): Set<number> {
  const records = values.parent!;
  const key = [records.column("dispatch_id")!];
  const index = new RowIndex(key);
  const firstValue = firstChildRows(values);
  const counters = values.column("counter");
  const multiplicities = new Set<number>();
  for (let head = 0; head < records.length; head++) {
    if (index.first(key, head) !== head) continue;
    if (index.next(head) === NO_ROW) {
      multiplicities.add(1);
      continue;
    }
    const seen = new Map<string | undefined, { row: number; times: number }>();
    for (let record = head; record !== NO_ROW; record = index.next(record)) {
      for (let row = firstValue[record]!; row < firstValue[record + 1]!; row++) {
        const before = seen.get(counters?.get(row));
        seen.set(counters?.get(row), { row, times: (before?.times ?? 0) + 1 });
        if (!before || isReplay(records, values.parentRow(before.row), record)) continue;
        onRepeat({ table: values, row }, { table: values, row: before.row });
      }
    }
    for (const { times } of seen.values()) multiplicities.add(times);
  }
  return multiplicities;
}

export const dispatchUnique = defineRule({
  id: "counters/dispatch-unique",
  description: "A dispatch has each counter once, unless its kernel was replayed.",
  hint: "Dispatch ids start again in every process and pass, so their files cannot be joined.",
  needs: ["counter_collection"],
  formats: SDK_FORMATS,
  check(context) {
    for (const records of context.tables()) {
      const [ids, values] = [records.column("dispatch_id"), valuesOf(records, context.profile)];
      if (!ids || !values) continue;
      context.examine(values.length);
      if (isIncreasing(ids)) continue;
      // If all values repeat equally often, these may be replay passes that the format cannot tell apart.
      const mayBeReplay = findRepeats(values, () => {}).size === 1;
      findRepeats(values, (repeat, first) => {
        const message = `the dispatch has this counter already${mayBeReplay ? ", as every dispatch does: were the kernels replayed?" : ""}`;
        context.report({ message, at: [repeat, first], severity: mayBeReplay ? "warning" : "error" });
      });
    }
  },
});
