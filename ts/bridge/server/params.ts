import * as z from "zod/mini";
import type { CheckOptions } from "../../engine/plan.js";
import type { FoundRun } from "../../readers/discover.js";

/** A file that stands in for a loaded object has another name than its path. */
export const Inputs = z.array(z.object({ path: z.string(), name: z.string() }));

const Names = z.optional(z.union([z.string(), z.array(z.string())]));

/** The engine checks the rest, and says what is wrong in the words that it has for a config file. */
export const Options = z.looseObject({
  rules: Names,
  skip: Names,
  require: Names,
  strict: z.optional(z.boolean()),
}) as unknown as z.ZodMiniType<CheckOptions>;

/** Python hands back what the `findRuns` and `findRun` methods gave it. */
export const Found = z.custom<FoundRun>();
