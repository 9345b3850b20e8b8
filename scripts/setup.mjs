// What `npm start`, `npm test` and `npm run lint` need, installed on first use. Uses nothing but Node itself.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./project.mjs";

/** Runs a command, and ends this process if it fails. */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: "inherit", ...options });
  if (error) console.error(`could not run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** Set-up talks on stderr, so that stdout holds only what was asked for. */
const quietly = { stdio: ["ignore", 2, 2] };

function isStale(product, sources) {
  const changed = (path) => statSync(join(root, path)).mtimeMs;
  return !existsSync(join(root, product)) || sources.some((source) => changed(source) > changed(product));
}

function installPackages() {
  if (!isStale("node_modules/.package-lock.json", ["package-lock.json"])) return;
  run("npm", ["ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund"], quietly);
}

export function build({ types }) {
  installPackages();
  const filesIn = (folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((file) => join(folder, file));
  const sources = [...filesIn("ts"), ...filesIn("scripts"), "package.json"];
  if (!isStale(types ? "dist/types/index.d.ts" : "dist/cli.cjs", sources)) return;
  run(process.execPath, ["scripts/build.mjs", ...(types ? [] : ["--no-types"])], quietly);
}

/** The Python of .venv, with this package and an extra of it installed. */
export function python(extra = "dev") {
  const interpreter = join(root, ".venv", "bin", "python");
  const stamp = join(".venv", `installed-${extra}`);
  if (!existsSync(interpreter)) run("python3", ["-m", "venv", ".venv"], quietly);
  if (isStale(stamp, ["pyproject.toml"])) {
    run(interpreter, ["-m", "pip", "install", "--quiet", "--editable", `.[${extra}]`], quietly);
    writeFileSync(join(root, stamp), "");
  }
  return interpreter;
}
