import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../testing/environment.js";
import { manualExample, userProject, VITEST_VERSION } from "./user-project.testing.js";

const calls = (end) => `Domain,Function,Process_Id,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp
HIP_RUNTIME_API,hipMalloc,7,7,1,100,${end}
`;

const FILES = {
  "out/a_hip_api_trace.csv": calls(200),
  "out/b_hip_api_trace.csv": calls(50),
  "out/c_hip_api_trace.csv": calls(900),
  "cut/d_hip_api_trace.csv": "",
  "config.yaml": `plugins: [rules.ts]
expect:
  ranks: { select: run, count: 3 }
  too-many: { select: run, count: 4 }
`,
  "rules.ts": `
import { appendFileSync } from "node:fs";
import { defineRule } from "rocprof-check";
export const slow = defineRule({
  id: "team/slow", description: "Calls are short.", severity: "warning",
  check({ records, report, profile }) {
    appendFileSync("checked.txt", profile.name + "\\n");
    for (const call of records("hip_api")) if (call.duration > 500n) report({ message: "is slow", at: call });
  },
});
export const copies = defineRule({ id: "team/copies", description: "Copies.", needs: ["memory_copy"], check() {} });
`,
};

const HEAD = `import { describeRun } from "rocprof-check/vitest";
const chosen = { config: "config.yaml", rules: ["time/ordered", "team/*", "expect/*"] };
`;

const PROJECTS = /^3\.[01]\./.test(VITEST_VERSION) ? "workspace" : "projects";

test("gives a test per run and rule, with the command's verdicts and report", () => {
  const project = userProject({
    ...FILES,
    "out/a.att": "x",
    "profile.test.ts": `${HEAD}
describeRun("out", { ...chosen, reports: { json: "reports/all.json", text: "all.txt" } });
describeRun("out", { config: "config.yaml", rules: "team/slow", strict: true, name: "strict" });
describeRun("cut", { rules: "kernel/*" });
describeRun("nowhere");
describeRun("out", { rules: "tmie/*", name: "rule" });
describeRun("out", { config: "none.yaml", name: "config" });
describeRun("out", { part: "3/2", name: "part" });
describeRun("out", { reports: { pdf: "a.pdf" }, name: "format" });
`,
  });
  const { status, outcomes, output } = project.vitest();
  expect(status).toBe(1);
  expect(outcomes).toMatchObject({
    "out > out/a > time/ordered": "passed",
    "out > out/a > team/copies": "skipped: the run has no memory_copy records",
    "out > out/b > time/ordered": expect.stringMatching(
      /^failed: FAIL time\/ordered .*b_hip_api_trace.csv:2/s,
    ),
    "out > out/c > team/slow": "passed",
    "out > job > expect/ranks": "passed",
    "out > job > ignored out/a.att: not read: a thread trace": expect.stringMatching(/^(skipped|todo)/),
    "out > job > expect/too-many": expect.stringContaining("failed: FAIL expect/too-many"),
    "strict > out/c > team/slow": expect.stringContaining("failed: WARN team/slow"),
    "cut > cut/d": expect.stringContaining("failed: FAIL structure/readable"),
    "nowhere > can be checked": "failed: nowhere: no such file or directory",
    "rule > can be checked": expect.stringContaining('failed: no rule matches "tmie/*"'),
    "config > can be checked": expect.stringContaining("failed: none.yaml"),
    "part > can be checked": expect.stringContaining('failed: part is "3/2"'),
    "format > can be checked": expect.stringContaining('failed: there is no report format "pdf"'),
  });
  expect(output).toMatch(/stderr .* out\/c > team\/slow\nWARN team\/slow/);
  expect(output).toContain("profile.test.ts:4:1");
  expect(project.read("checked.txt")).toBe("out/a\nout/b\nout/c\n".repeat(2));
  const args = ["check", "out", "--config", "config.yaml", "--rules", "time/ordered,team/*,expect/*"];
  const { stdout } = cli([...args, "--format", "json"], { cwd: project.folder });
  expect(JSON.parse(project.read(join("reports", "all.json")))).toEqual(JSON.parse(stdout));
  expect(project.read("all.txt")).toContain("FAIL time/ordered");
});

test("reads only the runs whose tests are chosen, and keeps none in memory", () => {
  const project = userProject({
    ...FILES,
    "profile.test.ts": `${HEAD}
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
const seen = [];
const spy = { id: "team/spy", description: "Spies.", check: ({ profile }) => void seen.push(new WeakRef(profile)) };
describeRun("out", { config: { plugins: [spy] }, rules: "team/*" });
test("freed", async () => {
  setFlagsFromString("--expose-gc");
  await new Promise((resolve) => setTimeout(resolve));
  runInNewContext("gc")();
  expect(seen.map((profile) => profile.deref()?.name)).toEqual([undefined, undefined]);
});
`,
  });
  const { outcomes } = project.vitest(["-t", "out/[ac]|freed"]);
  expect(outcomes.freed).toBe("passed");
});

test("parts are spread by --shard, and their reports merge", () => {
  const project = userProject({
    ...FILES,
    "rocprof-check.yaml": FILES["config.yaml"],
    "vitest.config.ts": manualExample("defineConfig").replace("{ projects }", `{ ${PROJECTS}: projects }`),
    "profile.test.ts": manualExample("process.env.PART"),
  });
  const shards = ["1/2", "2/2"].map(
    (shard) => project.vitest([`--shard=${shard}`, "--reporter=blob"]).outcomes,
  );
  const groups = shards.map((outcomes) => [
    ...new Set(Object.keys(outcomes).map((name) => name.split(" > ")[1])),
  ]);
  expect(groups.sort()).toEqual([["out/a", "out/c", "job"], ["out/b"]]);
  const merged = project.vitest(["--merge-reports"]);
  expect(merged.status).toBe(1);
  expect(merged.outcomes).toEqual({ ...shards[0], ...shards[1] });
  expect(merged.outcomes["out > job > expect/ranks"]).toBe("passed");
});
