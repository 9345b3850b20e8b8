import fc from "fast-check";
import { expect, test } from "vitest";
import { nthSmallest } from "./statistics.js";

test("the nth smallest is what sorting puts there", () => {
  const property = fc.property(
    fc.array(fc.nat(20), { minLength: 1, maxLength: 60 }),
    fc.nat(),
    (values, pick) => {
      const index = pick % values.length;
      expect(nthSmallest(Float64Array.from(values), index)).toBe(Float64Array.from(values).sort()[index]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});
