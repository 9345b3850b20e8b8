import * as z from "zod/mini";
import { describeRecord } from "../../model/describe.js";
import type { Row, Table } from "../../model/table.js";
import { showDuration } from "../../support/wording.js";
import { defineRule } from "../rule.js";
import { CallFinder, isIssuingApi } from "../shared/calls.js";
import { conflict } from "../shared/conflict.js";
import { tablesWith } from "../shared/tables.js";
import { TIME_ERRORS, timesOf } from "../shared/times.js";
import { tolerance } from "../shared/tolerance.js";
import { Waits } from "../shared/waits.js";

const WORK_DOMAINS = ["kernel_dispatch", "memory_copy"] as const;

const BLOCKING_COPY = /^hipMemcpy(DtoH|WithStream|FromSymbol|2D|3D)?(_spt)?$/;

/** Such a call returns only once the host has the data. */
function blocksOn({ table, row }: Row, call: Row): boolean {
  return (
    table.domain === "memory_copy" &&
    Boolean(table.cell("name", row)?.endsWith("_TO_HOST")) &&
    BLOCKING_COPY.test(call.table.cell("name", call.row) ?? "")
  );
}

export const beforeWait = defineRule({
  id: "time/before-wait",
  description:
    "A kernel or copy has ended when a HIP call that waits for it returns: a synchronization of its device or stream, or a blocking copy to the host.",
  severity: "warning",
  hint: "The GPU's clock is ahead of the CPU's, or the record's end is wrong. Do not line GPU work up with calls.",
  undermines: ["durations", "order"],
  options: z.strictObject({
    toleranceNs: tolerance(
      250_000,
      "How far the GPU's clock may be ahead of the CPU's, in nanoseconds. They have differed by 209 µs in a healthy run.",
    ),
  }),
  needs: WORK_DOMAINS,
  dependsOn: [...TIME_ERRORS, "time/calls-nest", "corr/api-unique"],
  yieldsTo: ["time/within-run", "time/in-sequence"],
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
        if (!waits && domain !== "memory_copy") continue;
        const calls = new CallFinder(profile, table, table.column("correlation_id")!);
        const { origin, end: returned } = timesOf(hip);
        const launches = new Map(
          calls.tables.filter(isIssuingApi).map((issuing) => [issuing, timesOf(issuing, origin).start]),
        );
        const { end } = timesOf(table, origin);
        for (let row = 0; row < table.length; row++) {
          const [work, call] = [{ table, row }, calls.find(row)];
          const launched = call && launches.get(call.table)?.(call.row);
          if (!call || launched === undefined) continue;
          const wait = blocksOn(work, call) ? call.row : waits?.find(work, call, launched);
          if (wait === undefined) continue;
          context.examine(1);
          const lag = end(row) - returned(wait);
          if (!(lag > context.options.toleranceNs)) continue;
          const waiter = { table: hip, row: wait };
          const message = `it ends ${showDuration(lag)} after the return of ${describeRecord(waiter)}, which waited for it`;
          context.report(conflict(message, work, waiter));
        }
      }
    }
  },
});
