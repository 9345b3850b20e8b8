// The npm package as its users get it. The wheel and the sdist are tried in py/tests/test_distribution.py.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { builtFile } from "../ts/assets.js";
import { scratchFolder, testNeeding } from "../ts/testing/environment.js";

const root = builtFile("..");
const sample = (name: string) => join(root, "fixtures/samples", name);
const builtTest = testNeeding(existsSync(builtFile("types")), "the declarations of `npm run build`");

function run(cwd: string, command: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, encoding: "utf8" });
  return { status, stdout, output: stdout + stderr };
}

function succeed(cwd: string, command: string, ...args: string[]): string {
  const { status, stdout, output } = run(cwd, command, ...args);
  expect(status, output).toBe(0);
  return stdout;
}

/** From a copy without scripts: npm 10 runs `prepare` despite --ignore-scripts, and dist/ is in use. */
function pack(): { tarball: string; files: string[] } {
  const copy = scratchFolder();
  const isSource = (path: string) => !/^(\.|node_modules|build)/.test(relative(root, path));
  cpSync(root, copy, { recursive: true, filter: isSource });
  writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  const [{ filename, files }] = JSON.parse(succeed(copy, "npm", "pack", "--json"));
  return { tarball: join(copy, filename), files: files.map(({ path }) => path) };
}

builtTest("the tarball holds only the product, and passes publint and Are the Types Wrong", () => {
  const { tarball, files } = pack();
  expect(files).toContain("LICENSE");
  expect(files.filter((file) => /\.test(ing)?\.|\.pyc$|^(ts|fixtures|py\/tests)\//.test(file))).toEqual([]);
  const tools = join(root, "node_modules/.bin");
  succeed(root, join(tools, "publint"), "--strict", tarball);
  succeed(root, join(tools, "attw"), "--profile", "esm-only", tarball);
});

builtTest("installed from the tarball, its command and its library check a run", () => {
  const project = scratchFolder({
    "package.json": "{}",
    "rocprof-check.yaml": "plugins: [rules.ts]\npython: [checks.py]",
    "checks.py": 'def test_pid(json_data):\n    assert json_data["rocprofiler-sdk-tool"].metadata.pid\n',
    "use.mjs": `${["counters", "harness", "validators"].map((part) => `import "rocprof-check/${part}";`).join("")}
import { check } from "rocprof-check";
console.log((await check(process.argv[2])).ok);`,
  });
  cpSync(join(root, "conftest/mixed-project/rules.ts"), join(project, "rules.ts"));
  // Linking the declared dependencies spares the registry, and one that is not declared is still missed.
  const dependencies = Object.keys(manifest.dependencies).map((name) => join(root, "node_modules", name));
  const offline = ["--offline", "--ignore-scripts", "--no-audit", "--no-fund"];
  succeed(project, "npm", "install", ...offline, pack().tarball, ...dependencies);

  const command = join(project, "node_modules/.bin/rocprof-check");
  expect(run(project, command, "check", sample("faulty")).status).toBe(1);
  const own = ["--config", "rocprof-check.yaml", "--rules", "team/*,python/*", "--format", "json"];
  const { results } = JSON.parse(succeed(project, command, "check", sample("good"), ...own)).runs[0];
  expect(results.map(({ status }) => status)).toEqual(["passed", "passed", "passed"]);
  expect(succeed(project, process.execPath, "use.mjs", sample("good"))).toBe("true\n");
});
