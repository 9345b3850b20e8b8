import * as z from "zod/mini";
import { TRACED_DOMAINS } from "../../model/domains/index.js";
import { traitsOf } from "../../model/format.js";
import { subtract } from "../../model/int.js";
import type { Table } from "../../model/table.js";
import { bisect } from "../../support/bisect.js";
import { sumOf } from "../../support/statistics.js";
import { count, showDuration } from "../../support/wording.js";
import { defineRule, type RuleContext } from "../rule.js";
import { lanesOf } from "../shared/lanes.js";
import { whyPaused } from "../shared/partial-trace.js";
import { TIME_ERRORS, type Times, timesOf } from "../shared/times.js";
import { tolerance } from "../shared/tolerance.js";

const DOMAINS = [...TRACED_DOMAINS, "counter_collection", "other_record"] as const;

const options = z.strictObject({
  idleNs: tolerance(
    600e9,
    "How long a run may always record nothing, in nanoseconds: ten minutes, for loading data or compiling.",
  ),
  idleFactor: tolerance(
    20,
    "It may also record nothing for this many times as long as its records span, so that long runs may pause longer.",
  ),
});

type Options = z.infer<typeof options>;

/** A stretch of time in which records start. `reach` is the latest of their ends. */
interface Stretch {
  first: number;
  last: number;
  reach: number;
  records: number;
}

/** Joins the stretches, which are in order, unless more than `idle` lies between them. */
function joined(stretches: readonly Stretch[], idle: number): Stretch[] {
  const result: Stretch[] = [];
  for (const next of stretches) {
    const open = result.at(-1);
    // A long kernel or wait bridges the time, if the run goes on where it ends.
    const isBridged = open && open.reach >= next.first - idle && open.reach <= next.reach + idle;
    if (open && (next.first - open.last <= idle || isBridged)) {
      open.last = next.last;
      open.reach = Math.max(open.reach, next.reach);
      open.records += next.records;
    } else result.push({ ...next });
  }
  return result;
}

function stretchesOf(timed: readonly [Table, Times][], idleNs: number): Stretch[] {
  const bySlot = new Map<number, Stretch>();
  for (const [table, { start, end }] of timed) {
    let [lastSlot, stretch] = [Number.NaN, undefined as Stretch | undefined];
    for (let row = 0; row < table.length; row++) {
      const time = start(row);
      if (Number.isNaN(time)) continue;
      const slot = Math.floor(time / idleNs);
      if (slot !== lastSlot) {
        if (!bySlot.has(slot)) bySlot.set(slot, { first: time, last: time, reach: time, records: 0 });
        [lastSlot, stretch] = [slot, bySlot.get(slot)];
      }
      if (time < stretch!.first) stretch!.first = time;
      if (time > stretch!.last) stretch!.last = time;
      stretch!.reach = Math.max(stretch!.reach, end(row) || time);
      stretch!.records++;
    }
  }
  return joined(
    [...bySlot.values()].sort((a, b) => a.first - b.first),
    idleNs,
  );
}

/** Any duration up to this may be that of a run's last kernel: a week. */
const LONGEST_NS = 7 * 86_400e9;

function checkTables(context: RuleContext<Options>, tables: Table[]): void {
  const { idleNs, idleFactor } = context.options;
  const { origin } = timesOf(tables.reduce((a, b) => (b.length > a.length ? b : a)));
  const timed = tables.map((table): [Table, Times] => [table, timesOf(table, origin)]);
  const stretches = stretchesOf(timed, Math.max(1, idleNs));
  const idle = Math.max(idleNs, idleFactor * sumOf(stretches, ({ first, last }) => last - first));
  const parts = joined(stretches, idle);
  if (parts.length === 0) return;
  const run = parts.reduce((a, b) => (b.records > a.records ? b : a));
  const rest = `the rest of the run, whose records start within ${showDuration(run.last - run.first)}`;
  const reported = new Set<Stretch>();
  for (const [table, { start, end }] of timed) {
    const lastEnd = Number(subtract(table.column("end")!.bounds()!.max, origin));
    if (parts.length === 1 && lastEnd - run.last <= idle) {
      context.examine(table.length);
      continue;
    }
    const lastStart = Number(subtract(table.column("start")!.bounds()!.max, origin));
    context.scan(table, (row) => {
      const isEarly = start(row) < run.first;
      if (isEarly || start(row) > run.last) {
        const distance = showDuration(isEarly ? run.first - start(row) : start(row) - run.last);
        const message = `it starts ${distance} ${isEarly ? "before" : "after"} ${rest}`;
        if (end(row) - start(row) > idle) return message;
        // Records that have moved together keep their durations. The one next to the gap stands for all.
        const part = parts[bisect(0, parts.length, (index) => parts[index]!.last < start(row))]!;
        if (start(row) !== (isEarly ? part.last : part.first) || reported.has(part)) return undefined;
        reported.add(part);
        const more =
          part.records > 1 ? `; ${count(part.records - 1, "more record")} on its side of the gap` : "";
        return { message: message + more, undermines: ["order"] };
      }
      // The program went on without waiting for it, and then nothing ever followed its end.
      const allowed = start(row) < lastStart && table.domain !== "marker_api" ? idle : LONGEST_NS;
      if (!(end(row) - run.last > allowed)) return undefined;
      return `it ends ${showDuration(end(row) - run.last)} after ${rest}`;
    });
  }
}

/** The processes of one file may have run at any time, on any machine. A join of passes does not name them. */
function isOfOneProcess(table: Table): boolean {
  return table.column("pid") ? lanesOf(table).count === 1 : !traitsOf(table.file).mixesPasses;
}

export const withinRun = defineRule({
  id: "time/within-run",
  description: "No record lies far outside the time that the rest of its run spans.",
  severity: "warning",
  hint: "Unless the program really idled so long, a clock stepped, or these records are of another run.",
  undermines: ["durations", "order"],
  options,
  needs: DOMAINS,
  yieldsTo: [...TIME_ERRORS, "time/calls-nest", "counters/match-dispatch", "legacy/host-times"],
  check(context) {
    const { profile } = context;
    const isTimed = (table: Table) =>
      !table.parent && table.column("start") && table.column("end") && isOfOneProcess(table);
    const all = context.tables().filter(isTimed);
    for (const source of profile.sources) {
      const tables = all.filter(
        (table) =>
          profile.sourceOf(table) === source &&
          !(table.domain === "counter_collection" && source.table("kernel_dispatch")),
      );
      const earliest = Math.min(...tables.map((table) => Number(table.column("start")!.bounds()!.min)));
      const latest = Math.max(...tables.map((table) => Number(table.column("end")!.bounds()!.max)));
      const isLong = latest - earliest > context.options.idleNs;
      const pause = isLong ? whyPaused(tables[0]!, profile) : undefined;
      if (pause) context.skip(pause);
      else if (isLong) checkTables(context, tables);
      else context.examine(sumOf(tables, (table) => table.length));
    }
  },
});
