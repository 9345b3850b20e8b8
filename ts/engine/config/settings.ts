import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { knownDomain } from "../../model/domains/index.js";
import { BUILT_IN_RULES } from "../../rules/index.js";
import { layout } from "../../rules/structure/layout.js";
import { releaseSchema } from "../../rules/structure/releases.js";
import { UsageError } from "../../support/errors.js";
import { expectationRule } from "../expect/index.js";
import { expectationsSchema } from "../expect/schema.js";
import type { OfferedRule, Settings } from "../offered-rule.js";
import type { CheckOptions } from "../options.js";
import { splitList } from "../select.js";
import { Acceptances, UNUSED_ACCEPTANCE } from "./acceptances.js";
import { UserDocument } from "./document.js";
import { readLayers } from "./layers.js";
import { ownRules } from "./own-rules.js";
import { applyRuleSettings } from "./rule-settings.js";
import type { Config } from "./schema.js";
import { UNUSED_EXPECTATION, unusedExpectations } from "./unused-expectations.js";

function expectationsOf(
  { require, expect }: Pick<Config, "require" | "expect">,
  document: UserDocument,
): OfferedRule[] {
  const required = [require ?? []].flat().flatMap((entry, index) =>
    splitList(entry).map((name) => {
      const path = ["require", index].slice(0, Array.isArray(require) ? 2 : 1);
      const domain = knownDomain(name, (problem) => document.error(path, problem));
      return expectationRule(`require-${domain}`, { select: domain }, document, path);
    }),
  );
  const named = Object.entries(expect ?? {}).map(([name, given]) =>
    expectationRule(name, given, document, ["expect", name]),
  );
  return [...required, ...named];
}

function inlineExpectations({ require, expect }: CheckOptions): OfferedRule[] {
  const document = new UserDocument("", undefined);
  const given = {
    require: splitList(require).join(),
    expect: document.parsePart(expectationsSchema, expect ?? {}, ["expect"]),
  };
  return expectationsOf(given, document).map((entry) => ({ ...entry, isInline: true }));
}

function cataloguesOf(
  given: CheckOptions["catalogue"],
  folder: string,
  refuse: (problem: string) => Error,
): string[] {
  return [given ?? []].flat().map((name) => {
    const path = resolve(folder, name);
    if (existsSync(path)) return path;
    throw refuse(`${path}: no such file`);
  });
}

/** Turns `structure/layout` on, if a release is named. */
function demandLayout(offered: readonly OfferedRule[], given: Config["layout"]): void {
  if (given == null) return;
  const release = new UserDocument("", undefined).parsePart(releaseSchema, given, ["layout"]);
  const entry = offered.find(({ rule }) => rule === layout);
  if (!entry) throw new UsageError(`layout: a rule of your own has taken the id ${layout.id}`);
  Object.assign(entry, { options: { release }, lacksOptions: false, isOff: false, isDemanded: true });
}

/** The rules, as the config and the call's own options leave them. Throws `UsageError`. */
export async function settingsOf(options: CheckOptions): Promise<Settings> {
  const layers = readLayers(options.config);
  const given = layers.flatMap(({ config, document }) => expectationsOf(config, document));
  // Of two expectations with one name, the later takes the place of the earlier.
  const expectations = new Map(
    [...given, ...inlineExpectations(options)].map((entry) => [entry.rule.id, entry]),
  );
  const own = await ownRules(layers);
  // A team may have used an id before any built-in rule had it.
  const builtIn = BUILT_IN_RULES.filter(({ id }) => !own.some(({ rule }) => rule.id === id));
  const offered: OfferedRule[] = [...builtIn.map((rule) => ({ rule })), ...own, ...expectations.values()];
  const report: OfferedRule = { rule: UNUSED_ACCEPTANCE };
  const idle: OfferedRule = { rule: UNUSED_EXPECTATION };
  const { config, document } = layers.findLast((layer) => layer.config.catalogue) ?? layers[0]!;
  applyRuleSettings([...offered, report, idle], layers, {
    ofConfig: cataloguesOf(config.catalogue, document.folder, (problem) =>
      document.error(["catalogue"], problem),
    ),
    ofCall: cataloguesOf(options.catalogue, ".", (problem) => new UsageError(`catalogue: ${problem}`)),
  });
  demandLayout(offered, options.layout ?? layers.findLast((layer) => layer.config.layout)?.config.layout);
  const acceptances = new Acceptances(layers, offered);
  for (const entry of offered) entry.accepts = acceptances.forRule(entry.rule.id);
  const off = offered.filter(({ isOff }) => isOff).map(({ rule }) => rule.id);
  return {
    offered,
    runsAre: layers.findLast((layer) => layer.config.runsAre)?.config.runsAre,
    closing: (ids) => [
      ...(idle.isOff
        ? []
        : unusedExpectations(
            offered.filter(({ rule }) => ids.has(rule.id)),
            idle,
          )),
      ...(report.isOff ? [] : acceptances.unused(new Set([...ids, ...off]), report)),
    ],
  };
}
