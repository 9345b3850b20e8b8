import type { UserDocument } from "../../engine/config/document.js";
import { makePlan } from "../../engine/plan.js";
import { UsageError } from "../../support/errors.js";
import type { Layout } from "../layout.js";
import { parseSpec } from "../spec/read.js";
import type { Declaration } from "../spec/schema.js";
import { substitute, type Variables } from "../spec/variables.js";
import type { PlannedTest } from "../test-plan.js";
import { expandCausal } from "./causal.js";
import { expandCommand } from "./command.js";
import { Draft } from "./draft.js";
import { type Expansion, linkTests } from "./link.js";
import { expandModes } from "./modes.js";
import { expandPython } from "./python.js";
import { Site } from "./site.js";
import { expandValidation } from "./validation.js";

function expandOne(
  site: Site,
  declared: Declaration,
  index: number,
  others: readonly PlannedTest[],
): Expansion[] {
  const using = <D extends Declaration>(
    given: D,
    expand: (draft: Draft<D>) => PlannedTest[],
    more: Variables = {},
  ) => {
    const place = ["tests", index];
    const draft = new Draft(
      site,
      substitute(given, place, { ...site.variables, ...more }, site.document),
      place,
    );
    return [{ draft, tests: expand(draft) }];
  };
  switch (declared.kind) {
    case "modes":
      return using(declared, expandModes);
    case "causal":
      return using(declared, expandCausal);
    case "command":
      return using(declared, expandCommand);
    case "validation":
      return using(declared, (draft) => expandValidation(draft, others));
    case "python":
      return site.pythons().flatMap((python) =>
        using(declared, (draft) => expandPython(draft, python), {
          "python.version": () => python.version ?? "unknown",
          "python.executable": () => python.executable,
        }),
      );
  }
}

/** A misspelt rule is a mistake in the spec, and should not wait until the profiler has run. */
async function refuseBadChecks({ draft, tests }: Expansion): Promise<void> {
  try {
    for (const { check } of tests) if (check) await makePlan(check.options);
  } catch (error) {
    throw error instanceof UsageError ? draft.error(["check"], error.message) : error;
  }
}

/** Every test of a spec, in its order. Throws `UsageError`, with the place, for a mistake in it. */
export async function expandSpec(document: UserDocument, layout: Layout): Promise<PlannedTest[]> {
  const spec = parseSpec(document);
  const site = new Site(document, spec, layout);
  // Validations come second, so that one may stand before its test.
  const first = spec.tests.map((declared, index) =>
    declared.kind === "validation" ? undefined : expandOne(site, declared, index, []),
  );
  const subjects = first.flatMap((expansions) => expansions ?? []).flatMap(({ tests }) => tests);
  const expansions = spec.tests.flatMap(
    (declared, index) => first[index] ?? expandOne(site, declared, index, subjects),
  );
  for (const expansion of expansions) await refuseBadChecks(expansion);
  return linkTests(expansions, layout.outputs);
}
