import { compareInts, type Int } from "../int.js";

/**
 * A joined file repeats some cells once for each pass, and its table has room for one. The rarest stands for
 * them, or the least of the rarest, so that a single pass that differs still shows.
 */
export function rarest(copies: readonly (Int | undefined)[]): Int | undefined {
  const counts = new Map<Int, number>();
  for (const copy of copies) if (copy !== undefined) counts.set(copy, (counts.get(copy) ?? 0) + 1);
  return [...counts].sort(([a, ofA], [b, ofB]) => ofA - ofB || compareInts(a, b))[0]?.[0];
}

/** The columns that rocprofiler-compute keeps of every pass, as `Kernel_ID_3`. */
export const REPEATED_COLUMNS = ["kernel_id", "wave_size"] as const;
