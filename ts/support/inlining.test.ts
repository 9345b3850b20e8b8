import { cachedDataVersionTag } from "node:v8";
import { afterEach, expect, test } from "vitest";
import { holdUsualInlining, suitInliningTo } from "./inlining.js";

// The tag follows V8's flags, and stored compiled code is accepted only under the tag that it was made with.
const usualTag = cachedDataVersionTag();

afterEach(() => suitInliningTo(0));

test.each([1e4, 1e9])("an input of %d bytes is checked with V8's usual settings", (bytes) => {
  suitInliningTo(1e7);
  suitInliningTo(bytes);
  expect(cachedDataVersionTag()).toBe(usualTag);
});

test("V8 takes the setting for a mid-sized input, but not while any thread is starting", () => {
  suitInliningTo(1e7);
  expect(cachedDataVersionTag()).not.toBe(usualTag);
  const [first, second] = [holdUsualInlining(), holdUsualInlining()];
  first();
  expect(cachedDataVersionTag()).toBe(usualTag);
  second();
  expect(cachedDataVersionTag()).not.toBe(usualTag);
});
