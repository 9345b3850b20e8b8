import { describeRecord } from "../../model/describe.js";
import { API_DOMAINS } from "../../model/domains/index.js";
import { SDK_FORMATS } from "../../model/format.js";
import { subtract } from "../../model/int.js";
import { NO_ROW } from "../../model/row-index.js";
import type { Table } from "../../model/table.js";
import { defineRule } from "../rule.js";
import { CallFinder } from "../shared/calls.js";
import { numbersIn } from "../shared/columns.js";
import { timesOf } from "../shared/times.js";

/** Passes most records, given the number of their ancestor, without making an object. False settles nothing. */
function quickTest(table: Table, calls: CallFinder): (row: number, call: number) => boolean {
  const { origin, start } = timesOf(table);
  const thread = numbersIn(table, "thread")!;
  const theirStart = calls.read((other) => timesOf(other, origin).start);
  const theirThread = calls.read((other) => numbersIn(other, "thread"));
  return (row, call) => {
    const own = thread(row);
    return own === theirThread(call) && Number.isSafeInteger(own) && start(row) > theirStart(call);
  };
}

export const ancestor = defineRule({
  id: "corr/ancestor",
  description: "A record's ancestor, where it was traced, is on the same thread and began no later.",
  hint: "The calls may be from two runs, whose ids mean different things.",
  undermines: ["order"],
  needs: [...API_DOMAINS, "memory_allocation", "scratch_memory"],
  formats: SDK_FORMATS,
  dependsOn: ["cross/same-run"],
  check(context) {
    context.skip("no record has an ancestor that was traced");
    for (const table of context.tables()) {
      const [ancestors, threads, starts] = [
        table.column("ancestor_id"),
        table.column("thread"),
        table.column("start"),
      ];
      if (!ancestors?.bounds()?.max || !threads || !starts) continue;
      const calls = new CallFinder(context.profile, table, ancestors);
      const isPlainlySound = quickTest(table, calls);
      let examined = 0;
      for (let row = 0; row < table.length; row++) {
        const number = ancestors.get(row) ? calls.numberOf(row) : NO_ROW;
        if (number === NO_ROW) continue;
        examined++;
        if (isPlainlySound(row, number)) continue;
        const call = calls.find(row)!;
        const thread = threads.get(row);
        const start = starts.get(row);
        const theirThread = call.table.cell("thread", call.row);
        const theirStart = call.table.cell("start", call.row);
        let fault: string | undefined;
        if (thread && theirThread && thread !== theirThread)
          fault = `is on thread ${theirThread}, not ${thread}`;
        else if (start && theirStart && start < theirStart)
          fault = `began ${subtract(theirStart, start)} ns after it`;
        if (fault)
          context.report({
            message: `its ancestor, ${describeRecord(call)}, ${fault}`,
            at: [{ table, row }, call],
          });
      }
      context.examine(examined);
    }
  },
});
