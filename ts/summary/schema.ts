import * as z from "zod/mini";
import { aspect, described, gpu } from "../reporters/schema.js";
import { SUMMARY_FORMAT, type Summary } from "./summary.js";

const amount = z.number().check(z.nonnegative());
const whole = z.int().check(z.nonnegative());
const maybe = (description: string) => z.optional(described(z.number().check(z.nonnegative()), description));
const calls = described(z.number().check(z.positive()), "In one execution; over several, the mean.");

const noise = described(
  z.object({ executions: z.int().check(z.minimum(2)), total: amount, clipped: amount, perCall: amount }),
  "The standard deviations between executions, each as a fraction of its mean.",
);

const timing = {
  calls,
  total: maybe("Nanoseconds, as are all times."),
  clipped: maybe("`total`, with the slowest 2% of each shape's launches cut down to the next slowest."),
  jitter: maybe("The standard error of `clipped` within an execution, as a fraction of it."),
  noise: z.optional(noise),
};

const sizes = z.optional(described(z.array(z.number()), "Work-items along each axis, or their product."));
const shape = z.object({ grid: sizes, workgroup: sizes, ...timing, median: z.optional(amount) });

const kernel = z.object({
  name: z.string(),
  ...timing,
  share: maybe("Its fraction of the time of all kernels."),
  median: z.optional(amount),
  p90: z.optional(amount),
  min: z.optional(z.number()),
  max: z.optional(z.number()),
  spread: maybe("The standard deviation of its launches, as a fraction of their mean."),
  vgprs: z.optional(amount),
  accumVgprs: z.optional(amount),
  sgprs: z.optional(amount),
  lds: maybe("Bytes per workgroup."),
  scratch: maybe("Bytes per work-item."),
  counters: z.optional(
    described(z.record(z.string(), z.number()), "The mean of each over the launches that have it."),
  ),
  shapes: described(
    z.array(shape).check(z.minLength(1)),
    "One without `grid` stands for all that are not listed.",
  ),
});

const activity = z.object({
  domain: z.string(),
  name: z.string(),
  calls: amount,
  total: amount,
  bytes: z.optional(z.number()),
});

export const summarySchema = z.object({
  format: z.literal(SUMMARY_FORMAT),
  schemaVersion: z.literal(1, "this release reads version 1 only; a later one wrote this summary"),
  executions: described(z.int().check(z.positive()), "The repeats and passes that the times are a mean of."),
  processes: described(z.int().check(z.positive()), "The processes of one execution, which are added up."),
  gpus: z.array(gpu),
  timesFrom: z.optional(z.enum(["trace", "counter-collection", "statistics"])),
  selection: z.optional(z.object({ range: z.optional(z.string()), where: z.optional(z.string()) })),
  leftOut: described(z.int().check(z.nonnegative()), "Records that a rule found wrong."),
  doubts: described(z.array(aspect), "What the check found wrong or doubtful."),
  ignored: z.optional(described(z.array(z.string()), "A line on each file that was not read.")),
  allKernels: z.object({ ...timing, calls: amount }),
  kernels: z.array(kernel),
  gpuUse: z.array(z.object({ process: whole, agent: z.optional(z.number()), busy: amount, idle: amount })),
  copies: z.array(activity),
  calls: z.array(activity),
}) satisfies z.ZodMiniType<Summary>;

/** The published schema allows keys that it does not know, since a later version may add some. */
export function summaryJsonSchema({ allowsOtherKeys = true } = {}) {
  return {
    title: "rocprof-check summary",
    ...z.toJSONSchema(summarySchema, { io: allowsOtherKeys ? "input" : "output" }),
  };
}
