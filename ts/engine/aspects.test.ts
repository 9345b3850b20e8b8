import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { generateRun } from "../../fixtures/index.js";
import { defineRule } from "../rules/rule.js";
import { scratchFolder } from "../testing/environment.js";
import { check } from "./check.js";
import { checkProfile } from "./check-profile.js";
import { FaultyRecords } from "./faulty-records.js";
import { makePlan } from "./plan.js";
import { syntheticProfile } from "./synthetic-profile.js";

const kernel = { dispatch_id: 1, name: "k", start: 10, end: 20, grid_size: 64 };
const values = ["A", "B", "C"].map((counter) => ({ counter, value: 1 }));

async function judge(records, options = {}) {
  return checkProfile(syntheticProfile({ csv: records }), await makePlan(options));
}

const verdictsOf = ({ aspects }) =>
  Object.fromEntries(aspects.map(({ aspect, counters, verdict }) => [counters?.join() ?? aspect, verdict]));

const saying = (...violations) => ({
  rules: "team/*",
  config: {
    plugins: violations.map((violation, index) =>
      defineRule({
        id: `team/rule-${index}`,
        description: "A test's.",
        undermines: ["counters"],
        check(context) {
          context.examine(1);
          context.report({ message: `fault ${index}`, ...violation });
        },
      }),
    ),
  },
});

test("a healthy run says what can be used, and what it holds", async () => {
  const [run] = (await check(generateRun(scratchFolder()).folder)).runs;
  expect(run.aspects.map(({ verdict }) => verdict)).toEqual(Array(4).fill("consistent"));
  expect(run.contents.gpus).toMatchObject([{ architecture: expect.stringMatching(/^gfx/) }]);
  expect(run.contents.records.kernel_dispatch).toBeGreaterThan(0);
});

test("a fault undermines only what rests on its record", async () => {
  const run = await judge({ kernel_dispatch: [kernel], hip_api: [{ name: "f", start: 9, end: 5 }] });
  expect(run.usable).toBe(
    "durations and the order of events are wrong; kernel counts are consistent; counters are not checked",
  );
  expect(run.aspects.find(({ aspect }) => aspect === "durations").reason).toMatch(/^time\/ordered: /);
  expect(run.aspects.at(-1).reason).toBe("the run has no counter values");
});

test("an aspect whose rules were left out is not checked", async () => {
  const run = await judge({ kernel_dispatch: [kernel] }, { rules: "time/ordered" });
  expect(verdictsOf(run)).toMatchObject({ "kernel-counts": "not-checked", durations: "consistent" });
});

test("each counter gets one verdict, its worst", async () => {
  const options = saying(
    { counters: ["A", "B"], severity: "warning" },
    { counters: ["A"], severity: "warning", dead: true },
  );
  const run = await judge({ counter_value: values }, options);
  expect(run.aspects.filter(({ counters }) => counters)).toMatchObject([
    { counters: ["A"], verdict: "wrong", dead: true, reason: "team/rule-1: fault 1" },
    { counters: ["B"], verdict: "doubtful", reason: "team/rule-0: fault 0" },
    { counters: ["C"], verdict: "consistent" },
  ]);
  expect(run.usable).toMatch(/^A is dead; B is doubtful; C is consistent; /);
});

test("a violation that names no counter is about all", async () => {
  const run = await judge({ counter_value: values }, saying({ severity: "warning" }, { counters: ["B"] }));
  expect(verdictsOf(run)).toMatchObject({ B: "wrong", "A,C": "doubtful" });
});

test("an accepted finding leaves its aspect doubtful, not consistent", async () => {
  const config = { accept: [{ rule: "time/ordered", reason: "known" }] };
  const run = await judge({ kernel_dispatch: [{ ...kernel, end: 5 }] }, { config });
  expect([run.ok, verdictsOf(run).durations]).toEqual([true, "doubtful"]);
});

test("a damaged file undermines the kernels only if no other file has them", async () => {
  const verdictAfterCutting = async (formats) => {
    const { folder } = generateRun(scratchFolder(), { formats });
    truncateSync(join(folder, "out_results.json"), 2000);
    return verdictsOf((await check(folder)).runs[0])["kernel-counts"];
  };
  expect(await verdictAfterCutting(["json"])).toBe("wrong");
  expect(await verdictAfterCutting(["json", "csv"])).toBe("consistent");
});

test("every record with a wrong time is known, but not one that only fails an expectation", async () => {
  const kernels = Array.from({ length: 30 }, (_, row) => ({ start: 10 + row, end: row < 25 ? 5 : 60 + row }));
  const profile = syntheticProfile({ csv: { kernel_dispatch: kernels } });
  const faulty = new FaultyRecords();
  const plan = await makePlan({ expect: { short: { select: "kernel_dispatch", each: "duration < 2" } } });
  await checkProfile(profile, plan, 1, faulty.note);
  expect([...faulty.of(profile.tables("kernel_dispatch")[0])]).toEqual(
    kernels.map(({ end }) => +(end === 5)),
  );
});

test("times that differ between files leave the counts and the counters usable", async () => {
  const [run] = (await check("fixtures/samples/faulty")).runs;
  expect(run.usable).toMatch(
    /^durations and the order of events are wrong; kernel counts, .* are consistent$/,
  );
});
