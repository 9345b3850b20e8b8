// Bundles ts/ into dist/. `--no-types` leaves out the declarations, which running does not need.
import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { bundledLicenses } from "./licenses.mjs";
import { root, tool } from "./project.mjs";

const sources = readdirSync(join(root, "ts"), { recursive: true }).map((file) => join(root, "ts", file));
const endingIn = (suffix) =>
  Object.fromEntries(
    sources.filter((file) => file.endsWith(suffix)).map((file) => [basename(file, suffix), file]),
  );

const common = { absWorkingDir: root, outdir: "dist", bundle: true, metafile: true, logLevel: "warning" };

rmSync(join(root, "dist"), { recursive: true, force: true });

const forNode = await build({
  ...common,
  entryPoints: {
    index: "ts/index.ts",
    cli: "ts/cli/main.ts",
    vitest: "ts/vitest/index.ts",
    counters: "ts/counters/index.ts",
    harness: "ts/harness/index.ts",
    validators: "ts/validators/index.ts",
    // Programs that the product starts as a child process or a worker thread.
    ...endingIn(".entry.ts"),
  },
  platform: "node",
  target: "node20",
  format: "esm",
  splitting: true,
  // These three load files that lie beside their code, so they stay packages of their own.
  external: ["jiti", "node-sqlite3-wasm", "pythonia", "vitest"],
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
});

const forBrowser = await build({
  ...common,
  entryPoints: endingIn(".browser.ts"),
  format: "iife",
  minify: true,
});

writeFileSync(
  join(root, "dist", "THIRD-PARTY-LICENSES.txt"),
  bundledLicenses([forNode.metafile, forBrowser.metafile]),
);

for (const file of sources.filter((file) => file.endsWith(".py"))) {
  copyFileSync(file, join(root, "dist", basename(file)));
}

if (!process.argv.includes("--no-types")) {
  execFileSync(tool("tsc"), ["-p", "tsconfig.build.json"], { cwd: root, stdio: "inherit" });
}
