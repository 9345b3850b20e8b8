#!/usr/bin/env node
// Built once under the name of each program, which it starts; see scripts/programs.mjs.
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";

// This file is built for any Node, so that an old one gets this far. py/rocprof_check/_node.py says the same.
const [major = 0, minor = 0] = process.version.slice(1).split(".").map(Number);
if (major < 18 || (major === 18 && minor < 19)) {
  console.error(
    `rocprof-check: Node 18.19 or later is needed, but ${process.execPath} is ${process.version}; install it from ` +
      "conda-forge (conda install -c conda-forge nodejs), your distribution or https://nodejs.org, and put it on PATH.",
  );
  process.exit(2);
}

const filename = join(__dirname, "programs.cjs");

/** It is safe only for the Node that made it. Any other compiles the source as usual. */
export const compiledFile = join(
  __dirname,
  `programs-${process.version}-${process.platform}-${process.arch}.v8`,
);

export const script = new Script(readFileSync(filename, "utf8"), {
  filename,
  cachedData: existsSync(compiledFile) ? readFileSync(compiledFile) : undefined,
});

script.runInThisContext()(basename(__filename, ".cjs"), require, pathToFileURL(filename).href);
