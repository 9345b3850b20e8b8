import { fileURLToPath } from "node:url";
import { evaluate, lintCatalogue, loadCatalogue } from "rocprof-check/counters";
import { describeRun } from "rocprof-check/vitest";
import { expect, test } from "vitest";

// Replace them with your own files.
const here = (name: string) => fileURLToPath(new URL(name, import.meta.url));
const files = [here("counter_defs.yaml"), here("extra_counters.yaml")];
const catalogue = await loadCatalogue(files);

describeRun(files, { rules: "catalogue/*" });

test("gfx90a has exactly these counters", () => {
  const table = [
    { name: "SQ_WAVES", block: "SQ", event: 4 },
    { name: "TCC_HIT", block: "TCC", event: 17 },
    { name: "TCC_MISS", block: "TCC", event: 19 },
    { name: "CU_NUM", expression: "simd_count/simd_per_cu" },
    { name: "WAVES_PER_CU" },
  ];
  expect(catalogue.compare("gfx90a", table)).toEqual([]);
});

test("a counter is valid only where it is defined", () => {
  expect(catalogue.architectures.filter((name) => catalogue.has(name, "HIT_RATE"))).toEqual(["gfx942"]);
});

test("the input file can be collected", async () => {
  expect(await lintCatalogue([...files, here("input.txt")], { architecture: "gfx942" })).toEqual([]);
});

test("the hit rate", () => {
  const values = { TCC_HIT: [10, 20], TCC_MISS: [6, 4] };
  expect(evaluate("HIT_RATE", values, { catalogue, architecture: "gfx942" })).toMatchObject([{ value: 75 }]);
});
