import * as z from "zod/mini";

/** A catalogue, then any files of extra counters. */
const catalogue = z.optional(z.union([z.string(), z.array(z.string())]));

export const lintOptions = z.object({ catalogue });
