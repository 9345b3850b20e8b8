import { UsageError } from "../../support/errors.js";
import { quote } from "../../support/wording.js";

/** The block ids of `hsa_ven_amd_aqlprofile.h` run from CPC to MMEA. */
const LAST_BLOCK = 33;
const MAX_FIELD = 2 ** 32 - 1;

/** Checks `block:index:event` specs, and returns each in its plain spelling. */
export function parseEvents(given: string | readonly string[]): string[] {
  const text = [given].flat().join(",");
  const specs = Array.from(text.matchAll(/[^\s,]+/g), ({ 0: spec, index }) => {
    const fail = (reason: string) =>
      new UsageError(`bad event spec ${quote(spec)} at offset ${index} of the events: ${reason}`);
    if (!/^\d+:\d+:\d+$/.test(spec)) throw fail("expected block:index:event in decimal, such as 6:0:4");
    const fields = spec.split(":").map(Number);
    if (fields[0]! > LAST_BLOCK) throw fail(`block ids end at ${LAST_BLOCK}`);
    if (fields.some((field) => field > MAX_FIELD)) throw fail("a field has more than 32 bits");
    return fields.join(":");
  });
  if (specs.length === 0) throw new UsageError("the list of events is empty");
  return specs;
}
