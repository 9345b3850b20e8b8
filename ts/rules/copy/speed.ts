import * as z from "zod/mini";
import { showDuration } from "../../support/wording.js";
import { defineRule } from "../rule.js";
import { tablesWith } from "../shared/tables.js";
import { TIME_ERRORS, timesOf } from "../shared/times.js";
import { tolerance } from "../shared/tolerance.js";

/** On this APU a copy to or from the host stays in the GPU's own memory. */
const SHARES_MEMORY = /MI300A/;

export const speed = defineRule({
  id: "copy/speed",
  description: "No copy is faster than any link or memory.",
  severity: "warning",
  hint: "The times may be those of only one piece of a larger copy. Do not work out a bandwidth from this record.",
  undermines: ["durations"],
  options: z.strictObject({
    hostGBps: tolerance(
      1000,
      "The top speed between host and device, in GB/s. PCIe 5.0 reaches 64, and no coherent link so far this much.",
    ),
    deviceGBps: tolerance(
      10_000,
      "The top speed of other copies, and of all on an MI300A, in GB/s. The memory of an MI355X reaches 8,000.",
    ),
  }),
  needs: ["memory_copy"],
  yieldsTo: [...TIME_ERRORS, "time/takes-time"],
  check(context) {
    const { profile, options } = context;
    for (const table of tablesWith(profile, "memory_copy", "bytes", "start", "end")) {
      const products = profile.companion(table, "agent")?.column("product_name")?.distinct() ?? [];
      const isApu = [...products].some((name) => SHARES_MEMORY.test(name));
      const isOverLink = table
        .column("name")
        ?.map((name) => !isApu && /HOST_TO_DEVICE|DEVICE_TO_HOST/.test(name));
      const { start, end } = timesOf(table);
      const sizes = table.column("bytes")!;
      context.scan(table, (row) => {
        const duration = end(row) - start(row);
        // A byte in a nanosecond is a GB/s.
        const rate = Number(sizes.get(row)) / duration;
        const limit = isOverLink?.get(row) ? options.hostGBps : options.deviceGBps;
        if (!(rate > limit && duration > 0)) return undefined;
        return `it moves ${sizes.get(row)} bytes in ${showDuration(duration)}, which is ${Math.round(rate)} GB/s; the limit is ${limit}`;
      });
    }
  },
});
