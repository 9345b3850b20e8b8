import { isDomain } from "../../model/domains/index.js";
import type { Rule } from "../../rules/rule.js";
import type { KeyPath } from "../../support/mistake.js";
import type { UserDocument } from "../config/document.js";
import { detached } from "../findings.js";
import { GUARD_ID, type JobCheck, type OfferedRule } from "../offered-rule.js";
import { notApplicable, Outcome } from "../outcome.js";
import type { PlannedRule } from "../run-rule.js";
import { compile, type Query } from "./compile.js";
import { Evaluation, Usage } from "./evaluation.js";
import type { Expectation } from "./language.js";
import { mayNeedDamagedFile } from "./selection.js";

function jobCheckOf(query: Query, planned: PlannedRule, usage: Usage): JobCheck {
  const outcome = new Outcome(planned);
  const { examine, skip } = outcome;
  const evaluation = new Evaluation(
    query,
    {
      examine,
      skip,
      report: (violation) => outcome.report(detached(violation)),
    },
    usage,
  );
  let damagedRun: string | undefined;
  return {
    id: planned.rule.id,
    needs: planned.reads,
    observe(profile, { results }) {
      const isReported = results.some(({ rule, status }) => rule === GUARD_ID && status === "failed");
      if (isReported && mayNeedDamagedFile(query, profile)) damagedRun ??= profile.name;
      else evaluation.add(profile);
    },
    conclude() {
      if (damagedRun) return notApplicable(planned, `${GUARD_ID} failed for ${damagedRun}`);
      evaluation.finish();
      return outcome.result();
    },
  };
}

/** An expectation as the rule `expect/NAME`. Throws `UsageError`. */
export function expectationRule(
  name: string,
  given: Expectation,
  document: UserDocument,
  path: KeyPath,
): OfferedRule {
  const query = compile(given, document, path);
  const usage = new Usage();
  const line = document.lineOf(path);
  const whyUnused = () =>
    usage.isUsed || usage.reason === undefined
      ? undefined
      : {
          message: `expect/${name} applied to no run: ${usage.reason}`,
          at: line ? [{ file: document.name, line }] : [],
        };
  const rule: Rule = {
    id: `expect/${name}`,
    description: given.description ?? `The expectation "${name}" holds.`,
    ...(given.description && { hint: given.description }),
    dependsOn: [GUARD_ID],
    check(context) {
      const evaluation = new Evaluation(query, context, usage);
      evaluation.add(context.profile);
      evaluation.finish();
    },
  };
  return {
    rule,
    reads: query.domains.filter(isDomain),
    isAffected: (profile) => mayNeedDamagedFile(query, profile),
    ...(query.isOfJob && { acrossRuns: (planned) => jobCheckOf(query, planned, usage) }),
    ...(given.optional && { whyUnused }),
  };
}
