// Whatever is released must keep working, so a change to these snapshots may only add.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { BUILT_IN_RULES } from "../ts/rules/index.js";
import { cli, testNeeding } from "../ts/testing/environment.js";
import { root } from "./project.mjs";

const read = (file) => readFileSync(join(root, file), "utf8").replace(/^\s*\/\*\*.*?\*\/\n/gms, "");

/** The declaration of each name that an entry point exports. */
function declarationsOf(entry) {
  return [...read(entry).matchAll(/^export (?:type )?\{(.*?)\} from "(.*)\.js";$/gm)].flatMap(
    ([, names, module]) => {
      const statements = read(join(dirname(entry), `${module}.d.ts`)).split(/^(?=export |declare |import )/m);
      return names
        .split(",")
        .filter((name) => name.trim())
        .map((name) => {
          const declares = new RegExp(
            `^export (declare )?(abstract )?\\w+ ${name.trim().replace(/^type /, "")}\\b`,
          );
          return statements.filter((statement) => declares.test(statement)).join("") || `${name.trim()}\n`;
        });
    },
  );
}

testNeeding(existsSync(join(root, "dist/types")), "the declarations of `npm run build`")(
  "the TypeScript API",
  () => {
    const text = Object.entries(manifest.exports).flatMap(([path, { types }]) =>
      types ? [`\n// ${join(manifest.name, path)}\n`, ...declarationsOf(types)] : [],
    );
    return expect(text.join("").replace(/^ +private .*\n/gm, "")).toMatchFileSnapshot(
      "public-api/typescript.txt",
    );
  },
);

function usageOf(command) {
  const help = cli([...command, "--help"]).stdout;
  const section = (title) =>
    Array.from(
      (new RegExp(`^${title}:\n(.*?)(\n\n|$(?!\n))`, "ms").exec(help)?.[1] ?? "").matchAll(
        /^ {2}(\S.*?)( {2}|$)/gm,
      ),
      ([, entry]) => entry,
    );
  const subcommands = section("Commands").map((entry) => entry.split(" ")[0]);
  return [
    help.split("\n")[0],
    ...section("Options").map((option) => `  ${option}`),
    ...subcommands.filter((name) => name !== "help").flatMap((name) => usageOf([...command, name])),
  ];
}

test("the commands and their flags", () =>
  expect(`${usageOf([]).join("\n")}\n`).toMatchFileSnapshot("public-api/commands.txt"));

test("the rule ids", () =>
  expect(
    BUILT_IN_RULES.map(({ id }) => `${id}\n`)
      .sort()
      .join(""),
  ).toMatchFileSnapshot("public-api/rules.txt"));
