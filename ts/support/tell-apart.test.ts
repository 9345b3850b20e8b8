import fc from "fast-check";
import { expect, test } from "vitest";
import { tellApart } from "./tell-apart.js";

const shortened = (names, room) => names.map(tellApart(names, room));

test("a name loses its parameters and then its namespaces, only as far as it must", () => {
  const name = "void at::native::fill<4, c10::Half>(int, void (*)(int))";
  expect([60, 40, 20, 10].flatMap((room) => shortened([name], room))).toEqual([
    name,
    "void at::native::fill<4, c10::Half>",
    "fill<4, Half>",
    "fill<4, H…",
  ]);
});

test("names that part late show where they do", () => {
  const names = ["Add", "Mul"].map((op) => `elementwise_kernel<${"Wrapper<".repeat(9)}${op}Functor>(int)`);
  expect(shortened(names, 40)).toEqual(["elementwise_k…AddFunctor>", "elementwise_k…MulFunctor>"]);
});

test("names that part early and again late stay apart", () => {
  const names = ["Xa", "Xb", "Ya", "Yb"].map(
    ([one, two]) => `${"k".repeat(30)}${one}${"_".repeat(60)}${two}`,
  );
  expect(new Set(shortened(names, 40)).size).toBe(4);
});

test.each([24, 40, 72])("overloads and names that part in many places stay apart in %i columns", (room) => {
  const filler = "_same".repeat(30);
  const names = Array.from(
    { length: 64 },
    (_, index) => `void ns::k${[...index.toString(2).padStart(6, "0")].join(filler).replace(/.$/, "(t$&)")}`,
  );
  const short = shortened(names, room);
  expect(new Set(short).size).toBe(names.length);
  expect(short.filter(({ length }) => length > room)).toEqual([]);
});

test("different names get different labels", () => {
  const FILLER = "Tuple<Sequence<1>, Sequence<2>>, ".repeat(20);
  const name = fc.array(fc.constantFrom("a", "b", FILLER), { maxLength: 6 }).map((parts) => parts.join(""));
  const property = fc.property(fc.uniqueArray(name), (names) => {
    expect(
      new Set(
        shortened(
          names.map((rest) => FILLER + rest),
          40,
        ),
      ).size,
    ).toBe(names.length);
  });
  fc.assert(property, { seed: 1 });
});
