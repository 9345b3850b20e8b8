import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { expect, test, vi } from "vitest";
import { generateRun } from "../../../fixtures/index.js";
import { slice, systemFiles, systemTrace } from "../../../fixtures/system/index.js";
import { check } from "../../index.js";
import { cli, scratchFolder } from "../../testing/environment.js";
import { validateTimemory } from "../../validators/index.js";
import { addValidateCommands } from "../commands/validate.js";

/** The options that a command line gives, without running the validator. */
function parsed(name: string, ...args: string[]) {
  const program = new Command()
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeErr() {} });
  addValidateCommands(program);
  const action = vi.fn();
  program.commands.find((command) => command.name() === `validate-${name}`)!.action(action);
  program.parse([`validate-${name}`, ...args], { from: "user" });
  return action.mock.calls[0]![0];
}

test.each<[string, string[], object]>([
  [
    "perfetto",
    ["-m", "", "-l", "a", "- b", "-c", "1", "-2", "-i", "x"],
    { categories: [""], labels: ["a", "- b"], counts: [1, -2] },
  ],
  ["perfetto", ["-l", "a", "-l", "b", "c", "--input=x=y"], { labels: ["b", "c"], input: "x=y" }],
  [
    "perfetto",
    ["-pix", "--cat", "host", "--key-names", "--labels=-a"],
    { print: true, input: "x", categories: ["host"], labels: ["-a"] },
  ],
  [
    "causal",
    ["-i", "a", "b", "-v", "x", "y", "10", "-.5", "1", "-n0"],
    { input: ["a", "b"], validate: ["x", "y", "10", "-.5", "1"], numPoints: 0 },
  ],
  ["perfetto", ["-ix", "--counter-n", "a"], { counterNames: ["a"] }],
  ["rocpd", ["-db", "x", "-r", "a", "b"], { database: "x", validationRules: ["a", "b"] }],
])("validate-%s %j", (name, args, options) => {
  expect(parsed(name, ...args)).toMatchObject(options);
});

test.each([
  [["-l", "-c", "1"], "argument missing"],
  [["-c", "1.5"], "not an integer"],
  [["--count", "1"], "could be --counts or --counter-names"],
  [["--lables", "a"], "unknown option"],
  [["surplus"], "too many arguments"],
])("%j is bad usage", (args, message) => {
  expect(() => parsed("perfetto", "-i", "x", ...args)).toThrow(message);
});

test.each([
  ["validate-perfetto", 2, "required option"],
  ["validate-perfetto -i x -l a -d 0", 1, "The same number of labels"],
  ["validate-causal -i x -v a b c", 1, "groups of five"],
  ["validate-rocpd", 64, "not provided"],
])("%s exits with %i", (command, status, message) => {
  const ran = cli(command.split(" "));
  expect([ran.status, ran.stdout + ran.stderr]).toEqual([status, expect.stringContaining(message)]);
});

test("a slice's name cannot steer the terminal", () => {
  const cwd = scratchFolder({ trace: systemTrace(slice("\x1b[2J\n::error", 1, 2)) });
  expect(cli(["validate-perfetto", "-pi", "trace"], { cwd }).stdout).toContain("| \\u001b[2J\\n::error ");
});

const page = readFileSync(new URL("../../../docs/validators.md", import.meta.url), "utf8");
const block = (language: string) => new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\`$`, "ms").exec(page)![1]!;

function exampleFolder(): string {
  const folder = scratchFolder({
    ...systemFiles(),
    "rules.json": block("json"),
    "checks.yaml": block("yaml"),
  });
  generateRun(folder, { formats: ["rocpd"], kernels: 3 });
  return folder;
}

test("the commands of the manual print what it shows", () => {
  const cwd = exampleFolder();
  const examples = [...page.matchAll(/^\$ rocprof-check (.*)\n([^$`]*)/gm)];
  expect(examples).toHaveLength(4);
  for (const [, command, shown] of examples)
    expect(cli(command!.replaceAll("'", "").split(" "), { cwd }).stdout, command).toBe(shown);
});

test("a validator writes any report, beside upstream's lines or in their place", () => {
  const cwd = exampleFolder();
  const command = "validate-causal -i experiments.json -v absent step 20 10 1".split(" ");
  const beside = cli([...command, "--report", "junit:a.xml", "--report", "json:a.json"], { cwd });
  expect([beside.status, beside.stdout]).toEqual([255, expect.stringMatching(/^Samples:/)]);
  expect(readFileSync(join(cwd, "a.xml"), "utf8")).toContain("matches no experiments");
  const instead = cli([...command, "--format", "json"], { cwd });
  expect([instead.status, instead.stdout]).toEqual([255, readFileSync(join(cwd, "a.json"), "utf8")]);
  expect(JSON.parse(instead.stdout).runs[0].results).toMatchObject([
    { rule: "validate/causal", status: "failed" },
  ]);
  expect(cli([...command, "--output", "experiments.json"], { cwd }).status).toBe(2);
});

test("as a rule too, validate/perfetto sees rocprofv3's records as slices", async () => {
  const folder = scratchFolder();
  generateRun(folder, { formats: ["perfetto"], kernels: 3 });
  const statuses = async (count: number) => {
    const rules = { "validate/perfetto": { options: { keyNames: ["kernel_id"], keyCounts: [count] } } };
    const { results } = (await check(folder, { config: { rules } })).runs[0]!;
    return results.filter(({ status }) => status === "failed").map(({ rule }) => rule);
  };
  expect([await statuses(3), await statuses(4)]).toEqual([[], ["validate/perfetto"]]);
});

test("the config of the manual has each validator judge its run", async () => {
  const folder = exampleFolder();
  const { runs } = await check(folder, { config: join(folder, "checks.yaml"), rules: "validate/*" });
  const judged = runs.flatMap(({ results }) => results).filter(({ status }) => status !== "not-applicable");
  expect(judged.map(({ status }) => status)).toEqual(["passed", "passed", "passed", "passed"]);
});

test("a validator is a library call too", async () => {
  const path = join(scratchFolder(systemFiles()), "wall_clock-4100.json");
  const expected = { metric: "wall_clock", labels: ["main"], counts: [1], depths: [0] };
  const { failures } = await validateTimemory(path, expected);
  expect(failures).toEqual([]);
});
