import { NO_ROW } from "../../model/row-index.js";
import { defineRule } from "../rule.js";
import { DispatchValues } from "./shared/dispatch-values.js";
import { tablesWith, WAVE_COUNTERS } from "./shared/wave-counters.js";

const CYCLE_COUNTERS = ["SQ_WAVE_CYCLES", "SQ_WAVE_CYCLES_sum"];

export const waveCycles = defineRule({
  id: "counters/wave-cycles",
  description: "A dispatch that ran waves also counted wave cycles.",
  severity: "warning",
  hint: "SQ_WAVE_CYCLES is not counting on this GPU, so occupancy and all else derived from it is wrong.",
  undermines: ["counters"],
  needs: ["counter_value"],
  check(context) {
    for (const table of tablesWith(context, WAVE_COUNTERS, CYCLE_COUNTERS)) {
      const dispatch = new DispatchValues(table, [...WAVE_COUNTERS, ...CYCLE_COUNTERS]);
      const { rows, sums, names } = dispatch;
      const firstPresent = (from: number, to: number) => {
        for (let slot = from; slot < to; slot++) if (rows[slot] !== NO_ROW) return slot;
        return undefined;
      };
      dispatch.forEach(() => {
        const waves = firstPresent(0, WAVE_COUNTERS.length);
        const cycles = firstPresent(WAVE_COUNTERS.length, names.length);
        if (waves === undefined || cycles === undefined) return;
        context.examine(1);
        if (sums[cycles] !== 0 || !(sums[waves]! > 0)) return;
        context.report({
          message: `is 0, though ${names[waves]} is ${sums[waves]} and a wave takes at least one cycle`,
          at: [cycles, waves].map((slot) => ({ table, row: rows[slot]! })),
        });
      });
    }
  },
});
