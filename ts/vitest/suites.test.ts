// The suites in conftest/ show a rule that is not applicable as a skipped test, so they run apart, as users run them.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect } from "vitest";
import { builtFile } from "../assets.js";
import { findProgram } from "../harness/process/programs.js";
import { scratchFolder, testNeeding } from "../testing/environment.js";

const root = builtFile("..");

testNeeding(Boolean(findProgram("mpiexec", [])), "mpiexec")(
  "each suite in conftest/ passes under vitest",
  () => {
    const outputFile = join(scratchFolder(), "results.json");
    const args = [
      "run",
      "conftest/",
      "--maxWorkers=1",
      "--reporter=dot",
      "--reporter=json",
      `--outputFile=${outputFile}`,
    ];
    const { status, stdout, stderr } = spawnSync(join(root, "node_modules/.bin/vitest"), args, {
      cwd: root,
      encoding: "utf8",
    });
    expect(status, stdout + stderr).toBe(0);
    const passing = JSON.parse(readFileSync(outputFile, "utf8"))
      .testResults.filter(({ assertionResults }) => assertionResults.some((test) => test.status === "passed"))
      .map(({ name }) => relative(join(root, "conftest"), name));
    const suites = readdirSync(join(root, "conftest"), { recursive: true }).filter((file) =>
      file.endsWith(".test.ts"),
    );
    expect(passing.sort()).toEqual(suites.sort());
  },
);
