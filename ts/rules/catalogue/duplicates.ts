import { lintRule } from "./shared/lint.js";

export const duplicates = lintRule({
  id: "catalogue/duplicates",
  description: "No name is defined twice for one architecture.",
  hint: "Remove one definition, or give it other architectures.",
  judge(scope, fault) {
    const outcome = `the profiler uses the first${scope.dialect === "sdk" ? "" : " or will not load"}`;
    const seen = new Set<string>();
    for (const definition of scope.all) {
      const { name, location, valueLocation } = definition;
      const first = scope.firsts.get(name)!;
      if (seen.has(name)) {
        // Two definitions under one name share its line.
        const isOneEntry = first.location.file === location.file && first.location.line === location.line;
        const at = isOneEntry ? [first.valueLocation, valueLocation] : [first.location, location];
        fault(definition, `is defined twice; ${outcome}`, first === definition ? {} : { at });
      } else if (scope.isConstant(name)) {
        fault(definition, `is also a constant, which comes first; ${outcome}`, { at: [location] });
      }
      seen.add(name);
    }
  },
});
