import { LEGACY_FORMATS, SDK_FORMATS, traitsOf } from "../../model/format.js";
import { idOrder } from "../../model/id-order.js";
import type { Profile } from "../../model/profile.js";
import { laterPasses, replayedRecords } from "../../model/replay.js";
import { RowIndex } from "../../model/row-index.js";
import type { Table } from "../../model/table.js";
import { defineRule } from "../rule.js";
import { conflict } from "../shared/conflict.js";
import { timesOf } from "../shared/times.js";

/** Kernels are replayed only to collect counters. Undefined if the files that would show it are not there. */
function wasReplayed(kernels: Table, profile: Profile): boolean | undefined {
  if (replayedRecords(profile)) return true;
  const { isSplit, mergesProcesses } = traitsOf(kernels.file);
  return mergesProcesses || (isSplit && profile.tables("counter_collection").length === 0)
    ? undefined
    : false;
}

/** Passes run one after another. */
function overlap(table: Table, a: number, b: number): boolean {
  const { start, end } = timesOf(table);
  return start(a) < end(b) && start(b) < end(a);
}

export const dispatchUnique = defineRule({
  id: "kernel/dispatch-unique",
  description:
    "No dispatch id repeats among the kernel records of a process, unless the kernel was replayed for its counters.",
  hint: "Dispatch ids start again in every process and pass, so their files cannot be joined.",
  undermines: ["kernel-counts"],
  needs: ["kernel_dispatch"],
  formats: [...SDK_FORMATS, ...LEGACY_FORMATS],
  check(context) {
    for (const table of context.tables()) {
      const ids = table.column("dispatch_id");
      if (!ids) continue;
      if (idOrder(ids).isUnique) {
        context.examine(table.length);
        continue;
      }
      // A file of rocprof v1 or v2 counts from 0, and may hold many processes without naming them.
      const isLegacy = traitsOf(table.file).conventions === "legacy";
      const within = isLegacy ? (table.column("pid") ?? table.column("start")) : undefined;
      if (isLegacy && !within) continue;
      const key = [ids, within].filter((column) => column !== undefined);
      const index = new RowIndex(key);
      const passes = laterPasses(table);
      const isReplay = passes.size > 0 && wasReplayed(table, context.profile);
      const lastPass = new Map<number, number>();
      context.scan(table, (row) => {
        const first = index.first(key, row);
        if (first === row || !(isLegacy || ids.get(row))) return undefined;
        const before = lastPass.get(first) ?? first;
        lastPass.set(first, row);
        const repeat = conflict(
          "an earlier record has the same dispatch id",
          { table, row },
          { table, row: first },
        );
        if (isReplay === false || !passes.has(row) || overlap(table, before, row)) return repeat;
        return isReplay
          ? undefined
          : {
              ...repeat,
              message: `${repeat.message} and launch: was the kernel replayed?`,
              severity: "warning",
            };
      });
    }
  },
});
