import * as z from "zod/mini";
import { UsageError } from "../model/errors.js";
import { didYouMean } from "../model/suggest.js";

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
  /** Seconds for each query. */
  timeout: z.optional(z.number().check(z.gt(0), z.lte(DAY_SECONDS))),
  strict: flag,
});

export type PerfettoOptions = z.infer<typeof perfettoOptions>;
export type TimemoryOptions = z.infer<typeof timemoryOptions>;
export type CausalOptions = z.infer<typeof causalOptions>;
export type Prediction = z.infer<typeof prediction>;
export type RocpdOptions = z.infer<typeof rocpdOptions>;

/** What is wrong with a value, in a few words. */
export function explainIssue(issue: z.core.$ZodIssue, known: readonly string[] = []): string {
  if (issue.code === "unrecognized_keys")
    return `${issue.keys[0]} is unknown${didYouMean(issue.keys[0]!, known)}`;
  const key = issue.path.join(".") || "the whole";
  if (issue.code === "invalid_type") return `${key} is missing or not of type ${issue.expected}`;
  if (issue.code === "invalid_value") return `${key} must be one of ${issue.values.join(", ")}`;
  if (issue.code === "too_small" || issue.code === "too_big")
    return `${key} is ${issue.code.replace("_", " ")}`;
  return `${key} ${issue.code === "custom" ? issue.message : "has the wrong type"}`;
}

/** A misspelt option would drop an expectation without a word, and plain JavaScript has no type check. */
export function parseOptions<Schema extends z.ZodMiniObject>(
  schema: Schema,
  options: unknown,
): z.infer<Schema> {
  const parsed = schema.safeParse(options);
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0]!;
  throw new UsageError(`the option ${explainIssue(issue, Object.keys(schema.shape))}`);
}
