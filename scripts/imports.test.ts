import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { root } from "./project.mjs";

/** From the bottom up. A file imports from its own layer and from those before it. */
const LAYERS = [
  ["model/", "assets.", "launcher."],
  ["bridge/python/"],
  ["readers/"],
  ["counters/"],
  ["readers/counters/"],
  ["validators/"],
  ["rules/"],
  ["bridge/python/checks."],
  ["engine/"],
  ["reporters/"],
  ["harness/"],
  ["index."],
  ["cli/", "vitest/", "bridge/server/"],
];

/** Files that may import from above, and why. */
const EXCEPTIONS = {
  "readers/registry.ts": "it lists every reader",
  "engine/config/module.ts": "it offers the whole public API to a user's file",
};

function layerOf(file) {
  const [prefix] = LAYERS.flat()
    .filter((prefix) => file.startsWith(prefix))
    .sort((a, b) => b.length - a.length);
  return { prefix, level: LAYERS.findIndex((layer) => layer.includes(prefix)) };
}

function wrongImports(file, source) {
  const own = layerOf(file);
  return Array.from(source.matchAll(/(?:from |import\(\s*|import )"(\.[^"]+)\.js"/g), ([, path]) =>
    join(dirname(file), `${path}.ts`),
  ).filter((target) => {
    const { prefix, level } = layerOf(target);
    const isAnotherFrontEnd = level === LAYERS.length - 1 && prefix !== own.prefix;
    return level < 0 || level > own.level || isAnotherFrontEnd;
  });
}

const sources = readdirSync(join(root, "ts"), { recursive: true, withFileTypes: true })
  .filter((entry) => entry.name.endsWith(".ts"))
  .map((entry) => relative(join(root, "ts"), join(entry.parentPath, entry.name)))
  .filter((file) => !/\.test\.ts$|\.testing\.ts$|^testing\//.test(file));

test("imports go one way, and only the listed files are exceptions", () => {
  const against = sources.flatMap((file) => {
    const wrong = wrongImports(file, readFileSync(join(root, "ts", file), "utf8"));
    return wrong.length > 0 ? [[file, file in EXCEPTIONS ? EXCEPTIONS[file] : wrong]] : [];
  });
  expect(Object.fromEntries(against)).toEqual(EXCEPTIONS);
});

test("an import against the flow is noticed", () => {
  const source = 'import { a } from "../../model/int.js"; await import("../../rules/index.js");';
  expect(wrongImports("readers/csv/read.ts", source)).toEqual(["rules/index.ts"]);
  expect(wrongImports("cli/exit.ts", 'import "../vitest/index.js";')).toEqual(["vitest/index.ts"]);
});
