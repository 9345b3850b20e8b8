import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import manifest from "../../package.json" with { type: "json" };
import { builtFile } from "../assets.js";
import { scratchFolder } from "../testing/environment.js";
import { examplesOf } from "../testing/manual.js";

const root = builtFile("..");

/** The variable names the folder of another release to try the package with. */
const VITEST = process.env.ROCPROF_CHECK_TEST_VITEST ?? join(root, "node_modules/vitest");
export const VITEST_VERSION: string = JSON.parse(readFileSync(join(VITEST, "package.json"), "utf8")).version;

/** Notes what became of each test and suite, in the same form for every release of vitest. */
const REPORTER = `
import { writeFileSync } from "node:fs";
export default class {
  onFinished() { this.onTestRunEnd(this.vitest.state.getFiles().map((file) => this.vitest.state.getReportedEntity(file))); }
  onInit(vitest) { this.vitest = vitest; }
  onTestRunEnd(modules) {
    const outcomes = {};
    for (const { children } of modules) {
      for (const suite of children.allSuites()) {
        for (const { message } of suite.errors()) outcomes[suite.fullName] = "failed: " + message;
      }
      for (const test of children.allTests()) {
        const { state, note, errors } = test.result();
        const said = note ?? errors?.map(({ message }) => message).join("\\n");
        outcomes[test.fullName] = said ? state + ": " + said : state;
      }
    }
    writeFileSync("outcomes.json", JSON.stringify(outcomes));
  }
}`;

/** A project outside the checkout, with the built package laid out as npm installs it. */
export function userProject(files: Record<string, string>) {
  const folder = scratchFolder({ ...files, "package.json": '{"type":"module"}', "outcomes.mjs": REPORTER });
  const modules = join(folder, "node_modules");
  for (const part of ["package.json", "dist", "py/rocprof_check"]) {
    cpSync(join(root, part), join(modules, manifest.name, part), { recursive: true });
  }
  for (const name of Object.keys(manifest.dependencies)) {
    symlinkSync(join(root, "node_modules", name), join(modules, name));
  }
  symlinkSync(VITEST, join(modules, "vitest"));
  const read = (name: string) => readFileSync(join(folder, name), "utf8");

  function vitest(args: string[] = [], env: NodeJS.ProcessEnv = {}) {
    rmSync(join(folder, "outcomes.json"), { force: true });
    const command = [join(modules, "vitest/vitest.mjs"), "run", "--maxWorkers=1", "--reporter=default"];
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      [...command, "--reporter=./outcomes.mjs", ...args],
      {
        cwd: folder,
        env: { ...process.env, ...env },
        encoding: "utf8",
      },
    );
    const outcomes: Record<string, string> = JSON.parse(read("outcomes.json"));
    return { status, outcomes, output: stripVTControlCharacters(stdout + stderr) };
  }

  return { folder, read, vitest };
}

/** The code block of docs/vitest.md that holds this text. */
export function manualExample(text: string): string {
  return examplesOf("docs/vitest.md", "ts").find((code) => code.includes(text))!;
}
