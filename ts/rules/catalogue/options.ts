import * as z from "zod/mini";

/** A catalogue, then any files of extra counters. */
const catalogue = z.optional(z.union([z.string(), z.array(z.string())]));

export const lintOptions = z.object({ catalogue });

/** `architecture` is for a run that does not list its agents. */
export const runOptions = z.object({ catalogue, architecture: z.optional(z.string()) });

export type RunOptions = z.infer<typeof runOptions>;
