import { cachedDataVersionTag } from "node:v8";
import { afterEach, expect, test } from "vitest";
import { restoreInlining, suitInliningTo } from "./inlining.js";

// The tag follows V8's flags, and stored compiled code is accepted only under the tag that it was made with.
const usualTag = cachedDataVersionTag();

afterEach(restoreInlining);

test.each([1e4, 1e9])("an input of %d bytes is checked with V8's usual settings", (bytes) => {
  suitInliningTo(1e7);
  suitInliningTo(bytes);
  expect(cachedDataVersionTag()).toBe(usualTag);
});

test("V8 takes the setting for a mid-sized input, and accepts stored code again once it is restored", () => {
  suitInliningTo(1e7);
  expect(cachedDataVersionTag()).not.toBe(usualTag);
  restoreInlining();
  expect(cachedDataVersionTag()).toBe(usualTag);
});
