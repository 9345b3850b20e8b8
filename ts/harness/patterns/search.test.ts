import fc from "fast-check";
import { expect, test } from "vitest";
import { splitCMakeList, toRe2 } from "./cmake.js";
import { literalPattern } from "./dialect.js";
import { matches, OutputSearch } from "./search.js";

function finds(pattern, chunks, dialect) {
  const search = new OutputSearch(pattern, dialect);
  for (const chunk of chunks) search.write(Buffer.from(chunk));
  search.end();
  return search.matchedAt !== undefined;
}

test.each([
  ["a*?", "? cannot follow *"],
  ["(?i)a", "? follows nothing"],
  ["(a*)*", "* repeats something that can be empty"],
  ["(a)".repeat(10), "more than 9 groups"],
  ["(a", "a ( has no )"],
  ["a)", "a ) has no ("],
  ["[a", "a [ has no ]"],
  ["[z-a]", "z-a runs backwards"],
  ["a\\", "ends in a backslash"],
])("%s is refused", (pattern, why) => expect(() => toRe2(pattern)).toThrow(why));

test("however output is cut, the search agrees with re2js on the whole of it", () => {
  const patterns = fc.constantFrom("a.*b", "^a", "b\n$", "a\nb", "a\rb", "(ab)+\n", "^[^b]*$");
  const chunks = fc.array(fc.string({ unit: fc.constantFrom(..."ab\r\n"), maxLength: 3 }));
  const property = fc.property(patterns, chunks, (pattern, parts) => {
    const whole = parts
      .join("")
      .replace(/\r*\n/g, "\n")
      .replace(/[^\n]$/, "$&\n");
    expect(finds(pattern, parts)).toBe(matches(pattern, whole));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("in the usual dialect it agrees with JavaScript's own, wherever a character is cut", () => {
  const patterns = fc.constantFrom("^é+$", "a.\\d", "\\b1{2}\\b", "[é€]😀", "a\\s+é", "^[^a]{2}$", "^a$");
  const texts = fc.string({ unit: fc.constantFrom(..."a1é€😀 \n"), maxLength: 8 });
  const property = fc.property(patterns, texts, fc.nat(20), (pattern, text, cut) => {
    const bytes = Buffer.from(`${text}\n`);
    const found = finds(pattern, [bytes.subarray(0, cut), bytes.subarray(cut)], "re2");
    expect(found).toBe(new RegExp(pattern, "mu").test(`${text}\n`));
  });
  fc.assert(property, { seed: 3, numRuns: 1500 });
  expect(finds("aé", [[0xe2], " aé"], "re2")).toBe(true);
});

test("a literal pattern matches its text and stays whole in a list", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a.*+?()[]{}|^$é;"), minLength: 1 });
  const property = fc.property(text, (given) => {
    expect(splitCMakeList(`^${literalPattern(given)}$`).map((pattern) => matches(pattern, given))).toEqual([
      true,
    ]);
    expect(finds(`^${literalPattern(given)}$`, [given], "re2")).toBe(true);
  });
  fc.assert(property, { seed: 2 });
});

test("a pattern that would never end on a backtracking engine is answered", () => {
  const log = Array(20).fill("a".repeat(50_000));
  expect(finds(`${"(a.*)".repeat(9)}b`, log)).toBe(false);
  expect(finds(`${"(a.*)".repeat(9)}b`, [...log, "b"])).toBe(true);
});

test("a match survives the emptying of the automaton's cache", () => {
  const noise = Array.from({ length: 4000 }, (_, n) => ((n * 2654435761) % 2 ** 20).toString(2)).join("");
  const pattern = `^start.*1${".".repeat(20)}end`;
  expect(finds(pattern, ["start", noise, `1${"0".repeat(20)}end`])).toBe(true);
});
