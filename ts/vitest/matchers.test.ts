import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { openRun } from "../engine/run.js";
import { scratchFolder } from "../testing/environment.js";
import "./matchers.js";
import { userProject } from "./user-project.testing.js";

const calls = (end) => `Domain,Function,Process_Id,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp
HIP_RUNTIME_API,hipMalloc,7,7,1,100,${end}
`;
const RUNS = { "good/a_hip_api_trace.csv": calls(200), "bad/a_hip_api_trace.csv": calls(50) };

const open = (name) => openRun(join(scratchFolder(RUNS), name));
const own = (rule) => ({ config: { plugins: [{ id: "team/own", description: "Holds.", ...rule }] } });

test("toPassRules passes a good run, and fails a bad one in the report's words", async () => {
  await expect(await open("good")).toPassRules("time/*");
  await expect(await open("bad")).not.toPassRules(["time/ordered"]);
  await expect(expect(await open("bad")).toPassRules()).rejects.toThrow(/FAIL time\/ordered .*csv:2/s);
  await expect(expect(await open("good")).not.toPassRules("time/ordered")).rejects.toThrow("1 rule passed");
});

test("a path stands for all its runs", async () => {
  await expect(expect(scratchFolder(RUNS)).toPassRules("time/*")).rejects.toThrow("bad/a_hip_api_trace.csv");
});

test("what says nothing about the profile fails, negated or not", async () => {
  const run = await open("good");
  const crash = own({ check: () => JSON.parse("") });
  for (const assertion of [(value) => expect(value), (value) => expect(value).not]) {
    await expect(assertion(run).toPassRules("counters/*")).rejects.toThrow(
      /no rule was applicable.*N\/A counters/s,
    );
    await expect(assertion(run).toPassRules("team/*", crash)).rejects.toThrow("CRASH team/own");
    await expect(assertion(run).toPassRules("tmie/*")).rejects.toThrow('did you mean "time/*"');
    await expect(assertion(Promise.resolve(run)).toPassRules()).rejects.toThrow("`await` the promise");
  }
});

test("a warning is shown, and fails only when strict", async () => {
  const run = await open("good");
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  const options = own({ severity: "warning", check: ({ report }) => report({ message: "odd" }) });
  await expect(run).toPassRules("team/*", options);
  await expect(run).not.toPassRules("team/*", { ...options, strict: true });
  expect(warn.mock.calls).toEqual([[expect.stringContaining("WARN team/own")]]);
  warn.mockRestore();
});

test("toMeetExpectations judges the expectations alone", async () => {
  const run = await open("bad");
  await expect(run).toMeetExpectations({ "one-call": { select: "hip_api", count: 1 } });
  const two = { "two-calls": { select: "hip_api", count: 2 } };
  await expect(expect(run).toMeetExpectations(two)).rejects.toThrow("FAIL expect/two-calls");
  await expect(expect(run).toMeetExpectations({})).rejects.toThrow("expect/*");
});

test("a matcher that is not awaited still decides its own test", () => {
  const { outcomes, output } = userProject({
    ...RUNS,
    "profile.test.ts": `import { openRun } from "rocprof-check";
import "rocprof-check/vitest";
import { expect, test } from "vitest";
test("bad", async () => { expect(await openRun("bad")).toPassRules("time/*"); });
test("good", async () => { expect(await openRun("good")).toPassRules("time/*"); });
test("returned", async () => expect(await openRun("bad")).toPassRules("time/*"));
test("soft", () => { expect.soft("bad").toPassRules("time/*"); });
test("outlasted", async () => { expect("bad").toPassRules("time/*"); await expect("good").toPassRules("time/*"); });
test("resolves", async () => { await expect(openRun("bad")).resolves.toPassRules("time/*"); });
test("caught", async () => { await expect("bad").toPassRules("time/*").catch(() => {}); });
test.concurrent("beside bad", async ({ expect }) => { expect(await openRun("bad")).toPassRules("time/*"); });
test.concurrent("beside good", async ({ expect }) => { expect(await openRun("good")).toPassRules("time/*"); });
`,
  }).vitest();
  const failed = expect.stringMatching(/^failed: FAIL time\/ordered(?!.*FAIL time\/ordered)/s);
  expect(outcomes).toEqual({
    bad: failed,
    good: "passed",
    returned: failed,
    soft: failed,
    outlasted: failed,
    resolves: failed,
    caught: "passed",
    "beside bad": failed,
    "beside good": "passed",
  });
  expect(output).toContain("profile.test.ts:4:");
  expect(output).not.toContain("Unhandled");
});

test("an optional expectation that applies nowhere checks nothing, although that draws a warning", async () => {
  const idle = { idle: { select: "rocjpeg_api", optional: true } };
  await expect(expect("fixtures/samples/mpi").toMeetExpectations(idle)).rejects.toThrow(
    "nothing was checked",
  );
});
