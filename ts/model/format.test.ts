import { expect, test } from "vitest";
import { TRACED_DOMAINS } from "./domains/index.js";
import { CONVERTED, traitsOf } from "./format.js";
import { domainOfKind } from "./kinds.js";

test("a dialect changes the traits that it names, and keeps the rest of its own format's", () => {
  expect(traitsOf({ format: "legacy-csv", dialect: "v1" }).mixesPasses).toBe(true);
  expect(traitsOf({ format: "legacy-csv", dialect: "v2" }).mixesPasses).toBe(false);
  for (const format of ["csv", "perfetto"]) {
    expect(traitsOf({ format, dialect: CONVERTED })).toMatchObject({
      ...traitsOf({ format }),
      mergesProcesses: true,
    });
    expect(traitsOf({ format }).mergesProcesses).toBeUndefined();
  }
});

test.each(TRACED_DOMAINS)("the statistics row of %s is of no other domain", (domain) => {
  expect(domainOfKind(domain.toUpperCase())).toBe(domain);
});
