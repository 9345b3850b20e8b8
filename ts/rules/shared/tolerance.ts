import * as z from "zod/mini";

export const clockOptions = z.strictObject({
  toleranceNs: tolerance(0, "How far the GPU's clock may be off the CPU's, in nanoseconds."),
});

/** An option that is a whole number. Its description gives the reason for its default. */
export function tolerance(byDefault: number, description: string) {
  return z._default(z.int().check(z.nonnegative()), byDefault).check(z.describe(description));
}

/** The same for a share of something, such as 0.1. */
export function toleratedShare(byDefault: number, description: string) {
  return z._default(z.number().check(z.nonnegative()), byDefault).check(z.describe(description));
}
