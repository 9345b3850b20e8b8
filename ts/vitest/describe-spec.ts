import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, test } from "vitest";
import type { Selection, SpecDefinition } from "../harness/index.js";
import { UsageError } from "../support/errors.js";
import { callSite } from "./call-site.js";

/** The harness has its own time limits. */
const NO_TIME_LIMIT = 0;

/** Declares one test for each expanded test of a spec. Await it. A mistake in the spec is one failing test. */
export async function describeSpec(
  source: string | URL | SpecDefinition,
  { outputDir, ...selection }: Selection & { outputDir?: string } = {},
): Promise<void> {
  const site = callSite(describeSpec);
  const { formatTestResult } = await import("../harness/format.js");
  const { openSpec, refuseUnbuilt } = await import("../harness/spec.js");
  const given = source instanceof URL ? fileURLToPath(source) : source;
  const title = typeof given === "string" ? given : "spec";
  try {
    const spec = await openSpec(given, { outputDir });
    const tests = spec.select(selection);
    refuseUnbuilt(tests);
    describe(title, () => {
      const close = () => spec.close();
      // A worker outlives a vitest that is killed, and hears of it only by this.
      beforeAll(() => void process.once("disconnect", close));
      afterAll(() => {
        process.off("disconnect", close);
        return close();
      }, NO_TIME_LIMIT);
      for (const { name } of tests) {
        test(name, { timeout: NO_TIME_LIMIT }, async ({ skip }) => {
          const result = await spec.run(name);
          if (result.status === "skipped") skip(result.reason);
          if (result.status === "failed") throw site(new Error(formatTestResult(result)));
          if (result.warnings) console.warn(formatTestResult(result));
        });
      }
    });
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    test(title, () => Promise.reject(site(new Error(error.message))));
  }
}
