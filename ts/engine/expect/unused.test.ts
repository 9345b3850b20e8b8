import { expect, test } from "vitest";
import { passFiles } from "../../../fixtures/passes.js";
import { checkFiles } from "../../testing/passes.js";

const findingsOn = async (gate, config = {}) =>
  (await checkFiles(passFiles(), { expect: { gate: { optional: true, ...gate } }, config })).findings;

test.each([
  [
    { select: "counter_collection", each: "TCC_HIT_sun > 0" },
    'no counter TCC_HIT_sun; did you mean "TCC_HIT_sum"?',
  ],
  [{ select: "merged_dispatch", each: "TCC_HIT_sun > 0" }, "no pass has the counter TCC_HIT_sun"],
  [{ select: "counter_value", where: { counter: "FETCH_SIZ" } }, 'did you mean "FETCH_SIZE"?'],
  [{ select: "memory_copy", scope: "job" }, "found no memory_copy records"],
])("an optional expectation that applied in no run warns: %j", async (gate, reason) => {
  const findings = await findingsOn(gate);
  expect(findings).toEqual([
    expect.stringContaining("warning config/unused-expectation: expect/gate applied to no run"),
  ]);
  expect(findings[0]).toContain(reason);
  expect(await findingsOn(gate, { rules: { "config/unused-expectation": "off" } })).toEqual([]);
});

test("one that applied in some run does not, nor one whose column the format lacks", async () => {
  expect(await findingsOn({ select: "counter_collection", each: "TCC_HIT_sum > 0" })).toEqual([]);
  expect(await findingsOn({ select: "counter_collection", each: "grid_x > 0" })).toEqual([]);
});
