#!/usr/bin/env node
// Built once under the name of each program, which it starts; see scripts/programs.mjs.
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";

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
