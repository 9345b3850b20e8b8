import * as z from "zod/mini";
import type { ProfileFile } from "../../model/file.js";
import { list, quote } from "../../support/wording.js";
import { causalOptions, perfettoOptions, rocpdOptions, timemoryOptions } from "../../validators/options.js";
import type { Validation } from "../../validators/validation.js";
import { defineRule, type RuleContext } from "../rule.js";
import { readFiles } from "../shared/problems.js";

// Each runs a validator on the run's files. Without an expectation among its options, it is not applicable.

function expecting(...keys: string[]) {
  return z.refine<Record<string, unknown>>(
    (options) => keys.some((key) => (options[key] as unknown[] | undefined)?.length),
    `it expects nothing; give ${list(keys, "or")}`,
  );
}

function report(
  context: RuleContext,
  files: readonly ProfileFile[],
  { examined, failures }: Validation,
): void {
  const nameOf = (path: string) => files.find((file) => file.path === path)?.name ?? path;
  context.examine(examined);
  for (const { message, locations } of failures)
    context.report({
      message,
      at: locations.map((location) => ({ ...location, file: nameOf(location.file) })),
    });
}

const perfetto = defineRule({
  id: "validate/perfetto",
  description:
    "A trace has the expected slices, annotations and counter tracks, as `validate-perfetto` judges them.",
  options: z
    .omit(perfettoOptions, { print: true })
    .check(expecting("labels", "labelSubstrings", "keyNames", "counterNames")),
  formats: ["perfetto"],
  async check(context) {
    const { validatePerfetto } = await import("../../validators/perfetto.js");
    for (const file of readFiles(context, ["perfetto"]))
      report(context, [file], await validatePerfetto(file.path, context.options));
  },
});

const timemory = defineRule({
  id: "validate/timemory",
  description: "A timemory profile has the expected call paths, as `validate-timemory` judges them.",
  options: z.omit(timemoryOptions, { print: true }).check(expecting("labels")),
  formats: ["timemory"],
  async check(context) {
    const { findMetric, metricsOf, validateTimemory } = await import("../../validators/timemory.js");
    const { metric } = context.options;
    const all = context.tables("timemory_metric");
    const holding = all.filter((table) => findMetric(metricsOf([table]), metric) !== undefined);
    for (const { file } of holding)
      report(context, [file], await validateTimemory(file.path, context.options));
    if (all.length === 0 || holding.length > 0) return;
    context.report({
      message: `there is no metric ${quote(metric)}; the run has ${list(metricsOf(all).map(quote))}`,
      at: all.map(({ file }) => ({ file: file.name })),
    });
  },
});

const causal = defineRule({
  id: "validate/causal",
  description: "A causal profile predicts the expected speedups, as `validate-causal` judges them.",
  options: z.omit(causalOptions, { numPoints: true, samples: true }).check(expecting("validate")),
  formats: ["causal"],
  async check(context) {
    const { validateCausal } = await import("../../validators/causal.js");
    // The JSON and the .coz file of a run hold the same experiments.
    const files = readFiles(context, ["causal"]);
    const file = files.find(({ dialect }) => dialect !== "coz") ?? files[0];
    if (file) report(context, [file], await validateCausal(file.path, context.options));
  },
});

const rocpd = defineRule({
  id: "validate/rocpd",
  description: "A database satisfies the given rule files, as `validate-rocpd` judges them.",
  options: rocpdOptions.check(expecting("validationRules")),
  formats: ["rocpd"],
  async check(context) {
    const { validateRocpd } = await import("../../validators/rocpd.js");
    // A schema that is too new for the reader can still be queried.
    const files = context.profile.files.filter(
      ({ format, problems }) => format === "rocpd" && !problems.damaged,
    );
    for (const file of files) report(context, [file], await validateRocpd(file.path, context.options));
  },
});

export const validateRules = [perfetto, timemory, causal, rocpd];
