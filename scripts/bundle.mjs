import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { root } from "./project.mjs";

/** The files below ts/ with this ending, by the rest of their name. */
export function sourcesEndingIn(suffix) {
  const files = readdirSync(join(root, "ts"), { recursive: true }).filter((file) => file.endsWith(suffix));
  return Object.fromEntries(files.map((file) => [basename(file, suffix), join(root, "ts", file)]));
}

export const forNode = {
  platform: "node",
  target: "node18.19",
  // The first three load files that lie beside their code, so they stay packages of their own.
  external: ["jiti", "node-sqlite3-wasm", "pythonia", "vitest"],
};

/** Runs esbuild into dist/, and returns its account of what went in. */
export async function bundle(options) {
  const common = { absWorkingDir: root, outdir: "dist", bundle: true, metafile: true, logLevel: "warning" };
  return (await build({ ...common, ...options })).metafile;
}
