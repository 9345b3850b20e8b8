import { defineRule } from "../rule.js";
import { architectureOptions, scanGfx9 } from "./gfx9.js";

const MAX_WAVES = 32;

export const waveCount = defineRule({
  id: "pcs/wave-count",
  description: "On gfx9, a stochastic sample counts at most 32 waves on its compute unit.",
  hint: "The sample was decoded for another architecture.",
  undermines: [],
  options: architectureOptions,
  needs: ["pc_sample_stochastic"],
  check(context) {
    scanGfx9(context, (table) => (row) => {
      const waves = table.cell("wave_count", row);
      if (waves === undefined) return null;
      return waves < 0 || waves > MAX_WAVES
        ? `its wave count is ${waves}, outside 0 to ${MAX_WAVES}`
        : undefined;
    });
  },
});
