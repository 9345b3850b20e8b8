import { CONSTANTS } from "../../counters/catalogue/constants.js";
import { nodesOf } from "../../counters/expression/syntax.js";
import { didYouMean } from "../../support/suggest.js";
import { lintRule } from "./shared/lint.js";

export const references = lintRule({
  id: "catalogue/references",
  description: "Every name in an expression is defined on each architecture of that expression.",
  hint: "Mend the spelling, or leave out the architectures that lack the counter.",
  judge(scope, fault, { mayBeExtraCounters }) {
    const { definitions, dialect } = scope;
    for (const [counter, tree] of scope.trees) {
      const definition = definitions.get(counter)!;
      const others = () => [...definitions.keys(), ...CONSTANTS[dialect]].filter((name) => name !== counter);
      for (const node of nodesOf(tree)) {
        if (!("name" in node) || node.name.includes(":")) continue;
        const { name } = node;
        const usesInstances = node.type === "fold" || (node.type === "name" && node.instance !== undefined);
        if (!scope.has(name)) {
          const advice = () =>
            mayBeExtraCounters
              ? "; if these are extra counters, name their catalogue before this file"
              : didYouMean(name, others());
          fault(definition, `uses ${name}, which is not defined there`, { advice });
        } else if (usesInstances && definitions.get(name)?.expression !== "") {
          fault(definition, `uses ${node.text}, but only a basic counter has instances`);
        }
      }
    }
  },
  whyInconclusive: ({ mayBeExtraCounters }, { isComplete }) =>
    mayBeExtraCounters && !isComplete
      ? "these look like extra counters; name their catalogue with --catalogue"
      : undefined,
});
