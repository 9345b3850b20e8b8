import { resolve } from "node:path";
import { type $ZodObject, safeParse } from "zod/v4/core";
import { BUILT_IN_RULES } from "../../rules/index.js";
import type { Rule } from "../../rules/rule.js";
import { messageOf } from "../../support/errors.js";
import { type KeyPath, validate } from "../../support/mistake.js";
import { offer } from "../../support/suggest.js";
import type { OfferedRule } from "../offered-rule.js";
import { matchRuleIds } from "../select.js";
import type { UserDocument } from "./document.js";
import type { Layer } from "./layers.js";
import type { RuleSetting } from "./schema.js";

/** The options of the built-in rules that name files. */
const PATH_OPTIONS = ["catalogue", "descriptor", "input", "validationRules"];

export interface Catalogues {
  ofConfig: string[];
  ofCall: string[];
}

interface Entry extends RuleSetting {
  pattern: string;
  ids: string[];
  document: UserDocument;
}

export function idsMatching(
  pattern: string,
  offered: readonly OfferedRule[],
  document: UserDocument,
  path: KeyPath,
): string[] {
  try {
    return matchRuleIds(
      pattern,
      offered.map(({ rule }) => rule.id),
    );
  } catch (error) {
    throw document.error(path, messageOf(error));
  }
}

/** Undefined if the schema does not list them, as a record or a union does not. */
function optionNames({ options }: Rule): string[] | undefined {
  const def = options?._zod.def as
    | $ZodObject["_zod"]["def"]
    | { shape?: undefined; innerType?: Rule["options"] }
    | undefined;
  if (!def) return [];
  if (def.shape) return Object.keys(def.shape);
  return def.innerType && optionNames({ options: def.innerType } as Rule);
}

/** A plain `z.object` would drop a misspelt option without a word. */
function refuseUnknownOptions(
  { pattern, ids, options, document }: Entry,
  offered: readonly OfferedRule[],
): void {
  const names = offered.filter(({ rule }) => ids.includes(rule.id)).map(({ rule }) => optionNames(rule));
  if (names.includes(undefined)) return;
  const known = [...new Set(names.flat() as string[])];
  const unknown = Object.keys(options ?? {}).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const problem = known.length > 0 ? `unknown option${offer(unknown, known)}` : `${pattern} has no options`;
  throw document.error(["rules", pattern, "options", unknown], problem);
}

function locate(path: unknown, folder: string): unknown {
  if (Array.isArray(path)) return path.map((item) => locate(item, folder));
  return typeof path === "string" ? resolve(folder, path) : path;
}

function optionsOf(
  rule: Rule,
  entries: readonly Entry[],
  { ofConfig, ofCall }: Catalogues,
): Record<string, unknown> {
  const names = optionNames(rule);
  const isPath = (name: string) => BUILT_IN_RULES.includes(rule) && PATH_OPTIONS.includes(name);
  const given = entries.flatMap(({ options = {}, document }) =>
    Object.entries(options)
      .filter(([name]) => names?.includes(name) ?? true)
      .map(([name, value]) => [name, isPath(name) ? locate(value, document.folder) : value]),
  );
  const catalogue = (paths: string[]) =>
    paths.length > 0 && names?.includes("catalogue") && { catalogue: paths.length > 1 ? paths : paths[0] };
  return { ...catalogue(ofConfig), ...Object.fromEntries(given), ...catalogue(ofCall) };
}

/** Within one config, an exact id comes after the globs, so that it wins. */
function entriesOf({ config, document }: Layer, offered: readonly OfferedRule[]): Entry[] {
  const entries = Object.entries(config.rules ?? {}).map(([pattern, setting]): Entry => {
    const ids = idsMatching(pattern, offered, document, ["rules", pattern]);
    return { pattern, ids, document, ...(typeof setting === "string" ? { severity: setting } : setting) };
  });
  return entries.sort((a, b) => Number(a.ids[0] === a.pattern) - Number(b.ids[0] === b.pattern));
}

/** Gives each rule its severity and options. The last entry that names it wins. */
export function applyRuleSettings(
  offered: readonly OfferedRule[],
  layers: readonly Layer[],
  catalogues: Catalogues,
): void {
  const entries = layers.flatMap((layer) => entriesOf(layer, offered));
  for (const entry of entries) refuseUnknownOptions(entry, offered);
  for (const entry of offered) {
    const { rule } = entry;
    const own = entries.filter(({ ids }) => ids.includes(rule.id));
    const level = own.findLast(({ severity }) => severity)?.severity;
    const isNamed = own.some(({ pattern }) => pattern.split("/")[0] === rule.id.split("/")[0]);
    entry.isOff = level === "off" || (rule.offByDefault && !isNamed);
    entry.severity = level === "off" ? undefined : level;
    if (!rule.options) continue;
    const setting = [...entries.filter(({ ids }) => ids.includes(rule.inheritsOptionsOf ?? "")), ...own];
    const options = optionsOf(rule, setting, catalogues);
    const givers = setting.filter((entry) =>
      Object.keys(entry.options ?? {}).some((name) => name in options),
    );
    entry.lacksOptions = givers.length === 0 && !safeParse(rule.options, options).success;
    if (entry.lacksOptions) continue;
    entry.options = validate(rule.options, options, ({ path, message }) => {
      const giver =
        givers.findLast((entry) => path[0] !== undefined && path[0] in entry.options!) ?? givers.at(-1)!;
      return giver.document.error(["rules", giver.pattern, "options", ...path], message);
    });
  }
}
