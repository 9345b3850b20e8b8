import { expect, test } from "vitest";
import { userProject } from "./user-project.testing.js";

const SPEC = `version: 1
tests:
  - { kind: command, name: writes, command: [touch, file] }
  - { kind: command, name: chosen-reads, command: [cat, ../writes/file], dependsOn: writes }
  - { kind: command, name: chosen-slow, command: [sleep, 0.3] }
  - { kind: command, name: chosen-fails, command: [sh, -c, exit 3] }
  - { kind: command, name: chosen-off, command: [false], disabled: true }
`;

test("each expanded test is a test, with its own time limit, and a bad spec is one that fails", () => {
  const project = userProject({
    "spec.yaml": SPEC,
    "chosen-unbuilt.yaml": "{ version: 1, tests: [{ kind: modes, name: a, target: absent }] }",
    "a.test.ts": `import { describeSpec } from "rocprof-check/vitest";
      await describeSpec("spec.yaml", { outputDir: "out" });
      await describeSpec("chosen.yaml");
      await describeSpec("chosen-unbuilt.yaml");`,
  });
  const { status, outcomes } = project.vitest(["-t", "chosen", "--testTimeout=100"]);
  expect(status).toBe(1);
  expect(outcomes).toEqual({
    "spec.yaml > writes": "skipped",
    "spec.yaml > chosen-reads": "passed",
    "spec.yaml > chosen-slow": "passed",
    "spec.yaml > chosen-fails": expect.stringContaining("failed: FAIL chosen-fails  it exited with 3\n"),
    "spec.yaml > chosen-off": "skipped: it is disabled",
    "chosen.yaml": "failed: chosen.yaml does not exist",
    "chosen-unbuilt.yaml": "failed: no test can run: absent was not found",
  });
});
