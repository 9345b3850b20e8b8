import { shorten } from "../../support/wording.js";
import { lintRule } from "./shared/lint.js";

const MAX_LOCATIONS = 10;

export const cycles = lintRule({
  id: "catalogue/cycles",
  description: "No derived counter is defined by itself.",
  hint: "The profiler cannot evaluate any counter of the cycle.",
  judge({ cycles, definitions }, fault) {
    for (const cycle of cycles) {
      const members = cycle.slice(0, -1).map((name) => definitions.get(name)!);
      const at = members.slice(0, MAX_LOCATIONS).map(({ valueLocation }) => valueLocation);
      fault(members[0]!, `is defined by itself: ${shorten(cycle.join(" -> "), 400)}`, { at });
    }
  },
});
