// `npm start` checks a bundled synthetic sample; `npm start -- PATH [FLAGS]` checks that instead.
import { join } from "node:path";
import { root } from "./project.mjs";
import { build, run } from "./setup.mjs";

build({ types: false });
const given = process.argv.slice(2);
// npm moves to the package's folder, but a path is meant from where the user stands.
const [args, cwd] =
  given.length > 0 ? [given, process.env.INIT_CWD ?? root] : [["fixtures/samples/good"], root];
run(process.execPath, [join(root, "dist", "cli.cjs"), "check", ...args], { cwd });
