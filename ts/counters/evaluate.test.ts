import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ExpressionError, evaluate, loadCatalogue } from "../counter-tools/index.js";
import { scratchFolder } from "../testing/environment.js";
import { listYaml } from "./synthetic.testing.js";

const values = (...args: Parameters<typeof evaluate>) => evaluate(...args).map(({ value }) => value);
const GRID = { X: { dimensions: { XCC: 2, SHADER_ENGINE: 3 }, values: [1, 2, 3, 10, 20, 30] } };
const legacy = { dialect: "legacy" } as const;

describe("the SDK's dialect", () => {
  test.each([
    ["2+3*4-6/4", [12.5]],
    ["10-3-2 // a comment\n", [5]],
    ["1.5e1+.5", [15.5]],
    ["7/0+1", [1]],
    ["60/X", [60, 30, 20, 6, 3, 2]],
    ["X-X/X", [0, 1, 2, 9, 19, 29]],
    ["reduce(X, avr)", [11]],
    ["reduce(X,max)-reduce(X,min)", [29]],
    ["reduce(X,sum,[DIMENSION_XCC])", [11, 22, 33]],
    ["reduce(X,max,[DIMENSION_SHADER_ENGINE])", [3, 30]],
    ["reduce(X,sum,[DIMENSION_XCC,DIMENSION_SHADER_ENGINE])", [66]],
    ["select(X,[DIMENSION_XCC=[1]])", [10, 20, 30]],
    ["select(X,[DIMENSION_XCC=[0,1], DIMENSION_SHADER_ENGINE=[2]])", [3, 30]],
    ["select(X,[DIMENSION_XCC=[0],DIMENSION_XCC=[1]])", [1, 2, 3]],
    ["reduce(select(X,[DIMENSION_XCC=[5]]),sum)", []],
    ["reduce(accumulate(X,NONE),sum)", [66]],
  ])("%j", (expression, expected) => expect(values(expression, GRID)).toEqual(expected));

  test("a result keeps the dimensions that were not collapsed", () => {
    expect(evaluate("2*reduce(X,sum,[DIMENSION_SHADER_ENGINE])", GRID)).toEqual([
      { value: 12, position: { DIMENSION_XCC: 0 } },
      { value: 120, position: { DIMENSION_XCC: 1 } },
    ]);
  });

  test.each([
    ["-X", "no unary minus"],
    ["max(X,2)", "write reduce(X,max)"],
    ["X[0]", 'expected an operator but found "["'],
    ["X X", 'would use "X" and drop the rest'],
    ["X\n+1", "found a line break"],
    ["(X+1", 'expected ")" but found the end'],
    ["X^2", 'unexpected "^" at character 2'],
    ["reduce(X,avg)", 'did you mean "avr"'],
    ["reduce(X,sum,[DIMENSION_XC])", 'did you mean "DIMENSION_XCC"'],
    ["select(X,[DIMENSION_XCC=[0:1]])", "cannot select a range"],
    ["select(X,[DIMENSION_XCC=[0, 1]])", "no space between indexes"],
    ["select(X,[DIMENSION_XCC=[64]])", "above 63"],
    ["accumulate(X,HIGH_RES)", "no value is given for accumulate(X,HIGH_RES)"],
    ["X+reduce(X,sum,[DIMENSION_XCC])", "combines 6 values with 3"],
    ["constructor", "no value is given for constructor"],
    ["", "found the end"],
    [`${"(".repeat(300)}1`, "nested over"],
    ["1+".repeat(5000), "more than 1000 tokens"],
  ])("refuses %#", (expression, message) => expect(() => evaluate(expression, GRID)).toThrow(message));

  test("dimensions must fit the values", () => {
    expect(() => evaluate("A", { A: { dimensions: { XCC: 2 }, values: [1] } })).toThrow("dimensions make 2");
  });

  test("asProfiler swaps operands and truncates literals", () => {
    expect(values("6/A+0.9", { A: [6, 12] }, { asProfiler: true })).toEqual([1, 2]);
  });

  test("arithmetic agrees with JavaScript's", () => {
    const { sum } = fc.letrec((tie) => ({
      sum: fc.oneof(
        { maxDepth: 5 },
        fc.integer({ min: 1, max: 99 }).map(String),
        fc.tuple(tie("sum"), fc.constantFrom("+", "-", "*"), tie("sum")).map((parts) => parts.join("")),
        fc.tuple(tie("sum"), fc.integer({ min: 1, max: 9 })).map(([inner, by]) => `(${inner})/${by}`),
      ),
    }));
    const property = fc.property(sum, fc.constantFrom("sdk", "legacy"), (text, dialect) => {
      expect(values(text, {}, { dialect })).toEqual([new Function(`return ${text}`)()]);
    });
    fc.assert(property, { seed: 1 });
  });

  test("any text gives a value or an ExpressionError", () => {
    const words = [
      "X",
      "1",
      "(",
      ")",
      ",",
      "[",
      "]",
      "+",
      "/",
      "=",
      "reduce",
      "select",
      "sum",
      "DIMENSION_XCC",
    ];
    const property = fc.property(
      fc.array(fc.constantFrom(...words)),
      fc.constantFrom("sdk", "legacy"),
      (parts, dialect) => {
        try {
          evaluate(parts.join(""), GRID, { dialect });
        } catch (error) {
          expect(error).toBeInstanceOf(ExpressionError);
        }
      },
    );
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

describe("the legacy dialect", () => {
  test.each([
    ["sum(T,3)", 12],
    ["avr(T,2)", 3],
    ["max(T,2)", 4],
    ["min(T,3)+T[2]+U[1]", 9],
    ["5+T[0]/0", 0],
    ["10-3-2", 5],
  ])("%s", (expression, expected) => {
    expect(values(expression, { T: [2, 4, 6], "U[1]": 1 }, legacy)).toEqual([expected]);
  });

  test.each([
    ["10-3-2", 9],
    ["10-3+2", 5],
    ["20-8-4-1", 15],
    ["(10-3)-2", 5],
  ])("asProfiler groups %s from the right", (expression, expected) => {
    expect(values(expression, {}, { ...legacy, asProfiler: true })).toEqual([expected]);
  });

  test("has no spaces, and no more instances than are given", () => {
    expect(() => evaluate("1 + 2", {}, legacy)).toThrow("no spaces or fractions");
    expect(() => evaluate("sum(T,3)", { T: [1, 2] }, legacy)).toThrow("no value is given for T[2]");
  });
});

test("derived counters are looked up in a catalogue, through a chain of any length", async () => {
  const chain = Array.from({ length: 3000 }, (_, at) => `C${at + 1} = C${at}+1`);
  const text = listYaml("W SQ 4", "C0 = reduce(W,sum)/simd_count", "LOOP = LOOP+1", ...chain);
  const catalogue = await loadCatalogue(join(scratchFolder({ "c.yaml": text }), "c.yaml"));
  const options = { catalogue, architecture: "gfx90a" };
  expect(values("C3000", { W: [4, 4], simd_count: 2 }, options)).toEqual([3004]);
  expect(values("C2", { C1: 7 }, options)).toEqual([8]);
  expect(() => evaluate("LOOP", {}, options)).toThrow("LOOP -> LOOP");
  expect(() => evaluate("loop", {}, options)).toThrow('did you mean "LOOP"');
});
