// `npm test`: every test of both languages.
import { tool } from "./project.mjs";
import { build, python, run } from "./setup.mjs";

build({ types: true });
const interpreter = python();
const env = { ...process.env, ROCPROF_CHECK_PYTHON: interpreter };
// ts/vitest/suites.test.ts runs these.
run(tool("vitest"), ["run", "--exclude", "conftest/**"], { env });
run(interpreter, ["-m", "pytest", "-n", "auto", "-rs"], { env });
