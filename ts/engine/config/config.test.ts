import { truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { generateRun } from "../../../fixtures/index.js";
import { defineRule } from "../../rules/rule.js";
import { cli, scratchFolder } from "../../testing/environment.js";
import { examplesOf } from "../../testing/manual.js";
import { check } from "../check.js";
import { openJob } from "../job.js";
import { checkSynthetic, resultsOf } from "../jobs.testing.js";
import { makePlan } from "../plan.js";
import { openRun } from "../run.js";

const slow = defineRule({
  id: "team/slow",
  description: "No kernel is slow.",
  options: z.object({ limit: z.number().default(10), catalogue: z.string().optional() }),
  check({ records, report, options }) {
    for (const at of records("kernel_dispatch"))
      if (at.duration > options.limit) report({ message: "slow", at });
  },
});
const runOf = (...names) => ({
  json: { kernel_dispatch: names.map((name) => ({ name, start: 0, end: 20 })) },
});
const judge = (config, runs = { a: runOf("k") }, options = {}) =>
  checkSynthetic(runs, { config: { plugins: [slow], ...config }, rules: "team/*", ...options });
const configFile = (text, files = {}) => join(scratchFolder({ "c.yaml": text, ...files }), "c.yaml");

describe("rule settings", () => {
  test.each([
    [{}, "failed"],
    [{ "team/slow": "warning" }, "warned"],
    [{ "team/slow": "warning", "team/*": "error" }, "warned"],
    [{ "*": "error", team: "warning" }, "warned"],
    [{ "*": { options: { limit: 20 } } }, "passed"],
  ])("%j leaves it %s", async (rules, status) => {
    expect(resultsOf(await judge({ rules }), "team/slow")).toMatchObject([{ status }]);
  });

  test("a rule that is off runs only when asked for by its id", async () => {
    const config = { rules: { "team/slow": "off" } };
    await expect(judge(config)).rejects.toThrow("no rule is left");
    expect((await judge(config, undefined, { rules: "team/slow" })).ok).toBe(false);
  });

  test("a rule that needs options is not applicable without them", async () => {
    const plugins = [{ ...slow, options: z.object({ limit: z.number() }) }];
    expect(resultsOf(await judge({ plugins }), "team/slow")).toMatchObject([{ status: "not-applicable" }]);
  });

  test("the catalogue goes to each rule that takes one, and the call's wins", async () => {
    const path = configFile("catalogue: defs.yaml", { "defs.yaml": "" });
    const catalogueOf = async (options) =>
      (await makePlan({ config: { extends: path, plugins: [slow] }, ...options })).available.get("team/slow")
        .options.catalogue;
    expect(await catalogueOf({})).toBe(join(path, "../defs.yaml"));
    expect(await catalogueOf({ catalogue: path })).toBe(path);
  });

  test("a built-in rule's path is relative to the config, and a glob's options go to the rules that have them", async () => {
    const config = configFile("rules:\n  counters:\n    options: {input: pmc.txt}");
    const { available } = await makePlan({ config });
    expect(available.get("counters/requested").options.input).toBe(join(config, "../pmc.txt"));
    expect(available.get("counters/derived").options).not.toHaveProperty("input");
  });

  test("a config adds to those that it extends, even in a circle", async () => {
    const base = "extends: ../c.yaml\nrequire: hip_api\nrules: {time/ordered: off, stats: off}";
    const config = configFile("extends: [sub/base.yaml]\nrules: {time/*: warning}", {
      "sub/base.yaml": base,
    });
    const { available } = await makePlan({ config });
    expect(available.get("time/ordered").severity).toBe("warning");
    expect([available.has("expect/require-hip_api"), available.has("stats/match-records")]).toEqual([
      true,
      false,
    ]);
  });
});

describe("acceptances", () => {
  const runs = { rank0: runOf(...Array(30).fill("warm_up(int)"), "real"), rank1: runOf("other") };
  const accepting = (filters, options) =>
    judge({ accept: [{ rule: "team/slow", reason: "known", ...filters }] }, runs, options);

  test("keep the counts exact, and other findings still fail", async () => {
    const report = await accepting({ message: "warm_up(" });
    expect(resultsOf(report, "team/slow")).toMatchObject([
      { status: "failed", accepted: 30, violations: 1, findings: [{ message: "real: slow" }] },
      { violations: 1 },
    ]);
    expect(report.results).toMatchObject([{ rule: "config/unused-acceptance", status: "passed" }]);
  });

  test.each([{ run: { matches: "0$" } }, { file: "rank0.json" }])("%j takes one run", async (filters) => {
    expect((await accepting(filters)).runs.map(({ ok }) => ok)).toEqual([true, false]);
  });

  test.each([
    ["slice-ends-before-start", "kernel/overlap", "float*): it starts 700 ns before the end of dispatch 1"],
    ["json-bad-utf8", "structure/encoding", '0xFF after `2ihipStream_t","name":"stream","value":"` is not'],
  ])("one in an earlier release's words still covers %s", async (fault, rule, message) => {
    const { folder } = generateRun(scratchFolder(), { fault });
    const report = await check(folder, { config: { accept: [{ rule, message, reason: "known" }] } });
    expect(report.runs[0].results.find((result) => result.rule === rule)).toMatchObject({ accepted: 1 });
    expect(JSON.stringify(await check(folder))).not.toContain(JSON.stringify(message).slice(1, -1));
  });

  test("one that matches nothing warns at its line, unless its rule was left out", async () => {
    const config = configFile("accept:\n  - rule: time/ordered\n    reason: an old driver\n");
    const { folder } = generateRun(scratchFolder());
    const report = await check(folder, { config });
    expect(report).toMatchObject({
      ok: true,
      results: [{ status: "warned", findings: [{ locations: [{ file: config, line: 2 }] }] }],
    });
    expect((await check(folder, { config, strict: true })).ok).toBe(false);
    expect((await check(folder, { config, skip: "time" })).results).toEqual([]);
  });
});

describe("a team's rule file", () => {
  const source = `import { defineRule } from "rocprof-check";
type Unused = { stripped: true };
export const broken = defineRule({ id: "team/broken", description: "", check({ records }) {
  records("kernel_dispach");
} });
export default [defineRule({ id: "team/counts", description: "", check: ({ examine }) => examine(1) })];`;

  test("that throws crashes at its line, and the other rules still run", () => {
    const config = configFile("plugins: [rules.ts]", { "rules.ts": source });
    const { status, stdout } = cli([
      "check",
      "fixtures/samples/good",
      "--config",
      config,
      "--rules",
      "team",
      "--format",
      "json",
    ]);
    expect(status).toBe(1);
    const crash = {
      message: expect.stringContaining('did you mean "kernel_dispatch"'),
      locations: [{ file: expect.stringMatching(/rules\.ts$/), line: 4 }],
    };
    expect(JSON.parse(stdout).runs[0].results).toMatchObject([
      { status: "passed" },
      { status: "crashed", findings: [crash] },
    ]);
    expect(cli(["rules", "team", "--config", config]).stdout).toMatch(/^team\/counts +error.*\nteam\/broken/);
  });

  test("takes the place of a built-in rule with its id, but not of another of the team's", async () => {
    const own = { ...slow, id: "time/in-sequence", dependsOn: ["kernel/overlap"] };
    const { runs } = await check(generateRun(scratchFolder()).folder, { config: { plugins: [own] } });
    expect(runs[0].results.filter(({ rule }) => rule === own.id)).toMatchObject([
      {
        status: "failed",
        findings: expect.arrayContaining([expect.objectContaining({ severity: "error" })]),
      },
    ]);
    const twice = makePlan({ config: { plugins: [own, { ...own }] } });
    await expect(twice).rejects.toThrow("there is already a rule time/in-sequence");
  });

  test.each([
    [{ id: "Slow" }, "id: it must be family/name"],
    [{ id: "structure/readable" }, "there is already a rule structure/readable"],
    [{ check: undefined }, "check: it must be a function"],
    [{ need: [] }, 'need: unknown key; did you mean "needs"?'],
    [{ needs: ["hip"] }, 'needs[0]: "hip" is not known; did you mean "hip_api"?'],
    [{ dependsOn: ["team/slow"] }, "team/slow depends on itself"],
    [{ dependsOn: ["time/orderd"] }, 'did you mean "time/ordered"?'],
  ])("is refused for %j", async (change, message) => {
    await expect(makePlan({ config: { plugins: [{ ...slow, ...change }] } })).rejects.toThrow(message);
  });
});

test.each([
  ["version: 2", "line 1: version: this release reads version 1 only"],
  ["Rules: {}", 'line 1: Rules: unknown key; did you mean "rules"?'],
  ["- a", "line 1: expected keys with values, found a list"],
  [
    "rules:\n  time/orderd: off",
    'line 2: rules.time/orderd: no rule matches "time/orderd"; did you mean "time/ordered"?',
  ],
  ["rules:\n  time/ordered: warn", 'did you mean "warning"?'],
  [
    "rules:\n  time/ordered:\n    options: {x: 1}",
    "line 3: rules.time/ordered.options.x: time/ordered has no options",
  ],
  ["accept:\n  - rule: time/ordered", "line 2: accept[0].reason: it is missing"],
  ["accept:\n  - {rule: time, reason: ' '}", "reason: it must not be empty"],
  [
    "require:\n  - hip_api\n  - kernel",
    'line 3: require[1]: there is no domain "kernel"; did you mean "kernel_dispatch"?',
  ],
  [
    "expect:\n  a:\n    select: hip_api\n    each:\n      thraed: 1",
    'line 5: expect.a.each.thraed: there is no column "thraed"',
  ],
  ["expect:\n  a/b: {select: hip_api}", "line 2: expect.a/b: a name cannot"],
  ["require: kernels", 'no domain "kernels"; did you mean "kernel_dispatch"?'],
  ["require: copies", "`rocprof-check inspect` lists"],
  ["expect:\n  - select: hip_api", "line 1: expect: each expectation goes under a name"],
  ["expect:\n  select: hip_api", "line 2: expect.select: each expectation goes under a name"],
  [
    "expect:\n  a: {select: hip_api, name: hipFree}",
    'name: unknown key; a test of a column goes under "where"',
  ],
  ["expect:\n  a: {select: hip_api, total: avg(duration) < 5}", 'did you mean "mean"?'],
  ["expect:\n  a:\n    count: > 3", "line 3: a value cannot start with >"],
  ["plugins: checks.py", 'goes under the key "python"'],
  ["python: none.py", "none.py: no such file"],
  ["plugins: [none.ts]", "none.ts does not exist"],
  ["plugins: [empty.ts]", "empty.ts exports no rule"],
  ["extends: none.yaml", "none.yaml does not exist"],
  ["catalogue: none.yaml", "none.yaml: no such file"],
])("a bad config is refused with its place: %j", async (text, message) => {
  const planning = makePlan({ config: configFile(text, { "empty.ts": "export const a = 1;" }) });
  await expect(planning).rejects.toMatchObject({
    name: "UsageError",
    message: expect.stringContaining("c.yaml, line "),
  });
  await expect(planning).rejects.toThrow(message);
});

test.each([
  [{ limt: 1 }, 'options.limt: unknown option; did you mean "limit"?'],
  [{ limit: "x" }, 'options.limit: expected a number, found "x"'],
])("bad options are refused: %j", async (options, message) => {
  await expect(judge({ rules: { team: { options } } })).rejects.toThrow(message);
});

test("the configs of the manual load, and so do keys with nothing under them", async () => {
  const texts = examplesOf("docs/config.md", "yaml");
  expect(texts).toHaveLength(3);
  for (const text of [...texts, "rules:\n#  time: off\nexpect:\n"])
    await makePlan({ config: configFile(text) });
});

describe("expectations in a check", () => {
  test("those of the call run whatever rules are chosen", async () => {
    const { folder } = generateRun(scratchFolder());
    const options = { rules: "time/ordered", require: "rccl_api, hip_api", config: { require: "hsa_api" } };
    const job = await openJob(folder, options);
    expect(job.runRuleIds).toEqual(["time/ordered", "expect/require-rccl_api", "expect/require-hip_api"]);
    expect((await job.finish()).runs[0].results.map(({ status }) => status)).toEqual([
      "passed",
      "failed",
      "passed",
    ]);
  });

  test("a damaged file is reported once, and intact files are still judged", async () => {
    const run = generateRun(scratchFolder(), { formats: ["csv"], stats: false });
    truncateSync(run.pathOf("kernel_trace.csv"), 0);
    const expectations = { all: { select: "kernel_dispatch", scope: "job" } };
    const options = { rules: "expect", require: "kernel_dispatch,hip_api", expect: expectations };
    const statuses = ({ runs, results }) => [...runs[0].results, ...results].map(({ status }) => status);
    expect(statuses(await check(run.folder, options))).toEqual([
      "failed",
      "not-applicable",
      "passed",
      "not-applicable",
    ]);
    expect(statuses(await check(run.folder, { ...options, skip: "structure/readable" }))).toEqual([
      "failed",
      "passed",
      "failed",
    ]);
  });

  test("one about a job cannot pass on a single opened run", async () => {
    const run = await openRun(generateRun(scratchFolder()).folder);
    const given = { expect: { ranks: { select: "run", count: 1 } } };
    await expect(run.check(given)).rejects.toThrow("it concerns all the runs of a job");
    expect((await run.check({ config: given })).results.at(-1)).toMatchObject({
      rule: "expect/ranks",
      status: "not-applicable",
    });
  });
});
