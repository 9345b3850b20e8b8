// `npm run bench`
import { tool } from "./project.mjs";
import { build, python, run } from "./setup.mjs";

build({ types: false });
const env = { ...process.env, ROCPROF_CHECK_PYTHON: python("bench") };
run(tool("jiti"), ["bench/main.ts", ...process.argv.slice(2)], { env });
