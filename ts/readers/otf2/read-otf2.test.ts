import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { generateRun, workloadOf } from "../../../fixtures/index.js";
import { complaints } from "../../../fixtures/verdict.js";
import { check, inspect, openRun } from "../../index.js";
import { pythonInterpreter } from "../../python/python.js";
import { corpusPath, scratchFolder, testNeeding } from "../../testing/environment.js";

const python = pythonInterpreter();
const hasBinding = spawnSync(python, ["-c", "import _otf2"]).status === 0;
const otf2Test = testNeeding(hasBinding, "the Python package otf2");
const corpusOtf2Test = testNeeding(
  hasBinding && Boolean(process.env.ROCPROF_CHECK_CORPUS),
  "the Python package otf2, and real profiler output in ROCPROF_CHECK_CORPUS",
);

const WRITER = `
import json, sys, otf2
with otf2.writer.open(sys.argv[1], "out_results", timer_resolution=10**9) as trace:
    defined = trace.definitions
    node = defined.system_tree_node("node")
    key = defined.attribute(sys.argv[2], type=otf2.Type.STRING)
    for name, group, records in json.load(sys.stdin):
        writer = trace.event_writer(name, group=defined.location_group(group, system_tree_parent=node))
        events = [(int(r[2]), 1, r[1], r[0]) for r in records] + [(int(r[3]), 0, r[1], "") for r in records if r[3]]
        for time, enters, region, category in sorted(events):
            if enters: writer.enter(time, defined.region(region), attributes={key: category})
            else: writer.leave(time, defined.region(region))
`;

/** A synthetic archive. A location is [name, group, records]; a record, [category, name, start, end]. */
function archive(locations, attribute = "category") {
  const folder = scratchFolder();
  const input = JSON.stringify(locations, (_, value) => (typeof value === "bigint" ? String(value) : value));
  execFileSync(python, ["-c", WRITER, folder, attribute], { input });
  return folder;
}

const ANCHOR = "\x03BOTF2".padEnd(72, "\0");
const T = 2n ** 53n + 1n;
const LOCATIONS = [
  [
    "Thread 7",
    "app",
    [
      ["hip_api", "hipMalloc", T, T + 10n],
      ["marker_api", "größe", T + 2n, T + 2n],
      ["openmp", "task", T + 3n, T + 4n],
    ],
  ],
  [
    "Thread 7, Compute on GPU Agent-2, Queue 0",
    "gfx942",
    [["kernel_dispatch", "scale(int*)", T + 20n, T + 30n]],
  ],
  [
    "Thread 7, Copy to GPU GPU-1",
    "gfx942",
    [["memory_copy", "MEMORY_COPY_HOST_TO_DEVICE", T + 12n, T + 14n]],
  ],
  [
    "Thread 7, Memory Operation at UNK 0",
    "app",
    [["memory_allocation", "MEMORY_ALLOCATION_FREE", T + 40n, T + 42n]],
  ],
];

const summaryOf = async (folder) => (await inspect(folder)).files[0];
const problemsOf = async (folder) => (await (await openRun(folder)).read()).files[0].problems;

afterEach(() => vi.unstubAllEnvs());

otf2Test("reads each kind of location, with exact times", async () => {
  const folder = archive(LOCATIONS);
  const run = await openRun(folder);
  const thread = 7n;
  expect(await run.records("hip_api")).toEqual([
    { name: "hipMalloc", thread, start: T, end: T + 10n, duration: 10n },
  ]);
  expect(await run.records("marker_api")).toMatchObject([{ name: "größe", duration: 0n }]);
  expect(await run.records("kernel_dispatch")).toMatchObject([{ thread, agent_label: "Agent-2", agent: 2n }]);
  expect(await run.records("memory_copy")).toMatchObject([{ dst_agent_label: "GPU-1", start: T + 12n }]);
  expect((await run.records("memory_allocation"))[0]).not.toHaveProperty("agent_label");
  expect(await run.records("process")).toEqual([{ init_time: T, fini_time: T + 42n }]);
  expect(await run.records("other_record")).toMatchObject([{ kind: "openmp", start: T + 3n }]);
  expect((await summaryOf(folder)).notChecked).toEqual(["category openmp"]);
  expect((await check(folder)).ok).toBe(true);
});

otf2Test("keeps the processes of a merged archive apart", async () => {
  const call = [["hip_api", "hipFree", 1, 2]];
  const kernel = ["Thread 9, Compute on GPU Agent-2, Queue 0", "gfx942", [["kernel_dispatch", "k", 3, 4]]];
  const run = await openRun(archive([["Thread 7", "rank 0", call], ["Thread 9", "rank 1", call], kernel]));
  const domains = (await run.read()).sources.map((source) => source.tables.map((table) => table.domain));
  expect(domains).toEqual([["hip_api"], ["hip_api", "kernel_dispatch"]]);
});

otf2Test("what rocpd convert writes agrees with its database, until a time is changed", async () => {
  const options = {
    formats: ["rocpd"],
    threads: 1,
    domains: ["hip_api", "marker_api", "scratch_memory"],
    edit({ hipCalls, scratch }) {
      hipCalls[1].end = hipCalls[1].start;
      scratch.at(-1).operation = "SCRATCH_MEMORY_ASYNC_RECLAIM";
    },
  };
  function converted(shift: bigint) {
    const { hipCalls, markers, scratch } = workloadOf(options);
    hipCalls[2].end += shift;
    // It has no calls that took no time, no messages, and a reclaim on the thread's own location.
    const regions = Object.entries({ hip_api: hipCalls, marker_api: markers }).flatMap(([category, calls]) =>
      calls.filter(({ start, end }) => start < end).map((c) => [category, c.operation, c.start, c.end]),
    );
    const reclaim = ["memory_allocation", "SCRATCH_MEMORY_NONE", scratch.at(-1).start, scratch.at(-1).end];
    return generateRun(archive([["Thread 4100", "app", [...regions, reclaim]]]), options).folder;
  }
  expect(complaints(await check(converted(0n)), "error")).toEqual([]);
  expect(complaints(await check(converted(1n)), "error")).toEqual([
    expect.stringMatching(/end is \d+ in rocpd, \d+ in converted OTF2/),
  ]);
});

otf2Test("an Enter without a Leave is an error at that event", async () => {
  const folder = archive([
    [
      "Thread 7",
      "app",
      [
        ["hip_api", "hipMalloc", 1, 2],
        ["hip_api", "hipFree", 3, null],
      ],
    ],
  ]);
  expect((await problemsOf(folder))["broken-trace"].examples).toEqual([
    { message: 'the Enter at 3 on "Thread 7": "hipFree" is never left', place: { table: "events", row: 3 } },
  ]);
  expect((await check(folder)).ok).toBe(false);
});

otf2Test("a name that is not UTF-8 does not stop the reading", async () => {
  const folder = archive(LOCATIONS);
  const definitions = readFileSync(join(folder, "out_results.def"));
  definitions[definitions.indexOf("hipMalloc")] = 0xff;
  writeFileSync(join(folder, "out_results.def"), definitions);
  expect(await (await openRun(folder)).records("hip_api")).toMatchObject([{ name: "\ufffdipMalloc" }]);
});

otf2Test("another tool's archive is left unread", async () => {
  expect((await summaryOf(archive(LOCATIONS, "other"))).skipped).toContain("not rocprofv3's");
});

otf2Test("each part that is cut or missing is named", async () => {
  const intact = archive(LOCATIONS);
  const halve = (path) => truncateSync(path, statSync(path).size >> 1);
  for (const part of ["out_results.def", "out_results/0.evt"]) {
    for (const damage of [halve, truncateSync, rmSync]) {
      const folder = scratchFolder();
      cpSync(intact, folder, { recursive: true });
      damage(join(folder, part));
      expect((await summaryOf(folder)).error, `${damage.name} ${part}`).toContain(part);
    }
  }
});

test.each([
  ["", "the file is empty"],
  ["not a trace", "not an OTF2 anchor"],
  [ANCHOR.slice(0, 40), "truncated"],
  [`${ANCHOR.slice(0, 49)}~~~~`, "more properties than it holds (byte 49)"],
  [ANCHOR, "out_results.def is missing"],
])("damage that shows without Python is an error without it: %#", async (content, message) => {
  vi.stubEnv("ROCPROF_CHECK_PYTHON", "no-such-python");
  expect((await summaryOf(scratchFolder({ "out_results.otf2": content }))).error).toContain(message);
});

test("without Python or the binding, it says how to install it", async () => {
  const folder = scratchFolder({ "out_results.otf2": ANCHOR, "out_results.def": "\x02\x01" });
  vi.stubEnv("PYTHONPATH", scratchFolder({ "_otf2.py": "raise ImportError" }));
  for (const interpreter of ["no-such-python", python]) {
    vi.stubEnv("ROCPROF_CHECK_PYTHON", interpreter);
    expect((await problemsOf(folder)).unavailable.examples[0].message).toContain("pip install otf2");
  }
  const anchor = join(folder, "out_results.otf2");
  await expect(check(anchor)).rejects.toThrow(/^nothing was checked.*pip install otf2/);
  const { runs } = await check([anchor, generateRun(scratchFolder(), { formats: ["csv"] }).folder], {
    strict: true,
  });
  expect(runs.map(({ ok }) => ok).sort()).toEqual([false, true]);
  // The next test must not inherit this interpreter's path.
  vi.stubEnv("ROCPROF_CHECK_PYTHON", "no-such-python");
  await problemsOf(folder);
});

async function crossResult(folder) {
  const files = ["json", "otf2"].map((extension) => join(folder, `out_results.${extension}`));
  return (await (await openRun(files)).check({ rules: "cross/records" })).results.at(-1);
}

for (const set of ["transpose", "long-uptime"]) {
  corpusOtf2Test(`${set} agrees with its JSON, until a kernel's end is changed`, async () => {
    const source = corpusPath("writer", set);
    const parts = readdirSync(source, { recursive: true })
      .filter((name) => /\.(json|otf2|def|evt)$/.test(name))
      .map((name) => [name, readFileSync(join(source, name))]);
    const folder = scratchFolder(Object.fromEntries(parts));
    expect(await crossResult(folder)).toMatchObject({ status: "passed" });

    const { end } = (await (await openRun(join(folder, "out_results.json"))).records("kernel_dispatch"))[3];
    const time = Buffer.from(BigUint64Array.of(end).buffer);
    const [part, bytes] = parts.find(([, bytes]) => bytes.includes(time));
    bytes.writeBigUInt64LE(end - 1n, bytes.indexOf(time));
    writeFileSync(join(folder, part), bytes);
    const { status, violations, findings } = await crossResult(folder);
    expect([status, violations]).toEqual(["failed", 1]);
    expect(findings[0].message).toContain(String(end - 1n));
    expect(findings[0].locations).toContainEqual(expect.objectContaining({ table: "events" }));
  });
}
