import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { generateRun, workloadOf } from "../../../fixtures/index.js";
import { slice, systemTrace } from "../../../fixtures/system/index.js";
import { writeConvertedCsv } from "../../../fixtures/writers/converted-csv.js";
import { check, openRun } from "../../index.js";
import { scratchFolder } from "../../testing/environment.js";
import { compareFormats } from "../../validators/suites/compare-formats.js";

const messagesOf = ({ results }) => results.flatMap(({ findings }) => findings.map(({ message }) => message));
const judge = async (rule, folder) => messagesOf((await check(folder, { rules: `compat/${rule}` })).runs[0]);

const traceOf = (calls, category = "hip_api") =>
  scratchFolder({
    "perfetto-trace.proto": systemTrace(
      calls.flatMap(([name, args], at) => slice(name, 2 * at + 1, 2 * at + 2, { category, args })),
    ),
  });

test("an argument is an annotation of a call that is not one of its times and ids", async () => {
  const none = ["no call is annotated with an argument"];
  const sized = [["hipMalloc", { corr_id: 1, size: "8" }]];
  expect(await judge("argument-annotations", traceOf(sized))).toEqual([]);
  expect(await judge("argument-annotations", traceOf(sized, "kfd"))).toEqual(none);
  expect(await judge("argument-annotations", traceOf([["hipMalloc", { corr_id: 1, stream_id: 2 }]]))).toEqual(
    none,
  );
});

test("events are recorded and destroyed by the same handles", async () => {
  const calls = (name, events) => [...events].map((event) => [`hipEvent${name}`, { event }]);
  const program = (destroyed) =>
    traceOf([
      ...calls("Create", "wxyz"),
      ...calls("Record", "abcd".repeat(500)),
      ...calls("Destroy", destroyed),
    ]);
  expect(await judge("event-annotations", program("dcba"))).toEqual([]);
  expect(await judge("event-annotations", program("aabce"))).toEqual([
    "hipEventDestroy names an event in 5 calls, not 4",
    "hipEventDestroy names an event twice",
    "the event d is never destroyed",
    "the event e is never recorded",
  ]);
});

test("each counter of an agent has its track", async () => {
  const folder = scratchFolder();
  generateRun(folder, { formats: ["json", "perfetto"], kernels: 3, gpus: 1 });
  expect(await judge("counter-tracks", folder)).toEqual([]);
  const path = join(folder, "out_results.pftrace");
  writeFileSync(path, readFileSync(path, "latin1").replaceAll("PMC SQ_WAVES", "PMC SQ_WAVEZ"), "latin1");
  expect(await judge("counter-tracks", folder)).toEqual([
    'there is no track "Agent [1] PMC SQ_WAVES"',
    'the track "Agent [1] PMC SQ_WAVEZ" is of no counter in the JSON file',
  ]);
});

test("converted CSV files are compared with JSON, and all calls are regions", async () => {
  const [folder, settings] = [scratchFolder(), { formats: ["json"], kernels: 3 }];
  generateRun(folder, settings);
  writeConvertedCsv(join(folder, "out_"), [workloadOf(settings)], "python");
  const categories = ["agent", "counter_collection", "kernel", "memory_allocation", "memory_copy", "regions"];
  const files = readdirSync(folder)
    .filter((name) => !name.includes("scratch"))
    .map((name) => join(folder, name));
  const compared = async () =>
    messagesOf(await compareFormats(await (await openRun(files)).read(), "csv", categories, {}));
  expect(await compared()).toEqual([]);
  const path = join(folder, "out_regions_trace.csv");
  writeFileSync(path, readFileSync(path, "utf8").replace(/^.*"HSA_.*\n/gm, ""));
  expect((await compared()).join()).toMatch(/hsa/i);
});

test("a kernel that the converter renamed after a marker passes, although no marker is compared", async () => {
  const [folder, settings] = [scratchFolder(), { formats: ["json"], kernels: 3 }];
  generateRun(folder, settings);
  writeConvertedCsv(join(folder, "out_"), [workloadOf(settings)], "python");
  const [json, csv] = ["out_results.json", "out_kernel_trace.csv"].map((name) => join(folder, name));
  const run = await openRun(json);
  const [[kernel], [message]] = [await run.records("kernel_dispatch"), await run.records("marker_message")];
  const original = readFileSync(csv, "utf8");
  const renamed = async (name) => {
    writeFileSync(csv, original.replace(kernel.name, name));
    return (await compareFormats(await (await openRun([json, csv])).read(), "csv", ["kernel"], {})).ok;
  };
  expect([await renamed(message.text), await renamed("no marker's")]).toEqual([true, false]);
});
