import { describe, expect, test } from "vitest";
import { parse } from "zod/v4/core";
import { openPasses } from "../engine/passes/open-passes.js";
import { openRun } from "../engine/run.js";
import { runRule } from "../engine/run-rule.js";
import { syntheticProfile, type TestRecords } from "../engine/synthetic-profile.js";
import type { Format } from "../model/format.js";
import type { Location } from "../model/location.js";
import type { Profile } from "../model/profile.js";
import type { RuleResult } from "../model/report.js";
import { formatResult } from "../reporters/text.js";
import type { Rule } from "../rules/rule.js";

/** The input of one case: give `records`, `formats` or `path`. */
export interface RuleCase {
  name: string;
  /** The records of one file, called `json`. The nth record of a domain is on line n. */
  records?: TestRecords;
  /** The same for several files, each called as its format. */
  formats?: { [F in Format]?: TestRecords };
  /** A run on disk (for `merged_dispatch`, its passes), or a function that makes one. */
  path?: string | (() => string | Promise<string>);
  options?: unknown;
}

/** A part of the message and, if given, of one of the locations. */
type ExpectedFinding = string | RegExp | { message: string | RegExp; at: Partial<Location> };

export interface RuleCases {
  valid: readonly RuleCase[];
  /** `findings` lists all that the case gives, in order. `status` defaults to what the rule's severity implies. */
  invalid: readonly (RuleCase & { findings: readonly ExpectedFinding[]; status?: "failed" | "warned" })[];
  notApplicable?: readonly (RuleCase & { reason: string | RegExp })[];
}

async function profileAt(path: string, { needs, acrossPasses }: Rule): Promise<Profile> {
  if (acrossPasses || needs?.includes("merged_dispatch")) return (await openPasses(path)).read();
  return (await openRun(path)).read(needs);
}

async function resultOf(rule: Rule, { records, formats, path, options }: RuleCase): Promise<RuleResult> {
  const profile = path
    ? await profileAt(typeof path === "string" ? path : await path(), rule)
    : syntheticProfile(formats ?? { json: records ?? {} });
  return runRule({ rule, options: rule.options && parse(rule.options, options ?? {}) }, profile);
}

/** Tests a rule. It demands a case that passes and a case that fails with a named message. */
export function describeRule(rule: Rule, { valid, invalid, notApplicable = [] }: RuleCases): void {
  if (valid.length === 0 || invalid.length === 0 || invalid.some(({ findings }) => findings.length === 0)) {
    throw new Error(`${rule.id} needs a valid case, and an invalid case that names its findings`);
  }
  describe(rule.id, () => {
    for (const given of valid) {
      test(`passes: ${given.name}`, async () => {
        const result = await resultOf(rule, given);
        expect(result.status, formatResult(result)).toBe("passed");
      });
    }
    for (const given of invalid) {
      test(`reports: ${given.name}`, async () => {
        const result = await resultOf(rule, given);
        const shown = formatResult(result);
        expect(result.status, shown).toBe(
          given.status ?? (rule.severity === "warning" ? "warned" : "failed"),
        );
        expect(result.findings, shown).toHaveLength(given.findings.length);
        given.findings.forEach((expected, index) => {
          const { message, locations } = result.findings[index]!;
          const isPlaced = typeof expected === "object" && "at" in expected;
          expect(message).toMatch(isPlaced ? expected.message : expected);
          if (isPlaced) expect(locations).toContainEqual(expect.objectContaining(expected.at));
        });
      });
    }
    for (const given of notApplicable) {
      test(`is not applicable: ${given.name}`, async () => {
        const result = await resultOf(rule, given);
        expect(result.status, formatResult(result)).toBe("not-applicable");
        expect(result.summary).toMatch(given.reason);
      });
    }
  });
}
