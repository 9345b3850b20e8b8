// This import stays in the declarations, where vitest's own types must load before ours add to them.
import "vitest";
import { expect } from "vitest";
import { check } from "../engine/check.js";
import type { Expectation } from "../engine/expect/language.js";
import type { CheckOptions } from "../engine/options.js";
import type { Run } from "../engine/run.js";
import type { Spelt, SpeltRules, SpeltValue } from "../engine/spelling.js";
import { isFailure, type RuleResult } from "../model/report.js";
import type { PathInput } from "../readers/inputs.js";
import { formatResult } from "../reporters/text.js";
import { allResults } from "../reporters/verdicts.js";
import { compare, type Measured } from "../summary/index.js";
import type { CompareOptions } from "../summary/options.js";
import { formatComparison } from "../summary/report/index.js";
import { count } from "../support/wording.js";
import { trackMatcher } from "./tracked.js";

type Expectations = NonNullable<CheckOptions["expect"]>;

declare module "vitest" {
  // biome-ignore lint/suspicious/noExplicitAny: it must repeat vitest's declaration
  interface Assertion<T = any> {
    /** The run, or every run at a path, passes these rules (by default, all), and one of them applies. */
    toPassRules<const Rules, const Given>(
      rules?: SpeltRules<Rules, Given>,
      options?: Spelt<Given, Omit<CheckOptions, "rules">>,
    ): Promise<void>;
    /** The run, or every run at a path, meets these expectations, written as under `expect` in a config. */
    toMeetExpectations<const Given>(
      expectations: Expectations & SpeltValue<Given, Record<string, Expectation>>,
    ): Promise<void>;
    /** The runs at a path have no regression against a stored summary, which `-u` writes, or against other runs. */
    toBeNoSlowerThan(before: Measured | Run, options?: CompareOptions): Promise<void>;
  }
}

const MAX_SHOWN = 10;

function show(results: readonly RuleResult[]): string {
  const more = results.length > MAX_SHOWN ? [`and ${results.length - MAX_SHOWN} more`] : [];
  return [...results.slice(0, MAX_SHOWN).map(formatResult), ...more].join("\n\n");
}

function isPath(value: unknown): value is PathInput {
  return typeof value === "string" || value instanceof URL;
}

async function resultsOf(received: unknown, options: CheckOptions): Promise<RuleResult[]> {
  if (typeof (received as Run | undefined)?.check === "function") {
    return (await (received as Run).check(options)).results;
  }
  const paths = [received].flat();
  if (!paths.every(isPath)) {
    const remedy = received instanceof Promise ? "; `await` the promise first" : "";
    throw new TypeError(`expected a run from openRun(), or a path${remedy}`);
  }
  return allResults(await check(paths, options));
}

async function judge(received: unknown, options: CheckOptions) {
  const results = await resultsOf(received, options);
  const applied = results.filter(
    ({ rule, status }) => status !== "not-applicable" && !rule.startsWith("config/"),
  );
  const failures = results.filter((result) => isFailure(result, options.strict));
  // These two say nothing about the profile, so they fail under `.not` as well.
  if (applied.length === 0)
    throw new Error(`no rule was applicable, so nothing was checked\n\n${show(results)}`);
  if (failures.some(({ status }) => status === "crashed")) throw new Error(show(failures));
  const warnings = results.filter((result) => result.status === "warned" && !failures.includes(result));
  if (warnings.length > 0) console.warn(show(warnings));
  const pass = failures.length === 0;
  return {
    pass,
    message: () =>
      pass ? `expected a failure, but ${count(applied.length, "rule")} passed` : show(failures),
  };
}

/** vitest 3 has only the private field. */
interface SnapshotState {
  snapshotUpdateState?: string;
  _updateSnapshot?: string;
}

function filesOf(side: Measured | Run): Measured {
  if (side instanceof Promise)
    throw new TypeError("expected a run, a summary or a path; `await` the promise first");
  return typeof (side as Run | undefined)?.check === "function" ? (side as Run).files : (side as Measured);
}

async function toBeNoSlowerThan(
  this: object,
  after: Measured | Run,
  before: Measured | Run,
  options?: CompareOptions,
) {
  const { snapshotState: state, isNot } = this as { snapshotState?: SnapshotState; isNot: boolean };
  const update = !isNot && (state?.snapshotUpdateState ?? state?._updateSnapshot) === "all";
  const comparison = await compare(filesOf(before), filesOf(after), { update, ...options });
  if (comparison.updated) console.info(formatComparison(comparison));
  return { pass: comparison.ok, message: () => formatComparison(comparison) };
}

const matchers = {
  toBeNoSlowerThan,
  toPassRules: (received: unknown, rules?: string | readonly string[], options?: CheckOptions) =>
    judge(received, { ...options, rules }),
  toMeetExpectations: (received: unknown, expectations: Expectations) =>
    judge(received, { expect: expectations, rules: "expect/*" }),
};

expect.extend(matchers);
Object.keys(matchers).forEach(trackMatcher);
