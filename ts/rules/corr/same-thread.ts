import { describeRecord } from "../../model/describe.js";
import { SDK_FORMATS } from "../../model/format.js";
import { defineRule } from "../rule.js";
import { CallFinder, isIssuingApi, LAUNCHED_DOMAINS } from "../shared/calls.js";
import { numbersIn } from "../shared/columns.js";
import { conflict } from "../shared/conflict.js";
import { dispatchesWith, tablesWith } from "../shared/tables.js";

const COLUMNS = ["correlation_id", "thread"] as const;

export const sameThread = defineRule({
  id: "corr/same-thread",
  description: "A kernel, copy or allocation has the thread of the HIP or HSA call with its correlation id.",
  hint: "The record's thread or correlation id is wrong, so it would be put down to the wrong call.",
  undermines: ["order"],
  needs: [...LAUNCHED_DOMAINS, "counter_collection"],
  formats: SDK_FORMATS,
  dependsOn: ["cross/same-run"],
  yieldsTo: ["cross/records", "corr/api-unique", "structure/process-thread"],
  check(context) {
    const { profile } = context;
    context.skip("no call that launched a kernel, copy or allocation was traced");
    for (const table of [
      ...dispatchesWith(profile, ...COLUMNS),
      ...tablesWith(profile, "memory_copy", ...COLUMNS),
      ...tablesWith(profile, "memory_allocation", ...COLUMNS),
    ]) {
      const calls = new CallFinder(profile, table, table.column("correlation_id")!);
      if (!SDK_FORMATS.includes(table.file.format) || !calls.tables.some(isIssuingApi)) continue;
      const threadOf = numbersIn(table, "thread")!;
      const callerOf = calls.read((api) => (isIssuingApi(api) ? numbersIn(api, "thread") : undefined));
      let examined = 0;
      for (let row = 0; row < table.length; row++) {
        const ours = threadOf(row);
        const theirs = callerOf(calls.numberOf(row));
        if (!(ours > 0 && theirs > 0)) continue;
        examined++;
        if (ours === theirs) continue;
        const call = calls.find(row)!;
        const message = `its thread is ${ours}, but its call, ${describeRecord(call)}, is on thread ${theirs}`;
        context.report(conflict(message, { table, row }, call));
      }
      context.examine(examined);
    }
  },
});
