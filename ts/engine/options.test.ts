import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { check, defineRule, formatReport, openRun } from "../index.js";
import { scratchFolder } from "../testing/environment.js";

const GOOD = "fixtures/samples/good";

test.each([
  [{ requires: "scratch_memory" }, 'there is no option "requires"; did you mean "require"?'],
  [{ rules: [5] }, "the option rules must be text or a list of texts"],
  [{ strict: "false" }, "the option strict must be true or false"],
  ["fixtures/samples/faulty", "give several paths as one list"],
])("the options %j are refused", async (options, message) => {
  const refusal = { name: "UsageError", message: expect.stringContaining(message) };
  await expect(check(GOOD, options)).rejects.toMatchObject(refusal);
  await expect((await openRun(GOOD)).check(options)).rejects.toMatchObject(refusal);
});

test("a config may be named by its URL", async () => {
  const config = pathToFileURL(join(scratchFolder({ "c.yaml": "require: scratch_memory" }), "c.yaml"));
  const { runs } = await check(GOOD, { config, rules: "expect" });
  expect(runs[0].results).toMatchObject([{ rule: "expect/require-scratch_memory", status: "failed" }]);
});

test("the report of an opened run is formatted as that of its folder", async () => {
  const ofRun = await (await openRun(GOOD)).check();
  expect(await formatReport(ofRun, "json")).toBe(await formatReport(await check(GOOD), "json"));
});

test.each([
  ["durration", "crashed", ['kernel_dispatch has no field "durration"; did you mean "duration"?']],
  ["duration", "passed", []],
  ["bytes", "passed", []],
  ["toJSON", "passed", []],
])("a rule that reads the field %s has %s", async (field, status, messages) => {
  const rule = defineRule({
    id: "team/reads",
    description: "",
    check: ({ records }) => void Array.from(records("kernel_dispatch"), (kernel) => kernel[field]),
  });
  const { runs } = await check(GOOD, { config: { plugins: [rule] }, rules: "team" });
  expect(runs[0].results).toMatchObject([{ status, findings: messages.map((message) => ({ message })) }]);
});

test("a choice of rules is not failed by a fault that only another family judges", async () => {
  const rules = "time/*,kernel/*,copy/*,corr/*,counters/*,structure/*";
  const [run] = (await check("fixtures/samples/faulty", { rules })).runs;
  expect(run.results.filter(({ rule }) => /^(cross|stats)\//.test(rule))).toEqual([]);
});
