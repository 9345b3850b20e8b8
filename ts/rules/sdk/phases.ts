import type { Cell } from "../../model/column.js";
import { API_DOMAINS, type Domain } from "../../model/domains/index.js";
import { subtract } from "../../model/int.js";
import type { Table } from "../../model/table.js";
import { showCell } from "../../support/wording.js";
import { defineRule, type RuleContext } from "../rule.js";
import { conflict } from "../shared/conflict.js";

const [COMPLETE, ENTER, EXIT] = [0, 1, 2];

const KEYS: Partial<Record<Domain, "dispatch_id" | "kernel_id">> = {
  kernel_dispatch: "dispatch_id",
  kernel_symbol: "kernel_id",
};

function judgeExit(table: Table, enter: number, exit: number): string | undefined {
  const [entered, left] = [table.cell("timestamp", enter), table.cell("timestamp", exit)];
  if (entered && left && left < entered) return `it exits ${subtract(entered, left)} ns before it enters`;
  const [loaded, unloaded] = [table.cell("mangled_name", enter), table.cell("mangled_name", exit)];
  return loaded === unloaded
    ? undefined
    : `the symbol was loaded as ${showCell(loaded)} and is unloaded as ${showCell(unloaded)}`;
}

/** Pairs each exit with the earliest open entry of its id. Returns the ids that were entered, with their open rows. */
function pairPhases(context: RuleContext, table: Table, domain: Domain): Map<Cell | undefined, number[]> {
  const keys = table.column(KEYS[domain] ?? "correlation_id");
  const entersOnce = API_DOMAINS.includes(domain) || domain in KEYS;
  const open = new Map<Cell | undefined, number[]>();
  context.scan(table, (row) => {
    const [phase, key] = [table.cell("phase", row), keys?.get(row)];
    if (phase === undefined || (phase === COMPLETE && domain === "kernel_dispatch")) return undefined;
    if (phase === EXIT) {
      const enter = open.get(key)?.shift();
      if (enter === undefined) return "it exits without having entered";
      const message = judgeExit(table, enter, row);
      return message && conflict(message, { table, row }, { table, row: enter });
    }
    if (phase !== ENTER) return `its phase is ${phase}, neither entry nor exit`;
    if (open.has(key) && entersOnce) return "it enters a second time";
    if (!open.get(key)?.push(row)) open.set(key, [row]);
    const isTimed = domain === "memory_copy" && (table.cell("start", row) || table.cell("end", row));
    return isTimed ? "the copy has a start or end time already when it enters" : undefined;
  });
  return open;
}

/** Each dispatch record has a third callback, when its kernel completes. */
function checkCompletions(
  context: RuleContext,
  table: Table,
  entered: Map<Cell | undefined, number[]>,
  records: Table | undefined,
): void {
  const completed = new Set<Cell | undefined>();
  for (let row = 0; row < table.length; row++) {
    if (table.cell("phase", row) !== COMPLETE) continue;
    const id = table.cell("dispatch_id", row);
    if (completed.has(id) || !entered.has(id)) {
      context.report({
        message: completed.has(id)
          ? "it completes a second time"
          : "it completes without having been enqueued",
        at: { table, row },
      });
    }
    completed.add(id);
  }
  for (let row = 0; records && row < records.length; row++) {
    if (!completed.has(records.cell("dispatch_id", row)))
      context.report({
        message: "it has a record, but no callback on completion",
        at: { table: records, row },
      });
  }
}

export const phases = defineRule({
  id: "sdk/phases",
  description:
    "Each callback on entry is followed by one on exit and, for a dispatch, one on completion. A copy enters with no times, and a symbol unloads under the name that it loaded with.",
  hint: "A callback is lost if the program exits, or the context is stopped, in the middle of a call.",
  undermines: ["order"],
  needs: ["callback"],
  formats: ["sdk-json"],
  check(context) {
    for (const table of context.tables()) {
      const domain = table.cell("domain", 0) as Domain;
      const records = context.profile.sourceOf(table).table(domain);
      const entered = pairPhases(context, table, domain);
      if (domain === "kernel_dispatch") checkCompletions(context, table, entered, records);
      // A symbol need not be unloaded before the tool ends.
      const unfinished = domain === "kernel_symbol" ? [] : [...entered.values()].flat();
      const finished = unfinished.length > 0 ? records?.column("correlation_id")?.distinct() : undefined;
      for (const row of unfinished) {
        const hasRecord = finished?.has(table.cell("correlation_id", row)!);
        context.report({
          message: hasRecord
            ? "it enters and has a record, but never exits"
            : "it enters and never exits, as when the tool ends inside the call",
          at: { table, row },
          severity: hasRecord ? "error" : "warning",
        });
      }
    }
  },
});
