import { expect, test } from "vitest";
import { syntheticReport } from "../reports.testing.js";
import { unlistedOf } from "./violations.js";

test("a fault that several formats repeat is listed in all of them", async () => {
  const { runs } = await syntheticReport({
    kernels: 12,
    formats: ["csv", "json"],
    edit({ dispatches }) {
      for (const dispatch of dispatches) dispatch.end = dispatch.start - 1n;
    },
  });
  const result = runs[0].results.find(({ rule }) => rule === "time/ordered");
  const places = result.findings.flatMap(({ locations }) => locations).length;
  expect(places).toBeGreaterThan(result.findings.length);
  expect(unlistedOf({ result })).toBe(result.violations - places);
});
