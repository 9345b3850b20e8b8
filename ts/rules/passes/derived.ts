import * as z from "zod/mini";
import { definitionOptions } from "../counters/shared/definitions.js";
import { defineRule } from "../rule.js";
import { passesOf, sharePassIn, whyNoMerge } from "./shared/context.js";

/** Counts of events repeat from one execution to the next. Counts of cycles can differ severalfold. */
const COUNTS_CYCLES = /^GRBM_|CYCLE|BUSY|ACTIVE|WAIT|STALL|IDLE|LEVEL|LATENCY|ACCUM|GATE/i;

export const derived = defineRule({
  id: "passes/derived",
  description: "A derived counter is near its expression, where other passes have the inputs.",
  severity: "warning",
  hint: "The passes did different work, or found the caches in another state. Collect a counter with its inputs in one pass.",
  undermines: ["counters"],
  options: z.extend(definitionOptions, {
    tolerance: z
      ._default(z.number().check(z.nonnegative()), 0.15)
      .check(z.describe("The share by which they may differ, as what caches hold changes from pass to pass.")),
  }),
  inheritsOptionsOf: "counters/derived",
  acrossPasses: true,
  dependsOn: ["passes/joined"],
  yieldsTo: ["passes/laws"],
  async check(context) {
    const reason = whyNoMerge(passesOf(context));
    if (reason) return context.skip(reason);
    const { checkDerived } = await import("../counters/derived/recompute.js");
    await checkDerived(context, {
      tolerance: context.options.tolerance,
      isDue: (values, name, inputs) =>
        sharePassIn(values)?.([name, ...inputs]) === false && !inputs.some((input) => COUNTS_CYCLES.test(input)),
    });
  },
});
