import { didYouMean } from "../../support/suggest.js";
import { shorten } from "../../support/wording.js";
import { CONSTANTS } from "../catalogue/constants.js";
import { nodesOf } from "../expression/syntax.js";
import type { Fault } from "./findings.js";
import type { Scope } from "./scope.js";

const MAX_CYCLE_LOCATIONS = 10;

export function* referenceFaults(scope: Scope, isExtraAlone: boolean): Iterable<Fault> {
  for (const [counter, tree] of scope.trees) {
    const locations = [scope.definitions.get(counter)!.valueLocation];
    const fault = { check: "references", severity: "error", counter, locations } as const;
    for (const node of nodesOf(tree)) {
      if (!("name" in node) || node.name.includes(":")) continue;
      const { name } = node;
      if (!scope.has(name)) {
        const advice = () =>
          isExtraAlone
            ? "; if these are extra counters, name their catalogue before this file"
            : didYouMean(
                name,
                [...scope.definitions.keys(), ...CONSTANTS[scope.dialect]].filter(
                  (other) => other !== counter,
                ),
              );
        yield { ...fault, message: `uses ${name}, which is not defined there`, advice };
      } else if (node.type === "fold" || (node.type === "name" && node.instance !== undefined)) {
        const isBasic = scope.definitions.get(name)?.expression === "";
        if (!isBasic)
          yield { ...fault, message: `uses ${node.text}, but only a basic counter has instances` };
      }
    }
  }
}

export function* cycleFaults({ cycles, definitions }: Scope): Iterable<Fault> {
  for (const cycle of cycles) {
    yield {
      check: "cycles",
      severity: "error",
      counter: cycle[0]!,
      message: `is defined by itself: ${shorten(cycle.join(" -> "), 400)}`,
      locations: cycle
        .slice(0, -1)
        .slice(0, MAX_CYCLE_LOCATIONS)
        .map((name) => definitions.get(name)!.valueLocation),
    };
  }
}
