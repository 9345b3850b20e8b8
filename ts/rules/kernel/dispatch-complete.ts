import * as z from "zod/mini";
import { distancesFrom } from "../../model/column.js";
import { traitsOf } from "../../model/format.js";
import { idOrder } from "../../model/id-order.js";
import type { Profile } from "../../model/profile.js";
import type { Table } from "../../model/table.js";
import { sumOf } from "../../support/statistics.js";
import { count, percent } from "../../support/wording.js";
import { defineRule, type RuleContext } from "../rule.js";
import { areOfCounters, whyPaused } from "../shared/partial-trace.js";
import { tablesWith } from "../shared/tables.js";
import { tolerance } from "../shared/tolerance.js";

const options = z.strictObject({
  startupIds: tolerance(
    3,
    "Ids up to this may be missing, as the runtime's own first kernels can use them up.",
  ),
});

/** Why the table need not hold every dispatch, if the run shows a reason. */
function whyPartial(table: Table, profile: Profile): string | undefined {
  if (areOfCounters(table, profile))
    return "its kernel records are those of the counters, which a filter may have chosen";
  return whyPaused(table, profile);
}

/** A run of missing ids, and the rows on either side of it. The first gap may have no row before it. */
interface Gap {
  first: number;
  missing: number;
  before: number | undefined;
  after: number;
}

function gapsOf(table: Table, startupIds: number): Gap[] {
  const ids = table.column("dispatch_id")!;
  const { rowAt, isUnique } = idOrder(ids);
  const { min, max } = ids.bounds()!;
  if (isUnique && min <= startupIds + 1 && Number(max) - Number(min) < table.length) return [];
  // Where a file holds several processes, an id that none of them has is missing from all.
  const idOf = distancesFrom(ids, 0);
  const gaps: Gap[] = [];
  let last = 0;
  for (let position = 0; position < table.length; position++) {
    const after = rowAt(position);
    const id = idOf(after);
    if (id > last + 1 && id > startupIds + 1)
      gaps.push({
        first: last + 1,
        missing: id - last - 1,
        before: position > 0 ? rowAt(position - 1) : undefined,
        after,
      });
    if (id > last) last = id;
  }
  return gaps;
}

/** Leaves out the gaps whose dispatches all have counter records, as counters/match-dispatch names each of those. */
function withoutCounted(gaps: Gap[], table: Table, profile: Profile): Gap[] {
  const counted =
    gaps.length > 0 && profile.companion(table, "counter_collection")?.column("dispatch_id")?.distinct();
  if (!counted) return gaps;
  return gaps.filter(({ first, missing }) => {
    let id = first;
    while (id < first + missing && counted.has(id)) id++;
    return id < first + missing;
  });
}

function causeOf(table: Table, profile: Profile, isAtStart: boolean): string {
  if (traitsOf(table.file).conventions === "legacy")
    return "Unless the input file filters by kernel, range or GPU, these dispatches were lost.";
  if (isAtStart) return "Unless the profiler was attached or resumed late, the start of the trace was lost.";
  const calls = [...(profile.companion(table, "hip_api")?.column("name")?.distinct() ?? [])];
  if (calls.some((name) => name.startsWith("hipGraphLaunch")))
    return "The program launches HIP graphs, whose kernels ROCm 7.2 is known to lose. Run it without graphs.";
  const cause = "Unless the profiler was paused or ran in collection periods, it lost these records.";
  // Kernels have had a stream since ROCm 7.0.
  const mayBeGraphs = calls.length === 0 && table.column("stream");
  return mayBeGraphs ? `${cause} ROCm 7.2 loses kernels of HIP graphs.` : cause;
}

function checkTable(context: RuleContext<z.infer<typeof options>>, table: Table): void {
  const { profile } = context;
  const gaps = withoutCounted(gapsOf(table, context.options.startupIds), table, profile);
  context.examine(table.length);
  if (gaps.length === 0) return;
  const lost = sumOf(gaps, ({ missing }) => missing);
  const share = `${lost} of ${table.length + lost} dispatches (${percent(lost / (table.length + lost))})`;
  context.summarize(`${share} ${lost === 1 ? "has" : "have"} no record, in ${count(gaps.length, "gap")}`);
  context.hint(causeOf(table, profile, gaps.length === 1 && gaps[0]!.first === 1));
  for (const { first, missing, before, after } of gaps.sort((a, b) => b.missing - a.missing)) {
    const ids =
      missing === 1 ? `dispatch ${first} has` : `dispatches ${first} to ${first + missing - 1} have`;
    // Places rather than records, as those beside a gap are sound.
    const at = (before === undefined ? [after] : [after, before]).map((row) => table.locate(row));
    context.report({ message: `${ids} no record; the trace lacks ${share}`, at, count: missing });
  }
}

export const dispatchComplete = defineRule({
  id: "kernel/dispatch-complete",
  description: "The dispatch ids of a kernel trace have no gap, unless the run shows a pause or a filter.",
  severity: "warning",
  hint: "Pausing, collection periods and attaching leave gaps. Otherwise the profiler lost these records.",
  undermines: ["kernel-counts"],
  options,
  needs: ["kernel_dispatch"],
  dependsOn: ["cross/same-run"],
  yieldsTo: ["cross/records", "kernel/ids", "kernel/dispatch-unique", "counters/match-dispatch"],
  check(context) {
    for (const table of tablesWith(context.profile, "kernel_dispatch", "dispatch_id")) {
      const reason = table.complete ? whyPartial(table, context.profile) : "some records could not be read";
      if (reason) context.skip(reason);
      else checkTable(context, table);
    }
  },
});
