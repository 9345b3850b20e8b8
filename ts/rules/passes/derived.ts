import * as z from "zod/mini";
import { definitionOptions } from "../counters/shared/definitions.js";
import { defineRule } from "../rule.js";
import { DRIFT_OF_PASSES } from "../shared/counter-values.js";
import { toleratedShare } from "../shared/tolerance.js";
import { passesOf, sharePassIn, whyNoMerge } from "./shared/context.js";

export const derived = defineRule({
  id: "passes/derived",
  description: "A derived counter is near its expression, where other passes have the inputs.",
  severity: "warning",
  hint: "The passes did different work, or found the caches in another state. Collect a counter with its inputs in one pass.",
  undermines: ["counters"],
  options: z.extend(definitionOptions, {
    tolerance: toleratedShare(
      DRIFT_OF_PASSES,
      "The share by which they may differ, as what caches hold changes from pass to pass.",
    ),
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
      areJudged: (values, names) => sharePassIn(values)?.(names) ?? true,
    });
  },
});
