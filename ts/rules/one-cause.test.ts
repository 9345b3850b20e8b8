import { expect, test } from "vitest";
import { checkProfile } from "../engine/check-profile.js";
import { makePlan } from "../engine/plan.js";
import { syntheticProfile } from "../engine/synthetic-profile.js";
import { BUILT_IN_RULES } from "./index.js";

test("rules defer only to rules that exist, and never in a circle", () => {
  const rules = new Map(BUILT_IN_RULES.map((rule) => [rule.id, rule]));
  const sound = new Set();
  function visit(id, path) {
    expect(rules.has(id) && !path.includes(id), [...path, id].join(" > ")).toBe(true);
    const { dependsOn = [], yieldsTo = [] } = rules.get(id);
    if (!sound.has(id)) for (const other of [...dependsOn, ...yieldsTo]) visit(other, [...path, id]);
    sound.add(id);
  }
  for (const id of rules.keys()) visit(id, []);
});

test("a choice of one family brings in no other, but for the rules on unreadable and mixed files", () => {
  const familyOf = (id) => id.split("/")[0];
  const broughtIn = BUILT_IN_RULES.flatMap(({ id, dependsOn = [] }) =>
    dependsOn.filter((other) => familyOf(other) !== familyOf(id)),
  );
  expect(new Set(broughtIn)).toEqual(new Set(["structure/readable", "structure/sections", "cross/same-run"]));
});

test("a rule yields to another's warning, unless that one is not run or the user has named this one", async () => {
  // The clock steps back, so that the third kernel lands on the first.
  const kernel_dispatch = [10, 20, 11, 12].map((start, row) => ({
    queue: 1,
    dispatch_id: row + 1,
    start: start * 1e6,
    end: start * 1e6 + (row === 0 ? 5e6 : 900),
  }));
  const overlapWith = async (options) => {
    const { results } = await checkProfile(
      syntheticProfile({ csv: { kernel_dispatch } }),
      await makePlan(options),
    );
    return results.find(({ rule }) => rule === "kernel/overlap");
  };
  expect(await overlapWith({})).toMatchObject({
    status: "not-applicable",
    summary: "time/in-sequence warned",
  });
  expect((await overlapWith({ skip: "time/in-sequence" })).status).toBe("warned");
  expect((await overlapWith({ rules: ["kernel/overlap", "time/in-sequence"] })).status).toBe("warned");
  expect((await overlapWith({ config: { rules: { "kernel/overlap": "error" } } })).status).toBe("failed");
  const accept = [{ rule: "kernel/overlap", reason: "known" }];
  expect(await overlapWith({ config: { accept } })).toMatchObject({ status: "passed", accepted: 1 });
});
