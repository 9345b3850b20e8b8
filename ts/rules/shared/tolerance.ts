import * as z from "zod/mini";

export const clockOptions = z.strictObject({
  toleranceNs: z
    ._default(z.int().check(z.nonnegative()), 0)
    .check(z.describe("How far the GPU's clock may be off the CPU's, in nanoseconds.")),
});
