import * as z from "zod/mini";
import { RELATIONS, type Relation } from "../../model/passes/names.js";
import type { Rule } from "../../rules/rule.js";
import { releaseSchema } from "../../rules/structure/releases.js";
import type { Expectation } from "../expect/language.js";
import { expectationsSchema, oneOrMore } from "../expect/schema.js";
import { type Gate, gateSchema } from "./gate.js";
import { type PythonChecks, pythonChecksSchema } from "./python-checks.js";

export type Level = "off" | "warning" | "error";

export interface RuleSetting {
  severity?: Level | undefined;
  options?: Readonly<Record<string, unknown>> | undefined;
}

/** Text that is contained, or a regular expression (RE2) that is searched for. */
export type TextFilter = string | { matches: string };

export interface Acceptance {
  /** An id or a glob. */
  rule: string;
  reason: string;
  message?: TextFilter | undefined;
  file?: TextFilter | undefined;
  run?: TextFilter | undefined;
}

/** A config. In a file, paths are relative to that file. */
export interface Config {
  $schema?: string | undefined;
  version?: 1 | undefined;
  /** Config files that this one adds to. */
  extends?: string | readonly string[] | undefined;
  /** By id or glob. */
  rules?: Readonly<Record<string, Level | RuleSetting>> | undefined;
  accept?: readonly Acceptance[] | undefined;
  require?: string | readonly string[] | undefined;
  expect?: Readonly<Record<string, Expectation>> | undefined;
  catalogue?: string | readonly string[] | undefined;
  runsAre?: Relation | undefined;
  /** A ROCm release, such as "7.1", whose every column and section the files must have. */
  layout?: string | number | undefined;
  /** TypeScript or JavaScript files that export rules or, in code, the rules themselves. */
  plugins?: string | readonly (string | Rule)[] | undefined;
  python?: PythonChecks | undefined;
  compare?: Gate | undefined;
}

const text = z.string().check(z.regex(/\S/, "it must not be empty"));
const level = z.enum(["off", "warning", "error"]);
const textFilter = z.union([text, z.strictObject({ matches: text })]);

const ruleSetting = z.union([
  level,
  z.strictObject({ severity: z.optional(level), options: z.optional(z.record(z.string(), z.unknown())) }),
]);

const acceptance = z.strictObject({
  rule: text,
  reason: text,
  message: z.optional(textFilter),
  file: z.optional(textFilter),
  run: z.optional(textFilter),
});

function section<T extends z.ZodMiniType>(schema: T, description: string) {
  return z.optional(schema).check(z.describe(description));
}

export const configFileSchema = z.strictObject({
  $schema: z.optional(z.string()),
  version: section(
    z.literal(1, "this release reads version 1 only, written as a number"),
    "The version of this format.",
  ),
  extends: section(oneOrMore(text), "Config files that this one adds to."),
  rules: section(z.record(z.string(), ruleSetting), "The severity and options of rules, by id or glob."),
  accept: section(z.array(acceptance), "Known findings that do not count, each with its reason."),
  require: section(z.union([text, z.array(text)]), "Domains that must have records in every run."),
  expect: section(expectationsSchema, "What the profile should hold, by name."),
  catalogue: section(oneOrMore(text), "The counter catalogue, and then any files of extra counters."),
  runsAre: section(z.enum(RELATIONS), "How the runs relate, where their layout does not show it."),
  layout: section(
    releaseSchema,
    "A ROCm release, such as 7.1, whose every column and section the files must have.",
  ),
  plugins: section(z.union([text, z.array(text)]), "TypeScript or JavaScript files that export rules."),
  python: section(pythonChecksSchema, "Python files or functions to run as rules."),
  compare: section(gateSchema, "What `compare` takes for a regression. Amounts are in percent."),
});

export const inlineConfigSchema = z.extend(configFileSchema, {
  plugins: z.optional(z.union([text, z.array(z.custom<string | Rule>())])),
});
