import type { Definition } from "../../counters/catalogue/file.js";
import { lintRule } from "./shared/lint.js";
import { fieldFault } from "./syntax.js";

export const sharedEvents = lintRule({
  id: "catalogue/shared-events",
  description: "No two basic counters of an architecture count the same event.",
  severity: "warning",
  hint: "Unless one is meant as an alias, an event number was copied by mistake.",
  judge({ firsts }, fault) {
    const byEvent = new Map<string, Definition>();
    for (const counter of firsts.values()) {
      if (counter.expression || counter.isConstant || fieldFault(counter)) continue;
      const key = `${counter.block} event ${BigInt(counter.event)}`;
      const twin = byEvent.get(key);
      if (!twin) byEvent.set(key, counter);
      else
        fault(counter, `counts ${key}, as ${twin.name} does`, {
          at: [counter.valueLocation, twin.valueLocation],
        });
    }
  },
});
