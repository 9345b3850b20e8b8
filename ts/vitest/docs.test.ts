import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { builtFile } from "../assets.js";
import { testNeeding } from "../testing/environment.js";
import { manualExample, userProject } from "./user-project.testing.js";

const root = builtFile("..");
const EXAMPLES = {
  "run.test.ts": manualExample("reports:"),
  "matchers.test.ts": manualExample("toPassRules"),
};

test("the manual's examples pass on the good sample", () => {
  const project = userProject({ ...EXAMPLES, "rocprof-check.yaml": "require: kernel_dispatch" });
  cpSync(join(root, "fixtures/samples/good"), join(project.folder, "out"), { recursive: true });
  const { status, outcomes, output } = project.vitest();
  expect(status, output).toBe(0);
  expect(outcomes).toMatchObject({
    "the counters are sound": "passed",
    "out > out/out > time/ordered": "passed",
  });
  expect(JSON.parse(project.read("reports/profile.json")).ok).toBe(true);
});

testNeeding(existsSync(builtFile("types")), "the declarations of `npm run build`")(
  "the examples have types, which refuse a wrong use",
  () => {
    const ofMixedProject = (name) => [name, readFileSync(join(root, "conftest/mixed-project", name), "utf8")];
    const { folder } = userProject({
      ...EXAMPLES,
      ...Object.fromEntries(["rules.ts", "rules.test.ts", "profile.test.ts"].map(ofMixedProject)),
      "wrong.ts": `import { describeRun } from "rocprof-check/vitest";
import { expect } from "vitest";
// @ts-expect-error
expect("out").toPassRules(7);
// @ts-expect-error
describeRun("out", { reports: { pdf: "report.pdf" } });`,
      "tsconfig.json": JSON.stringify({
        compilerOptions: {
          module: "nodenext",
          strict: true,
          noEmit: true,
          skipLibCheck: true,
          types: ["node"],
        },
      }),
    });
    symlinkSync(join(root, "node_modules/@types"), join(folder, "node_modules/@types"));
    const { status, stdout } = spawnSync(join(root, "node_modules/.bin/tsc"), {
      cwd: folder,
      encoding: "utf8",
    });
    expect([status, stdout]).toEqual([0, ""]);
  },
);
