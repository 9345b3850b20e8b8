import { defineRule } from "../rule.js";
import { definitionOptions } from "./shared/definitions.js";

export const derived = defineRule({
  id: "counters/derived",
  description: "A derived counter equals its expression, where the dispatch has the inputs to recompute it.",
  hint: "`rocprof-check counters lint` finds expressions that the profiler computes wrongly.",
  undermines: ["counters"],
  options: definitionOptions,
  needs: ["counter_value"],
  dependsOn: ["counters/finite"],
  // Imported on demand, so that a run without counters does not load the expression language.
  check: async (context) => (await import("./derived/recompute.js")).checkDerived(context),
});
