import { expect, test } from "vitest";
import { nest } from "./slices.js";

const span = (name, start, end, track = "a") => ({ track, category: "hip_api", name, start, end });

test("depth counts the enclosing slices of the same track", () => {
  const slices = nest([
    span("inner", 1, 4),
    span("outer", 1, 9),
    span("next", 9, 12),
    span("apart", 2, 3, "b"),
  ]);
  expect(slices.map(({ name, depth }) => `${name} ${depth}`)).toEqual([
    "outer 0",
    "inner 1",
    "apart 0",
    "next 0",
  ]);
});

test("the same chain of names has the same stack id", () => {
  const [outer, inner, again, innerAgain, alone] = nest([
    span("f", 1, 4),
    span("g", 2, 3),
    span("f", 5, 8),
    span("g", 6, 7),
    span("g", 9, 10),
  ]);
  expect([again.stack_id, innerAgain.stack_id]).toEqual([outer.stack_id, inner.stack_id]);
  expect([inner.parent_stack_id, alone.parent_stack_id]).toEqual([outer.stack_id, 0]);
  expect(alone.stack_id).not.toBe(inner.stack_id);
});

test("times beyond 2^53 stay exact", () => {
  expect(nest([span("f", 2n ** 53n + 1n, 2n ** 53n + 2n)])[0]).toMatchObject({ ts: 2n ** 53n + 1n, dur: 1 });
});
