// `npm run lint`: Biome and ruff on all code, tsc and mypy on the source.
import { tool } from "./project.mjs";
import { build, python, run } from "./setup.mjs";

build({ types: true });
run(tool("biome"), ["ci", "--error-on-warnings", "."]);
run(tool("tsc"), []);
for (const args of [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"]]) {
  run(python(), ["-m", ...args]);
}
