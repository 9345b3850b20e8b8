import type { Table } from "../../model/table.js";
import { count } from "../../support/wording.js";
import { defineRule, type RuleContext } from "../rule.js";

/** Only this clock is read on entry and exit by one thread. Other metrics are averages, peaks or process-wide. */
const WALL_CLOCK = /^wall(_clock)?$/i;

/** rocprof-sys files a kernel or copy under whatever its thread is doing when it completes, with its time on the GPU. */
const GPU_WORK = /\.kd\]?$|^MEMORY_COPY_|^Copy(Host|Device)To(Host|Device)$/;

/** Times are whole nanoseconds, but beyond 2^53 their sum is rounded. */
const ROUNDING = 1e-12;

interface Call {
  row: number;
  depth: number;
  level: number;
  children: number;
  childTime: number;
}

/**
 * The call paths of a table with what their direct children on the same threads add up to. The flat layout
 * leaves out the links under which a worker's calls hang, so there only the main thread's parents are certain.
 */
function callsOf(table: Table): Call[] {
  const isTree = table.domain === "timemory_node";
  const isClock = table.column("metric")!.map((metric) => WALL_CLOCK.test(metric));
  const isGpuWork = table.column("name")!.map((name) => GPU_WORK.test(name));
  const same = (name: "metric" | "rank" | "threads", a: number, b: number) =>
    table.cell(name, a) === table.cell(name, b);
  const calls: Call[] = [];
  const open: Call[] = [];
  for (let row = 0; row < table.length; row++) {
    if (!isClock.get(row) || (!isTree && table.cell("threads", row) !== "0")) continue;
    const depth = table.cell("depth", row) as number;
    const call = {
      row,
      depth,
      level: (table.cell("level", row) as number) ?? depth,
      children: 0,
      childTime: 0,
    };
    while (open.length > 0 && open.at(-1)!.level >= call.level) open.pop();
    const parent = open.at(-1);
    open.push(call);
    if (isGpuWork.get(row)) continue;
    // A call that never returned has no time.
    if (table.cell("calls", row)) calls.push(call);
    if (parent?.depth !== depth - 1 || parent.level !== call.level - 1) continue;
    if (!(["metric", "rank", "threads"] as const).every((name) => same(name, parent.row, row))) continue;
    parent.children++;
    parent.childTime += table.cell("value", row) ?? 0;
  }
  return calls;
}

/** Says whether all of them fit. */
function checkLayout(context: RuleContext, table: Table): boolean {
  const calls = callsOf(table);
  const timeOf = ({ row }: Call) => table.cell("value", row) ?? Number.POSITIVE_INFINITY;
  const overfull = calls.filter((call) => call.childTime > timeOf(call) * (1 + ROUNDING));
  context.examine(calls.length);
  for (const call of overfull) {
    const children = `its ${count(call.children, "child", "children")} took ${call.childTime} ns`;
    const message = `it took ${timeOf(call)} ns${call.children > 0 ? `, but ${children}` : ""}`;
    // A program's own regions need not nest, but none takes less than no time.
    context.report({
      message,
      at: { table, row: call.row },
      severity: timeOf(call) < 0 ? "error" : "warning",
    });
  }
  return overfull.length === 0;
}

export const childrenFit = defineRule({
  id: "system/children-fit",
  description:
    "In a wall-clock profile, the calls that a function makes on its own thread take no longer than it does. Unless a time is negative, this is a warning.",
  hint: "A region that is pushed inside a function and popped after it returns outlasts its parent.",
  undermines: ["durations"],
  needs: ["timemory_node", "timemory_row"],
  check(context) {
    for (const file of context.profile.files) {
      // A file may hold the same calls in both layouts, and one report of each is enough.
      const layouts = context.tables().filter((table) => table.file === file && table.complete);
      layouts.every((table) => checkLayout(context, table));
    }
    context.skip("the run has no wall-clock profile whose calls are known to be of one thread");
  },
});
