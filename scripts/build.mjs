// Bundles ts/ into dist/. `--no-types` leaves out the declarations, which running does not need.
import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundle, forNode, sourcesEndingIn } from "./bundle.mjs";
import { bundledLicenses } from "./licenses.mjs";
import { buildPrograms } from "./programs.mjs";
import { root, tool } from "./project.mjs";

const dist = join(root, "dist");
rmSync(dist, { recursive: true, force: true });

const library = bundle({
  ...forNode,
  entryPoints: {
    index: "ts/index.ts",
    vitest: "ts/vitest/index.ts",
    counters: "ts/counter-tools/index.ts",
    harness: "ts/harness/index.ts",
    validators: "ts/validators/index.ts",
  },
  format: "esm",
  splitting: true,
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
});
const forBrowser = bundle({ entryPoints: sourcesEndingIn(".browser.ts"), format: "iife", minify: true });

const metafiles = (await Promise.all([library, forBrowser, buildPrograms()])).flat();
writeFileSync(join(dist, "THIRD-PARTY-LICENSES.txt"), bundledLicenses(metafiles));

for (const [name, file] of Object.entries(sourcesEndingIn(".py")))
  copyFileSync(file, join(dist, `${name}.py`));

if (!process.argv.includes("--no-types")) {
  execFileSync(tool("tsc"), ["-p", "tsconfig.build.json"], { cwd: root, stdio: "inherit" });
}
