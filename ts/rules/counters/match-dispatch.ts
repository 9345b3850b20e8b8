import { SDK_FORMATS, traitsOf } from "../../model/format.js";
import { indexOf, NO_ROW } from "../../model/row-index.js";
import type { Table } from "../../model/table.js";
import { percent } from "../../support/wording.js";
import { CellComparison } from "../cross/comparison.js";
import { defineRule, type RuleContext } from "../rule.js";
import { CallFinder, isIssuingApi } from "../shared/calls.js";
import { conflict } from "../shared/conflict.js";
import { whyPaused } from "../shared/partial-trace.js";

/** Without dispatch ids, the kernels of one graph launch share a key. At most this many are compared. */
const MAX_CANDIDATES = 1000;

/** Counters go on while tracing is paused. Calls do not, so a kernel whose call was traced should have been too. */
function reportUntraced(context: RuleContext, table: Table, rows: readonly number[], message: string): void {
  const ids = table.column("correlation_id");
  const calls = ids && new CallFinder(context.profile, table, ids);
  if (rows.every((row) => isIssuingApi(calls?.find(row)?.table))) {
    for (const row of rows) context.report({ message, at: { table, row } });
  } else if (!whyPaused(table, context.profile)) {
    const share = `${rows.length} of ${table.length} counted dispatches (${percent(rows.length / table.length)})`;
    context.summarize(`${share} ${rows.length === 1 ? "has" : "have"} no kernel record`);
    context.hint(
      "Counters go on while tracing is paused or outside a collection period. Otherwise kernel records were lost, or are of another execution.",
    );
    for (const row of rows)
      context.report({ message, at: { table, row }, severity: "warning", undermines: ["kernel-counts"] });
  }
}

function matchRecords(context: RuleContext, records: Table, kernels: Table): void {
  const keyName = kernels.column("dispatch_id") ? "dispatch_id" : "correlation_id";
  const [key, kernelKey] = [records.column(keyName), kernels.column(keyName)];
  if (!key || !kernelKey) return;
  const comparison = new CellComparison(records, kernels, context.profile);
  if (comparison.areCopies) {
    context.examine(records.length);
    return;
  }
  const [index, probe] = [indexOf(kernelKey), [key]];
  /** One kernel record has the times of only one of the passes in which it was replayed. */
  const isOtherPass = (row: number, kernel: number) => {
    if (keyName !== "dispatch_id" || !comparison.agreesButFor(row, kernel, "start", "end")) return false;
    const passes = indexOf(key);
    const isLike = (pass: number) =>
      records.cell("replay_pass", pass) !== records.cell("replay_pass", row) ||
      (records.cell("start", pass) !== records.cell("start", row) &&
        records.cell("end", pass) !== records.cell("end", row));
    for (
      let pass = passes.first(probe, row), tries = 0;
      pass !== NO_ROW && tries < MAX_CANDIDATES;
      pass = passes.next(pass), tries++
    ) {
      if (isLike(pass) && comparison.agrees(pass, kernel)) return true;
    }
    return false;
  };
  const untraced: number[] = [];
  context.scan(records, (row) => {
    const first = index.first(probe, row);
    if (first === NO_ROW) {
      if (kernels.complete) untraced.push(row);
      return undefined;
    }
    let tries = 0;
    for (let kernel = first; kernel !== NO_ROW; kernel = index.next(kernel)) {
      if (comparison.agrees(row, kernel) || ++tries > MAX_CANDIDATES) return undefined;
    }
    if (isOtherPass(row, first)) return undefined;
    const message = comparison.explain(row, first, "the counter record", "the kernel record");
    // If more than their times differ, the counters may be those of another launch.
    const isSameLaunch = comparison.agreesButFor(row, first, "start", "end");
    return {
      ...conflict(message, { table: records, row }, { table: kernels, row: first }),
      undermines: isSameLaunch ? ["durations"] : ["counters"],
    };
  });
  if (untraced.length > 0)
    reportUntraced(context, records, untraced, `no kernel record has its ${keyName.replace("_", " ")}`);
}

export const matchDispatch = defineRule({
  id: "counters/match-dispatch",
  description:
    "With a kernel trace, every counter record has a kernel record with the same launch, thread, stream, times and correlation ids. Where tracing may have been paused, a missing one is a warning.",
  hint: "Each pass of counters is an execution of its own, and matches only the kernel trace that was taken with it.",
  undermines: ["counters"],
  needs: ["counter_collection"],
  formats: SDK_FORMATS,
  dependsOn: ["cross/same-run"],
  check(context) {
    context.skip("the run has counters, but no separate kernel records to compare them with");
    for (const records of context.tables()) {
      const kernels = context.profile.companion(records, "kernel_dispatch");
      const isSameRow = kernels?.file === records.file && traitsOf(records.file).makesKernelsFromCounters;
      if (kernels && !isSameRow) matchRecords(context, records, kernels);
    }
  },
});
