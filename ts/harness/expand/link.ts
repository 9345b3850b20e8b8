import { dirname } from "node:path";
import { offer } from "../../support/suggest.js";
import type { PlannedTest } from "../test-plan.js";
import type { Draft } from "./draft.js";

export interface Expansion {
  draft: Draft;
  tests: PlannedTest[];
}

function refuseClashes(expansions: readonly Expansion[], outputs: string): void {
  const names = new Set<string>();
  const owners = new Map<string, { draft: Draft; name: string }>();
  for (const { draft, tests } of expansions) {
    for (const { name, folder } of tests) {
      if (names.has(name))
        throw draft.error(["name"], `a second test is called "${name}"; give it another name`);
      names.add(name);
      if (!owners.has(folder)) owners.set(folder, { draft, name });
    }
  }
  for (const { draft, tests } of expansions) {
    for (const { name, folder } of tests) {
      for (let above = folder; above !== outputs; above = dirname(above)) {
        const owner = owners.get(above);
        if (owner && owner.draft !== draft) {
          throw draft.error(["name"], `"${name}" would write into the output folder of "${owner.name}"`);
        }
      }
    }
  }
}

/**
 * Turns what each test depends on into names of expanded tests, and leaves out a test that needs one that is
 * left out. A declaration's name stands for all its tests.
 */
export function linkTests(expansions: readonly Expansion[], outputs: string): PlannedTest[] {
  refuseClashes(expansions, outputs);
  const drafts = new Map(expansions.flatMap(({ draft, tests }) => tests.map((test) => [test, draft])));
  const groups = new Map<string, PlannedTest[]>();
  for (const { draft, tests } of expansions) {
    const { name } = draft.declared;
    if (name) groups.set(name, [...(groups.get(name) ?? []), ...tests]);
  }
  for (const test of drafts.keys()) groups.set(test.name, [test]);

  const linked = new Set<PlannedTest>();
  const chain = new Set<PlannedTest>();
  const link = (test: PlannedTest) => {
    if (linked.has(test)) return;
    const refuse = (problem: string) => drafts.get(test)!.error(["dependsOn"], problem);
    if (chain.has(test)) {
      const circle = [...[...chain].slice([...chain].indexOf(test)), test].map(({ name }) => name);
      throw refuse(`tests depend on each other in a circle: ${circle.join(" -> ")}`);
    }
    chain.add(test);
    const needed = test.dependsOn.flatMap((name) => {
      const group = groups.get(name);
      if (!group) throw refuse(`there is no test "${name}"${offer(name, [...groups.keys()])}`);
      group.forEach(link);
      if (group.every(({ skip }) => skip)) test.skip ??= `it needs ${name}, which is left out`;
      return group;
    });
    test.dependsOn = [...new Set(needed.map(({ name }) => name))];
    chain.delete(test);
    linked.add(test);
  };
  for (const test of drafts.keys()) link(test);
  return [...drafts.keys()];
}
