import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { parse } from "yaml";
import * as z from "zod/mini";
import { DOMAINS } from "../model/domains/index.js";
import { FORMAT_LABELS, SDK_FORMATS } from "../model/format.js";
import { BUILT_IN_RULES } from "../rules/index.js";
import { examplesOf } from "../testing/manual.js";
import { configFileSchema } from "./config/schema.js";
import { NAMED_SCHEMAS } from "./expect/schema.js";
import { describeOption, listRules, type RuleSummary } from "./list-rules.js";

// `npx vitest run ts/engine/generated.test.ts -u` rewrites these files.

function configJsonSchema() {
  const metadata = z.registry<Record<string, unknown>>();
  metadata.add(configFileSchema, { title: "rocprof-check config" });
  for (const [id, schema] of Object.entries(NAMED_SCHEMAS)) metadata.add(schema, { id });
  for (const schema of Object.values(configFileSchema.shape))
    metadata.add(schema, { ...z.globalRegistry.get(schema) });
  return z.toJSONSchema(configFileSchema, {
    metadata,
    io: "input",
    unrepresentable: "any",
    override({ zodSchema, jsonSchema }) {
      if (zodSchema._zod.def.type === "bigint") jsonSchema.type = "integer";
    },
  });
}

test("the published schema of the config is current", async () => {
  await expect(`${JSON.stringify(configJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    "../../schemas/config.schema.json",
  );
});

test("the published schema takes the configs of the manual, and refuses a misspelt key", () => {
  const isValid = new Ajv2020({ strict: false }).compile(configJsonSchema());
  const pages = ["config", "expectations", "baseline"].map((name) => `docs/${name}.md`);
  const configs = pages.flatMap((page) => examplesOf(page, "yaml")).map((text) => parse(text));
  expect(configs.length).toBeGreaterThan(10);
  for (const config of configs) expect(isValid(config), JSON.stringify(isValid.errors)).toBe(true);
  expect(isValid({ expect: { a: { select: "hip_api", cuont: 1 } } })).toBe(false);
});

const code = (text: string) => `\`${text}\``;
const cell = (text: string) =>
  text.replace(/`[^`]*`|[<*]/g, (part) => (part.length > 1 ? part : `\\${part}`)).replaceAll("|", "\\|");

function rowOf({ id, severity, description, hint, formats, options }: RuleSummary): string {
  const notes = [
    formats.length > 0 &&
      formats.length < SDK_FORMATS.length &&
      `Formats: ${formats.map((format) => FORMAT_LABELS[format]).join(", ")}.`,
    hint && `Hint: ${hint}`,
    ...options.map((option) => `Option ${code(option.name)} ${describeOption(option)}`),
  ];
  return `| ${code(id)} | ${severity} | ${[description, ...notes]
    .filter(Boolean)
    .map((text) => cell(text as string))
    .join("<br>")} |`;
}

const INTRODUCTION = `# Rules

This page is generated from the rules. \`rocprof-check rules\` prints the list, and \`rocprof-check rules ID\` explains one rule, with all its formats;
both take \`--format json\` and \`--config FILE\`.

An error means that the output contradicts itself or its format. A warning means that healthy profilers do this too.
A rule whose input is missing is not applicable. A [config](config.md) changes a rule's severity and options, and
[expectations](expectations.md) say what one workload's profile should hold.
`;

test("the rule reference is current", async () => {
  const rules = await listRules();
  const familyOf = ({ id }: RuleSummary) => id.split("/")[0];
  const sections = [...new Set(rules.map(familyOf))].map((family) => {
    const rows = rules.filter((rule) => familyOf(rule) === family).map(rowOf);
    return `## ${family}\n\n| Rule | Severity | What holds when it passes |\n|---|---|---|\n${rows.join("\n")}\n`;
  });
  await expect([INTRODUCTION, ...sections].join("\n")).toMatchFileSnapshot("../../docs/rules.md");
});

const DOMAINS_INTRODUCTION = `# Domains

This page is generated from the record model. Every format fills the same domains, and a column that a format lacks is absent, not zero.
Times are in nanoseconds. [Expectations](expectations.md#columns) can also use columns that follow from these.

| Domain | Numbers | Text |
|---|---|---|`;

test("the list of domains is current", async () => {
  const namesByColumns = new Map<string, string[]>();
  for (const [domain, columns] of Object.entries(DOMAINS)) {
    const ofType = (isText) => Object.keys(columns).filter((name) => (columns[name] === "text") === isText);
    const cells = [false, true].map((isText) => ofType(isText).map(code).join(" ")).join(" | ");
    namesByColumns.set(cells, [...(namesByColumns.get(cells) ?? []), code(domain)]);
  }
  const rows = [...namesByColumns].map(([cells, names]) => `| ${names.join(" ")} | ${cells} |`);
  await expect(`${[DOMAINS_INTRODUCTION, ...rows].join("\n")}\n`).toMatchFileSnapshot(
    "../../docs/domains.md",
  );
});

test("the table of upstream's suites names only rules and examples that exist", async () => {
  const page = readFileSync("docs/upstream-suites.md", "utf8");
  const examples = readFileSync("docs/expectations.md", "utf8");
  const rows = page
    .split("\n")
    .map((line) => line.split("|"))
    .filter((cells) => cells.length === 5);
  const quotedIn = (column) =>
    rows.flatMap((cells) => [...cells[column].matchAll(/`(.*?)`/g)].map(([, name]) => name));
  expect(quotedIn(3).length).toBeGreaterThan(40);
  for (const id of new Set(quotedIn(2))) await listRules(id);
  for (const name of quotedIn(3)) expect(examples).toContain(`\n  ${name}:`);
});

test("each rule says what to do about a failure", () => {
  // A validator's findings are about what the user expected, and say so themselves.
  const lacking = BUILT_IN_RULES.filter(({ id, hint }) => !hint && !id.startsWith("validate/"));
  expect(lacking.map(({ id }) => id)).toEqual([]);
});
