import type * as z from "zod/mini";
import type { LintCheck } from "../../counters/lint/findings.js";
import type { Severity } from "../../model/report.js";
import { defineRule } from "../rule.js";
import { lintOptions } from "./options.js";
import { oncePerRun, reportOwn } from "./shared-findings.js";

const lintOf = oncePerRun(async (profile, { catalogue }: z.infer<typeof lintOptions>) => {
  const { lintFiles } = await import("../../counters/lint/lint.js");
  const files = profile.files.filter(({ format, problems }) => format === "catalogue" && !problems.damaged);
  return files.length > 0 ? lintFiles(files, { base: catalogue }) : undefined;
});

function lintRule(check: LintCheck, description: string, hint: string, severity: Severity = "error") {
  const id = `catalogue/${check}`;
  return defineRule({
    id,
    description,
    hint,
    severity,
    options: lintOptions,
    formats: ["catalogue"],
    dependsOn: ["structure/readable"],
    async check(context) {
      if (!context.profile.files.some(({ format }) => format === "catalogue")) return;
      const lint = await lintOf(context);
      if (!lint) return;
      if (check === "references" && lint.isExtraAlone && lint.findings.some(({ rule }) => rule === id)) {
        return context.skip("these look like extra counters; name their catalogue with --catalogue");
      }
      context.examine(lint.rows);
      reportOwn(id, lint.findings, context);
    },
  });
}

export const lintRules = [
  lintRule(
    "syntax",
    "Every counter of a catalogue has a block and an event, or an expression that parses.",
    "`rocprof-check counters eval` tries an expression by itself.",
  ),
  lintRule(
    "references",
    "Every name in an expression is defined on each architecture of that expression.",
    "Mend the spelling, or leave out the architectures that lack the counter.",
  ),
  lintRule(
    "cycles",
    "No derived counter is defined by itself.",
    "The profiler cannot evaluate any counter of the cycle.",
  ),
  lintRule(
    "duplicates",
    "No name is defined twice for one architecture.",
    "Remove one definition, or give it other architectures.",
  ),
  lintRule(
    "shared-events",
    "No two basic counters of an architecture count the same event.",
    "Unless one is meant as an alias, an event number was copied by mistake.",
    "warning",
  ),
  lintRule(
    "evaluation",
    "The profiler's evaluator computes each expression as it reads.",
    "`rocprof-check counters eval` shows both values.",
  ),
];
