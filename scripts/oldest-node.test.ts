// tsc keeps later built-ins out of our own code, and .ci/run runs the wheel on the oldest Node.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import manifest from "../package.json" with { type: "json" };
import { builtFile } from "../ts/assets.js";
import { cli, scratchFolder } from "../ts/testing/environment.js";

const OLDEST = manifest.engines.node.replace(">=", "");

/** Libraries are not type-checked, and the types of the DOM let the last ones into our own code. */
const LATER_BUILT_IN =
  /\.(toSorted|toReversed|toSpliced|isWellFormed|toWellFormed|symmetricDifference|isSubsetOf|getBuiltinModule|styleText)\(|\b(Object\.groupBy|Map\.groupBy|Array\.fromAsync|Promise\.(withResolvers|try)|RegExp\.escape|Iterator\.from|AbortSignal\.any|URL\.parse|navigator\.hardwareConcurrency)\b/g;

test("nothing in the bundles calls a built-in that the oldest Node lacks", () => {
  const bundles = readdirSync(builtFile("")).filter((name) => /(?<!html-report)\.c?js$/.test(name));
  expect(bundles).toContain("programs.cjs");
  const uses = bundles.flatMap((name) =>
    Array.from(readFileSync(builtFile(name), "utf8").matchAll(LATER_BUILT_IN), ([use]) => `${name}: ${use}`),
  );
  expect(uses).toEqual([]);
});

test("the command tells an older Node so in one sentence", () => {
  const posingAs = (version) => {
    const script = `Object.defineProperty(process, "version", { value: "${version}" });`;
    const preload = join(scratchFolder({ "pose.cjs": script }), "pose.cjs");
    return cli(["--version"], { env: { NODE_OPTIONS: `--require ${preload}` } });
  };
  const sentence = `^rocprof-check: Node ${OLDEST} or later is needed, but .* is v18.18.2; install it .*\n$`;
  expect(posingAs("v18.18.2")).toEqual({ status: 2, stdout: "", stderr: expect.stringMatching(sentence) });
  expect(posingAs(`v${OLDEST}.0`).status).toBe(0);
});

test("the conda recipe has the package's version and brings a Node", () => {
  const { context, requirements } = parse(readFileSync(builtFile("../conda/recipe.yaml"), "utf8"));
  expect(context.version).toBe(manifest.version);
  expect(requirements.run).toContain(`nodejs >=${OLDEST}`);
});
