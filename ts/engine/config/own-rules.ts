import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod/mini";
import { ASPECTS } from "../../model/aspects.js";
import { DOMAINS } from "../../model/domains/index.js";
import { FORMATS } from "../../model/format.js";
import { BUILT_IN_RULES } from "../../rules/index.js";
import type { Rule } from "../../rules/rule.js";
import { UsageError } from "../../support/errors.js";
import { describeMistake, type KeyPath, validate } from "../../support/mistake.js";
import { didYouMean } from "../../support/suggest.js";
import { GUARD_ID, type OfferedRule } from "../offered-rule.js";
import type { Layer } from "./layers.js";
import { loadPythonChecks } from "./python-checks.js";

const ID = /^(?!expect\/|config\/)[a-z0-9][a-z0-9_-]*\/[a-z0-9][a-z0-9_-]*$/;

const ruleSchema = z.strictObject({
  id: z
    .string()
    .check(z.regex(ID, "it must be family/name in lower case, in a family other than expect and config")),
  description: z.string(),
  severity: z.optional(z.enum(["error", "warning"])),
  hint: z.optional(z.string()),
  undermines: z.optional(z.array(z.enum(ASPECTS))),
  options: z.optional(z.custom((value) => "_zod" in Object(value), "it must be a schema of zod 4")),
  needs: z.optional(z.array(z.enum(Object.keys(DOMAINS)))),
  formats: z.optional(z.array(z.enum(FORMATS))),
  dependsOn: z.optional(z.array(z.string())),
  check: z.custom((value) => typeof value === "function", "it must be a function"),
});

interface OwnRule extends OfferedRule {
  refuse(problem: string): Error;
}

function checked(value: unknown): Rule {
  const id = (value as Rule | null)?.id ?? "without an id";
  validate(
    ruleSchema,
    value,
    (mistake) => new UsageError(`the rule ${id} is malformed: ${describeMistake(mistake)}`),
  );
  return value as Rule;
}

/** The default export is a rule or a list of rules. Of the named exports, those count that look like rules. */
async function rulesIn(file: string): Promise<OfferedRule[]> {
  if (/\.py(::|$)/.test(file)) throw new UsageError('a Python file goes under the key "python"');
  const { importUserModule } = await import("./module.js");
  const { default: main, ...named } = await importUserModule(file);
  const looksLikeRule = (value: unknown) => "id" in Object(value) && "check" in Object(value);
  const values = new Set([...[main ?? []].flat(), ...Object.values(named).flat().filter(looksLikeRule)]);
  if (values.size === 0)
    throw new UsageError(`${file} exports no rule; write export default defineRule({ ... })`);
  return [...values].map((value) => ({ rule: checked(value), source: realpathSync(file) }));
}

function refuseBadReferences(own: readonly OwnRule[]): void {
  const rules = new Map(BUILT_IN_RULES.map((rule) => [rule.id, rule]));
  const taken = new Set([GUARD_ID]);
  for (const { rule, refuse } of own) {
    if (taken.has(rule.id)) throw refuse(`there is already a rule ${rule.id}`);
    taken.add(rule.id);
    rules.set(rule.id, rule);
  }
  for (const { rule, refuse } of own) {
    const reached = new Set(rule.dependsOn);
    for (const id of reached) {
      if (id === rule.id) throw refuse(`${id} depends on itself`);
      if (!rules.has(id))
        throw refuse(`${rule.id} depends on "${id}", which is no rule${didYouMean(id, [...rules.keys()])}`);
      for (const next of rules.get(id)!.dependsOn ?? []) if (rules.has(next)) reached.add(next);
    }
  }
}

async function rulesOfLayer({ config: { plugins = [], python = [] }, document }: Layer): Promise<OwnRule[]> {
  const own: OwnRule[] = [];
  async function load(path: KeyPath, loader: () => Promise<OfferedRule[]>): Promise<void> {
    const refuse = (problem: string) => document.error(path, problem);
    try {
      own.push(...(await loader()).map((entry) => ({ ...entry, refuse })));
    } catch (error) {
      throw error instanceof UsageError ? refuse(error.message) : error;
    }
  }
  for (const [index, plugin] of [plugins].flat().entries()) {
    await load(["plugins", index], async () =>
      typeof plugin === "string" ? rulesIn(resolve(document.folder, plugin)) : [{ rule: checked(plugin) }],
    );
  }
  await load(["python"], async () =>
    (await loadPythonChecks(python, document.folder)).map((rule) => ({ rule })),
  );
  return own;
}

/** A team's TypeScript rules and Python checks. Throws `UsageError`. */
export async function ownRules(layers: readonly Layer[]): Promise<OfferedRule[]> {
  const own: OwnRule[] = [];
  for (const layer of layers) own.push(...(await rulesOfLayer(layer)));
  refuseBadReferences(own);
  return own;
}
