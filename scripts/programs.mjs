// Builds each `*.entry.ts`, a program that runs as a process or a thread, for a quick start: all go into one
// script whose modules run on first use, and V8's compiled form of it is stored beside it.
import { execFileSync } from "node:child_process";

import { join } from "node:path";
import { bundle, forNode, sourcesEndingIn } from "./bundle.mjs";
import { root } from "./project.mjs";

const asCommonJs = { ...forNode, format: "cjs", outExtension: { ".js": ".cjs" } };

/** Large and seldom needed, so each is a file of its own. */
const SET_ASIDE = ["re2js", "yaml", "zod", "zod/v4/mini"];
const asideName = (name) => `package-${name.replaceAll("/", "-")}`;

const shortStart = {
  name: "short-start",
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^(${SET_ASIDE.join("|")})$`) }, ({ path }) => ({
      path: `./${asideName(path)}.cjs`,
      external: true,
    }));
    // commander loads this, and with it all of Node's networking, for subcommands of a kind that we do not have.
    bundler.onResolve({ filter: /^node:child_process$/ }, ({ importer }) =>
      importer.includes(join("node_modules", "commander"))
        ? { path: "unused", namespace: "empty" }
        : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "empty" }, () => ({ contents: "" }));
  },
};

export async function buildPrograms() {
  const programs = Object.entries(sourcesEndingIn(".entry.ts"));
  const starts = programs.map(
    ([name, file]) => `if (program === ${JSON.stringify(name)}) require(${JSON.stringify(file)});`,
  );
  const metafiles = await Promise.all([
    bundle({
      ...asCommonJs,
      stdin: { contents: starts.join("\n"), resolveDir: root },
      outdir: undefined,
      outfile: "dist/programs.cjs",
      banner: { js: '(function (program, require, importMetaUrl) { "use strict";' },
      footer: { js: "})" },
      define: { "import.meta.url": "importMetaUrl" },
      supported: { "dynamic-import": false },
      minify: true,
      lineLimit: 200,
      legalComments: "none",
      plugins: [shortStart],
    }),
    bundle({
      ...asCommonJs,
      entryPoints: Object.fromEntries(SET_ASIDE.map((name) => [asideName(name), name])),
      minify: true,
    }),
    bundle({
      ...asCommonJs,
      entryPoints: Object.fromEntries(programs.map(([name]) => [name, "ts/launcher.ts"])),
      // It has to tell an old Node that it is too old.
      target: "node8",
    }),
  ]);
  storeCompiledForm();
  return metafiles;
}

/** V8 compiles a function when it first runs, so the form is taken after real checks. */
function storeCompiledForm() {
  const training = `
    // A function that Sparkplug compiled here would be compiled again at its first call, however rare.
    const { setFlagsFromString } = require("node:v8");
    setFlagsFromString("--no-sparkplug");
    const { script, compiledFile } = require("./dist/cli.cjs");
    process.on("exit", () => {
      setFlagsFromString("--sparkplug");
      require("node:fs").writeFileSync(compiledFile, script.createCachedData());
      if (process.exitCode === 1) process.exitCode = 0;
    });`;

  execFileSync(process.execPath, ["-", "check", "fixtures/samples"], {
    cwd: root,
    input: training,
    stdio: ["pipe", "ignore", "inherit"],
  });
}
