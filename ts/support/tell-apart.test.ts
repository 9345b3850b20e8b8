import fc from "fast-check";
import { expect, test } from "vitest";
import { tellApart } from "./tell-apart.js";

const labelsOf = (names, limit = 40) => names.map(tellApart(names, limit));
const FILLER = "Tuple<Sequence<1>, Sequence<2>>, ".repeat(20);

test("a name that no other resembles is only cut", () => {
  expect(labelsOf(["scale", `gemm<${FILLER}>`, "scale"], 12)).toEqual(["scale", "gemm<Tuple<…", "scale"]);
});

test("instances of a template show each part that tells them apart, and no more", () => {
  const instance = (tile, type) => `gemm<${FILLER}Tile<${tile}>, ${FILLER}${type}>`;
  expect(labelsOf([instance(64, "half"), instance(64, "float"), instance(128, "half")])).toEqual([
    "gemm<Tuple<Sequence…nce<2>>, Tile<64>, Tuple<Seq…Sequence<2>>, half>",
    "gemm<Tuple<Sequence…nce<2>>, Tile<64>, Tuple<Seq…Sequence<2>>, float>",
    "gemm<Tuple<Sequence…nce<2>>, Tile<128>, Tuple<Se…",
  ]);
});

test("different names get different labels", () => {
  const name = fc.array(fc.constantFrom("a", "b", FILLER), { maxLength: 6 }).map((parts) => parts.join(""));
  const property = fc.property(fc.uniqueArray(name), (names) => {
    expect(new Set(labelsOf(names.map((rest) => FILLER + rest))).size).toBe(names.length);
  });
  fc.assert(property, { seed: 1 });
});
