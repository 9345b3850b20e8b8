import * as z from "zod/mini";
import { list } from "../../support/wording.js";

// Each option is a flag of upstream's script, in camel case.

const texts = z.optional(z.array(z.string()));
const integers = z.optional(z.array(z.int()));
const flag = z.optional(z.boolean());

const rows = { labels: texts, counts: integers, depths: integers, print: flag, strict: flag };

export const perfettoOptions = z.strictObject({
  ...rows,
  categories: texts,
  labelSubstrings: texts,
  keyNames: texts,
  keyCounts: integers,
  counterNames: texts,
  counterNamesPresenceOnly: flag,
  checkCounterPairing: flag,
  flowEvents: texts,
  exactLabels: flag,
});

export const timemoryOptions = z.strictObject({ ...rows, metric: z.string() });

const prediction = z.strictObject({
  experiment: z.string(),
  progressPoint: z.string(),
  virtualSpeedup: z.int(),
  expected: z.number(),
  tolerance: z.number(),
});

export const causalOptions = z.strictObject({
  experiments: z.optional(z.string()),
  progressPoints: z.optional(z.string()),
  speedups: integers,
  minExperiments: z.optional(z.int()),
  numPoints: z.optional(z.int()),
  stddev: z.optional(z.number().check(z.gte(0))),
  samples: z.optional(z.number()),
  validate: z.optional(z.array(prediction)),
  ci: flag,
  strict: flag,
});

const DAY_SECONDS = 86_400;

export const rocpdOptions = z.strictObject({
  validationRules: z.array(z.string()),
  gpuCategoryToSkip: texts,
  /** Upstream asks amd-smi for these, but a database may be judged far from its GPU. */
  missingMetrics: texts,
  /** Seconds for each query. */
  timeout: z.optional(z.number().check(z.gt(0), z.lte(DAY_SECONDS))),
  strict: flag,
});

export type PerfettoOptions = z.infer<typeof perfettoOptions>;
export type TimemoryOptions = z.infer<typeof timemoryOptions>;
export type CausalOptions = z.infer<typeof causalOptions>;
export type Prediction = z.infer<typeof prediction>;
export type RocpdOptions = z.infer<typeof rocpdOptions>;

/** A rule without an expectation among its options could only pass. */
export function expecting(...keys: string[]) {
  return z.refine<Record<string, unknown>>(
    (options) => keys.some((key) => (options[key] as unknown[] | undefined)?.length),
    `it expects nothing; give ${list(keys, "or")}`,
  );
}
