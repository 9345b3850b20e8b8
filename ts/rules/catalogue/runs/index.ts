import * as z from "zod/mini";
import { defineRule } from "../../rule.js";
import { runOptions } from "../options.js";

// The checks are imported when a run has counters, which keeps start-up short for the others.

export const availableRule = defineRule({
  id: "counters/available",
  description: "Every collected counter exists on the architecture of its GPU.",
  hint: "If the run used extra counters, or another release of ROCm, name its files with --catalogue.",
  options: runOptions,
  needs: ["counter_value"],
  check: async (context) => (await import("./existence.js")).checkCollected(context),
});

export const requestedRule = defineRule({
  id: "counters/requested",
  description: "Every counter that the profiler's input file asks for exists on the architecture.",
  hint: "`rocprof-check counters list --arch NAME` shows what the architecture has.",
  options: z.extend(runOptions, { input: z.optional(z.string()) }),
  async check(context) {
    if (context.options.input === undefined && context.tables("counter_request").length === 0) {
      return context.skip("no input file was named, as a path or in the option `input`");
    }
    await (await import("./existence.js")).checkRequested(context);
  },
});

export const derivedRule = defineRule({
  id: "counters/derived",
  description: "A derived counter equals its expression, where the dispatch has the inputs to recompute it.",
  hint: "`rocprof-check counters lint` finds expressions that the profiler computes wrongly.",
  options: runOptions,
  needs: ["counter_value"],
  dependsOn: ["counters/finite"],
  check: async (context) => (await import("./derived.js")).checkDerived(context),
});

export const wavesRule = defineRule({
  id: "counters/waves",
  description: "The waves counted for a dispatch are as many as its grid needs.",
  severity: "warning",
  hint: "Other work on the GPU, preemption, or counters that cover only part of the chip can cause this.",
  needs: ["counter_value"],
  check: async (context) => (await import("./waves.js")).checkWaves(context),
});

export const waveCyclesRule = defineRule({
  id: "counters/wave-cycles",
  description: "A dispatch that ran waves also counted wave cycles.",
  severity: "warning",
  hint: "SQ_WAVE_CYCLES is not counting on this GPU, so occupancy and all else derived from it is wrong.",
  needs: ["counter_value"],
  check: async (context) => (await import("./waves.js")).checkWaveCycles(context),
});

export const runRules = [availableRule, requestedRule, derivedRule, wavesRule, waveCyclesRule];
