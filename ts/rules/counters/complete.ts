import * as z from "zod/mini";
import { traitsOf } from "../../model/format.js";
import { idOrder } from "../../model/id-order.js";
import type { Int } from "../../model/int.js";
import { laterPasses } from "../../model/replay.js";
import { indexOf, NO_ROW } from "../../model/row-index.js";
import type { Row, Table } from "../../model/table.js";
import { groupBy } from "../../support/group-by.js";
import { listFew } from "../../support/wording.js";
import { defineRule, type RuleContext } from "../rule.js";
import { firstChildRows } from "../shared/counter-values.js";
import { lanesOf } from "../shared/lanes.js";
import { toleratedShare } from "../shared/tolerance.js";
import { CounterGroups } from "./shared/counter-groups.js";
import { DispatchValues } from "./shared/dispatch-values.js";
import { surveyOf, valueTables } from "./values/verdicts.js";

const MAX_NAMED = 6;

const options = z.strictObject({
  lostShare: toleratedShare(
    0.1,
    "If a larger share of a kernel's traced launches has no counters, a filter is taken to have left them out.",
  ),
});

function reportEmptyColumns(context: RuleContext): void {
  for (const file of context.profile.files) {
    const { count = 0, examples = [] } = file.problems["empty-counter"] ?? {};
    for (const [index, { message: name, place }] of examples.entries()) {
      const more = index === examples.length - 1 ? count - examples.length : 0;
      context.report({
        message: `${name} has no value in any row${more > 0 ? `, nor have ${more} more` : ""}`,
        at: { file: file.name, ...place },
        count: 1 + more,
        counters: [name],
        dead: true,
      });
    }
  }
}

function reportLack(context: RuleContext, at: Row, counters: string[]): void {
  if (counters.length === 0) return;
  const message = `it has no ${listFew(counters, MAX_NAMED, "or")}, as other dispatches of its GPU do`;
  context.report({ message, at, counters });
}

function reportGaps(context: RuleContext, table: Table): void {
  const names = [...table.column("counter")!.distinct()];
  const dispatch = new DispatchValues(table, names);
  const groupsByAgent = new Map<Int | undefined, CounterGroups>();
  const agents = table.column("agent");
  const has = (slot: number) => dispatch.rows[slot] !== NO_ROW;
  dispatch.forEach((row) => {
    const agent = agents?.get(row);
    if (!groupsByAgent.has(agent)) groupsByAgent.set(agent, new CounterGroups(names.length));
    groupsByAgent.get(agent)!.add(has);
  });
  if (![...groupsByAgent.values()].some((groups) => groups.hasGaps)) return;
  dispatch.forEach((row) => {
    const counters = groupsByAgent
      .get(agents?.get(row))!
      .lacking(has)
      .map((slot) => names[slot]!);
    reportLack(context, { table: table.parent!, row: table.parentRow(row) }, counters);
  });
}

/** Each pass has counters of its own. A kernel that was not replayed, as those of graphs are not, has only the first group. */
function reportGapsInPasses(context: RuleContext, table: Table): void {
  const records = table.parent!;
  const [first, index] = [firstChildRows(table), indexOf(records.column("dispatch_id")!)];
  const countersOf = (head: number, names = new Set<string>()) => {
    for (let pass = head; pass !== NO_ROW; pass = index.next(pass))
      for (let row = first[pass]!; row < first[pass + 1]!; row++) names.add(table.cell("counter", row) ?? "");
    return names;
  };
  const replayed = [...new Set(laterPasses(records).values())];
  for (const heads of groupBy(replayed, (head) => records.cell("agent_label", head))) {
    const due = [...heads.reduce((names, head) => countersOf(head, names), new Set<string>())];
    for (const row of heads) {
      const own = countersOf(row);
      reportLack(
        context,
        { table: records, row },
        due.filter((name) => !own.has(name)),
      );
    }
  }
}

function reportBareRecords(context: RuleContext, table: Table): void {
  const first = firstChildRows(table);
  const counters = [...table.column("counter")!.distinct()];
  for (let row = 0; row < first.length - 1; row++) {
    if (first[row] !== first[row + 1]) continue;
    context.report({
      message: "its record holds no counter value",
      at: { table: table.parent!, row },
      counters,
    });
  }
}

/** Reports the few launches without counters of a kernel whose first and last have them. A filter would hardly choose so. */
function reportUncounted(context: RuleContext<z.infer<typeof options>>, table: Table): void {
  const kernels = context.profile.companion(table.parent!, "kernel_dispatch");
  const [ids, counted] = [kernels?.column("dispatch_id"), table.parent!.column("dispatch_id")];
  if (!kernels || !ids || !counted || kernels.length <= table.parent!.length) return;
  const [index, probe] = [indexOf(counted), [ids]];
  const { count, laneOf } = lanesOf(kernels, "agent", "kernel_id");
  const lanes = Array.from({ length: count }, () => ({
    launches: 0,
    lacking: 0,
    hasFirst: false,
    hasLast: false,
  }));
  const isCounted = new Uint8Array(kernels.length);
  const { rowAt } = idOrder(ids);
  for (let position = 0; position < kernels.length; position++) {
    const row = rowAt(position);
    const lane = lanes[laneOf[row]!]!;
    lane.hasLast = index.first(probe, row) !== NO_ROW;
    if (lane.launches++ === 0) lane.hasFirst = lane.hasLast;
    if (lane.hasLast) isCounted[row] = 1;
    else lane.lacking++;
  }
  const counters = [...table.column("counter")!.distinct()];
  for (let row = 0; row < kernels.length; row++) {
    const { launches, lacking, hasFirst, hasLast } = lanes[laneOf[row]!]!;
    if (isCounted[row] || !hasFirst || !hasLast || lacking > context.options.lostShare * launches) continue;
    const message = `it has no counters, as ${launches - lacking} of the ${launches} launches of its kernel do`;
    context.report({ message, at: { table: kernels, row }, counters });
  }
}

export const complete = defineRule({
  id: "counters/complete",
  description:
    "No dispatch lacks a counter that its fellows have, unless groups of counters take turns, and no counter's column is empty.",
  severity: "warning",
  hint: "Sums and means of that counter leave dispatches out. Collect it again, and read the profiler's log for a counter that it dropped.",
  undermines: ["counters"],
  options,
  // A row that disagrees with the others of its dispatch looks like a dispatch of its own.
  yieldsTo: [
    "counters/dispatch-unique",
    "counters/match-dispatch",
    "counters/references",
    "counters/has-values",
  ],
  check(context) {
    reportEmptyColumns(context);
    for (const table of valueTables(context.profile, context.skip)) {
      if (!table.parent) continue;
      if (!table.complete) {
        context.skip("some records could not be read");
        continue;
      }
      const { dispatches, zeros, nonZeros } = surveyOf(table, context.profile);
      context.examine(dispatches);
      // legacy/counters-complete knows the processes of those files.
      if (traitsOf(table.file).conventions === "legacy") continue;
      if (laterPasses(table.parent).size > 0) reportGapsInPasses(context, table);
      else if (zeros.some((amount, slot) => amount + nonZeros[slot]! < dispatches))
        reportGaps(context, table);
      if (dispatches < table.parent.length) reportBareRecords(context, table);
      reportUncounted(context, table);
    }
    context.skip("the run has no counter_value records");
  },
});
