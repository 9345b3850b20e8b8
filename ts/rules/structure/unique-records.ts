import { traitsOf } from "../../model/format.js";
import { RowIndex } from "../../model/row-index.js";
import type { Table } from "../../model/table.js";
import { defineRule, type RuleContext } from "../rule.js";
import { CallFinder, ISSUING_APIS, isIssuingApi, LAUNCHED_DOMAINS } from "../shared/calls.js";
import { conflict } from "../shared/conflict.js";
import { tablesWith } from "../shared/tables.js";
import { timesOf } from "../shared/times.js";

const DOMAINS = [...LAUNCHED_DOMAINS, "scratch_memory", ...ISSUING_APIS] as const;

/** All that can tell two records of one instant apart. */
const KEY = [
  "start",
  "end",
  "correlation_id",
  "name",
  "pid",
  "thread",
  "stream",
  "queue",
  "agent_label",
  "src_agent_label",
  "dst_agent_label",
  "address",
  "bytes",
] as const;

/** kernel/dispatch-unique and corr/api-unique find a doubled record there. */
function hasUniqueIds(table: Table): boolean {
  const { conventions } = traitsOf(table.file);
  if (isIssuingApi(table)) return conventions === "sdk";
  return (conventions === "sdk" || conventions === "legacy") && table.column("dispatch_id") !== undefined;
}

/** False if the starts rise from row to row, as they mostly do. */
function mayRepeat(table: Table): boolean {
  const { start } = timesOf(table);
  for (let row = 1; row < table.length; row++) if (!(start(row) > start(row - 1))) return true;
  return false;
}

function checkTable(context: RuleContext, table: Table): void {
  const ids = table.column("correlation_id");
  const calls = table.domain === "memory_copy" && ids && new CallFinder(context.profile, table, ids);
  const times = [table.column("start")!, table.column("end")!];
  const key = KEY.flatMap((name) => table.column(name) ?? []);
  const byTime = new RowIndex(times);
  let byKey: RowIndex | undefined;
  context.scan(table, (row) => {
    if (byTime.first(times, row) === row || !times[0]!.get(row)) return undefined;
    byKey ??= new RowIndex(key);
    const first = byKey.first(key, row);
    if (first === row) return undefined;
    const message = "an earlier record is the same in every field, times included";
    const violation = {
      ...conflict(message, { table, row }, { table, row: first }),
      undermines:
        table.domain === "kernel_dispatch" ? (["kernel-counts"] as const) : (["durations"] as const),
    };
    if (table.domain !== "memory_copy") return violation;
    // The copies of one batch share their times, and only its call shows that it is one.
    const call = calls ? calls.find(row) : undefined;
    if (/batch/i.test(call?.table.cell("name", call.row) ?? "")) return undefined;
    if (isIssuingApi(call?.table)) return violation;
    return { ...violation, message: `${message}; only a batch of copies does that`, severity: "warning" };
  });
}

export const uniqueRecords = defineRule({
  id: "structure/unique-records",
  description:
    "No kernel, copy, allocation or call stands twice. A copy whose call was not traced may be of a batch, and is a warning.",
  hint: "A buffer was written twice, or files were joined that overlap. Counts and sums are too high.",
  undermines: ["kernel-counts", "durations"],
  needs: DOMAINS,
  dependsOn: ["cross/same-run"],
  yieldsTo: ["cross/records"],
  check(context) {
    context.skip("its records have ids of their own, which other rules check");
    for (const table of DOMAINS.flatMap((domain) => tablesWith(context.profile, domain, "start", "end"))) {
      if (hasUniqueIds(table)) continue;
      if (mayRepeat(table)) checkTable(context, table);
      else context.examine(table.length);
    }
  },
});
