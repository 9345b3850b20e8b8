import * as z from "zod/mini";
import { describeRecord } from "../../model/describe.js";
import type { Table } from "../../model/table.js";
import { showDuration } from "../../support/wording.js";
import { defineRule, type RuleContext } from "../rule.js";
import { CallFinder, isIssuingApi } from "../shared/calls.js";
import { numbersIn } from "../shared/columns.js";
import { conflict } from "../shared/conflict.js";
import { tablesWith } from "../shared/tables.js";
import { TIME_ERRORS, timesOf } from "../shared/times.js";
import { tolerance } from "../shared/tolerance.js";
import { Waits } from "../shared/waits.js";

const WORK_DOMAINS = ["kernel_dispatch", "memory_copy"] as const;

const BLOCKING_COPY = /^hipMemcpy(DtoH|WithStream|FromSymbol|2D|3D)?(_spt)?$/;

const options = z.strictObject({
  toleranceNs: tolerance(
    250_000,
    "How far the GPU's clock may be ahead of the CPU's, in nanoseconds. They have differed by 209 µs in a healthy run.",
  ),
});

/** Finds the row of a copy's own call, if that returns only once the host has the data. */
function blockingCalls(copies: Table, hip: Table, calls: CallFinder): (row: number) => number | undefined {
  const isToHost = copies.column("name")?.map((name) => name.endsWith("_TO_HOST"));
  const blocks = hip.column("name")?.map((name) => BLOCKING_COPY.test(name));
  return (row) => {
    const call = isToHost?.get(row) ? calls.find(row) : undefined;
    return call?.table === hip && blocks?.get(call.row) ? call.row : undefined;
  };
}

function checkWork(
  context: RuleContext<z.infer<typeof options>>,
  table: Table,
  hip: Table,
  waits?: Waits,
): void {
  const calls = new CallFinder(context.profile, table, table.column("correlation_id")!);
  const { origin, end: returned } = timesOf(hip);
  const launchOf = calls.read((api) => (isIssuingApi(api) ? timesOf(api, origin).start : undefined));
  const threadOf = calls.read((api) => numbersIn(api, "thread"));
  const streamOf = numbersIn(table, "stream");
  const ownWait = table.domain === "memory_copy" ? blockingCalls(table, hip, calls) : undefined;
  const { end } = timesOf(table, origin);
  let examined = 0;
  for (let row = 0; row < table.length; row++) {
    const call = calls.numberOf(row);
    const launched = launchOf(call);
    if (Number.isNaN(launched)) continue;
    const wait =
      ownWait?.(row) ?? waits?.find(threadOf(call), streamOf?.(row) ?? 0, launched, ownWait !== undefined);
    if (wait === undefined) continue;
    examined++;
    const lag = end(row) - returned(wait);
    if (!(lag > context.options.toleranceNs)) continue;
    const waiter = { table: hip, row: wait };
    const message = `it ends ${showDuration(lag)} after the return of ${describeRecord(waiter)}, which waited for it`;
    context.report(conflict(message, { table, row }, waiter));
  }
  context.examine(examined);
}

export const beforeWait = defineRule({
  id: "time/before-wait",
  description:
    "A kernel or copy has ended when a HIP call that waits for it returns: a synchronization of its device or stream, or a blocking copy to the host.",
  severity: "warning",
  hint: "The GPU's clock is ahead of the CPU's, or the record's end is wrong. Do not line GPU work up with calls.",
  undermines: ["durations", "order"],
  options,
  needs: WORK_DOMAINS,
  yieldsTo: [...TIME_ERRORS, "time/calls-nest", "corr/api-unique", "time/within-run", "time/in-sequence"],
  check(context) {
    const { profile } = context;
    const waitsIn = new Map<Table, Waits | undefined>();
    context.skip("no traced HIP call is known to wait for a kernel or copy");
    for (const domain of WORK_DOMAINS) {
      for (const table of tablesWith(profile, domain, "correlation_id", "start", "end")) {
        const hip = profile.companion(table, "hip_api");
        if (!hip) continue;
        if (!waitsIn.has(hip)) waitsIn.set(hip, Waits.areIn(hip) ? new Waits(hip, profile) : undefined);
        const waits = waitsIn.get(hip);
        if (waits || domain === "memory_copy") checkWork(context, table, hip, waits);
      }
    }
  },
});
