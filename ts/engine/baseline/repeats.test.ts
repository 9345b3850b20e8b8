import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { counterCsv, passFiles } from "../../../fixtures/passes.js";
import { stableName } from "../../formula/fields/stable-name.js";
import { corpusPath, corpusTest, scratchFolder } from "../../testing/environment.js";
import { under } from "../../testing/passes.js";
import { check } from "../check.js";
import { writeBaseline } from "./index.js";

async function baselineOf(paths, options = {}) {
  const output = join(scratchFolder(), "baseline.yaml");
  await writeBaseline(paths, { output, tolerance: 20, ...options });
  return {
    output,
    holdsOn: async (path) => (await check(path, { config: output, rules: "expect", strict: true })).ok,
  };
}

test("files side by side are repeats if the user says so", async () => {
  const names = ["a", "b", "c"].map((prefix) => `${prefix}_counter_collection.csv`);
  const folder = scratchFolder(
    Object.fromEntries(names.map((name, at) => [name, counterCsv(at, ["SQ_WAVES"])])),
  );
  const [a, b, c] = names.map((name) => join(folder, name));
  expect(await (await baselineOf([a, b])).holdsOn(c)).toBe(false);
  expect(await (await baselineOf([a, b], { runsAre: "repeats" })).holdsOn(c)).toBe(true);
  const ofPasses = await baselineOf([a, b], { runsAre: "passes" });
  expect(readFileSync(ofPasses.output, "utf8")).toContain("runsAre: passes");
});

test("a repeat may be a set of passes", async () => {
  const folder = scratchFolder({ ...under("a", passFiles()), ...under("b", passFiles()) });
  const { holdsOn } = await baselineOf([folder], { runsAre: "repeats" });
  expect([await holdsOn(join(folder, "a")), await holdsOn(join(folder, "a/pmc_1"))]).toEqual([true, false]);
});

test.each([
  ["solve run_id=nightly-v10/step=2", "solve run_id=*/step=2"],
  ['{"sessionId": "k3x", "layer": 4}', '{"sessionId": "*", "layer": 4}'],
  ["request 123e4567-e89b-12d3-a456-426614174000", "request *"],
  ["started 2026-03-01T12:30:05.25Z", "started *"],
  ["epoch 3 at 1767225600 took 1.25 s", "epoch 3 at * took * s"],
  ["commit 4f3a9c1e buffer 0x7f00a0", "commit * buffer *"],
  ["run 17: warm-up", "run *: warm-up"],
  ["decode_fp16 grid=4096 layer_12 Runtime::run", "decode_fp16 grid=4096 layer_12 Runtime::run"],
])("the stable name of %s is %s", (text, stable) => expect(stableName(text)).toBe(stable));

test("a baseline survives a new run id in a marker, but not a new marker", async () => {
  const header =
    '"Domain","Function","Process_Id","Thread_Id","Correlation_Id","Start_Timestamp","End_Timestamp"';
  const runWith = (text) =>
    scratchFolder({ "marker_api_trace.csv": `${header}\n"MARKER_CORE_RANGE_API","${text}",7,7,1,100,200\n` });
  const { holdsOn } = await baselineOf([runWith("solve run_id=a1")]);
  expect([await holdsOn(runWith("solve run_id=b7")), await holdsOn(runWith("setup run_id=a1"))]).toEqual([
    true,
    false,
  ]);
});

corpusTest("the baseline of one real execution holds on the next", async () => {
  expect(await (await baselineOf([corpusPath("repeats/a")])).holdsOn(corpusPath("repeats/b"))).toBe(true);
});
