import * as z from "zod/mini";
import type { CheckOptions } from "../engine/options.js";
import type { FoundRun } from "../readers/discover.js";

/** A file that stands in for a loaded object has another name than its path. */
export const Inputs = z.array(z.object({ path: z.string(), name: z.string() }));

/** The engine checks them, in the same words for every front end. */
export const Options = z.custom<CheckOptions>();

/** Python hands back what the `findRuns` and `findRun` methods gave it. */
export const Found = z.custom<FoundRun>();
