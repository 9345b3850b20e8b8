import { defineRule } from "../rule.js";

export const joined = defineRule({
  id: "passes/joined",
  description:
    "rocprofiler-compute's `pmc_perf.csv` equals its passes, cell for cell, and times that it copied equal their source.",
  hint: "A file was changed after the join, or is from another profiling run. Profile again into an empty folder.",
  undermines: ["counters"],
  acrossPasses: true,
  check: async (context) => (await import("./joined/check.js")).checkJoined(context),
});
