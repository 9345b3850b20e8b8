import type { Cell } from "../../model/column.js";
import { SDK_FORMATS } from "../../model/format.js";
import { isIncreasing } from "../../model/id-order.js";
import { arePasses } from "../../model/replay.js";
import { indexOf, NO_ROW } from "../../model/row-index.js";
import type { Row, Table } from "../../model/table.js";
import { CellComparison } from "../cross/comparison.js";
import { defineRule, type RuleContext } from "../rule.js";
import { firstChildRows, valuesOf } from "../shared/counter-values.js";

/** Calls `onRepeat` for each value whose dispatch had that counter before, and returns how often values occur. */
function findRepeats(values: Table, onRepeat: (repeat: Row, first: Row) => void): Set<number> {
  const records = values.parent!;
  const key = [records.column("dispatch_id")!];
  const index = indexOf(key[0]!);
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
        if (!before || arePasses(records, values.parentRow(before.row), record)) continue;
        onRepeat({ table: values, row }, { table: values, row: before.row });
      }
    }
    for (const { times } of seen.values()) multiplicities.add(times);
  }
  return multiplicities;
}

/** The CSV repeats the launch on each row of a dispatch. Reports the rows that are at odds with most of the others. */
function checkLaunches(context: RuleContext, values: Table, reported: ReadonlySet<Cell | undefined>): void {
  const records = values.parent!;
  const ids = records.column("dispatch_id")!;
  const [index, key] = [indexOf(ids), [ids]];
  const firstValue = firstChildRows(values);
  const comparison = new CellComparison(records, records, context.profile);
  const fits = (a: number, b: number) => {
    const differ = (name: "start" | "end" | "replay_pass" | "pid") =>
      records.cell(name, a) !== records.cell(name, b);
    // A second process is structure/process-thread's to report.
    if (comparison.agrees(a, b) || differ("replay_pass") || differ("pid")) return true;
    return differ("start") && differ("end") && comparison.agreesButFor(a, b, "start", "end");
  };
  for (let head = 0; head < records.length; head++) {
    if (index.first(key, head) !== head || index.next(head) === NO_ROW || reported.has(ids.get(head)))
      continue;
    // Boyer and Moore's majority vote, with a vote for each row.
    let [usual, lead] = [head, 0];
    for (let record = head; record !== NO_ROW; record = index.next(record)) {
      lead += (fits(record, usual) ? 1 : -1) * (firstValue[record + 1]! - firstValue[record]!);
      if (lead < 0) [usual, lead] = [record, -lead];
    }
    for (let record = head; record !== NO_ROW; record = index.next(record)) {
      if (fits(record, usual)) continue;
      context.report({
        message: comparison.explain(record, usual, "this row", "another row of the dispatch"),
        at: [record, usual].map((row) => ({ table: records, row })),
      });
    }
  }
}

export const dispatchUnique = defineRule({
  id: "counters/dispatch-unique",
  description:
    "A dispatch has each counter once, unless its kernel was replayed, and its rows agree on the launch.",
  hint: "Dispatch ids start again in every process and pass, so their files cannot be joined.",
  undermines: ["counters"],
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
      const reported = new Set<Cell | undefined>();
      findRepeats(values, (repeat, first) => {
        reported.add(ids.get(values.parentRow(repeat.row)));
        const message = `the dispatch has this counter already${mayBeReplay ? ", as every dispatch does: were the kernels replayed?" : ""}`;
        context.report({ message, at: [repeat, first], severity: mayBeReplay ? "warning" : "error" });
      });
      // A kernel record knows better which row is right, and counters/match-dispatch asks it.
      if (!context.profile.companion(records, "kernel_dispatch")?.column("dispatch_id"))
        checkLaunches(context, values, reported);
    }
  },
});
