import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { root } from "./project.mjs";

/** The entries of ts/, from the bottom up. Each imports only from itself and from the layers before its own. */
const LAYERS = [
  ["support", "assets.ts", "launcher.ts"],
  ["model"],
  ["formula", "counters", "python"],
  ["readers"],
  ["rules", "reporters"],
  ["engine"],
  ["counter-tools", "harness", "summary", "validators"],
  ["index.ts", "cli", "vitest", "bridge"],
];

const entryOf = (file) => file.split("/")[0];
const levelOf = (file) => LAYERS.findIndex((layer) => layer.includes(entryOf(file)));

const importsOf = (file, source) =>
  Array.from(source.matchAll(/(?:from |import\(\s*|import )"(\.[^"]+)\.js"/g), ([, path]) =>
    join(dirname(file), `${path}.ts`),
  );

const goesUp = (file, target) =>
  entryOf(target) !== entryOf(file) && (levelOf(target) < 0 || levelOf(target) >= levelOf(file));

function circlesIn(graph) {
  const circles = [];
  const seen = new Set();
  function visit(file, path) {
    if (path.includes(file)) circles.push(path.slice(path.indexOf(file)));
    if (seen.has(file)) return;
    seen.add(file);
    for (const target of graph[file] ?? []) visit(target, [...path, file]);
  }
  for (const file in graph) visit(file, []);
  return circles;
}

const graph = Object.fromEntries(
  readdirSync(join(root, "ts"), { recursive: true })
    .filter((file) => file.endsWith(".ts") && !/\.test\.ts$|\.testing\.ts$|^testing\//.test(file))
    .map((file) => [file, importsOf(file, readFileSync(join(root, "ts", file), "utf8"))]),
);

test("imports go down the layers", () => {
  const upwards = Object.entries(graph).flatMap(([file, targets]) =>
    targets.filter((target) => goesUp(file, target)).map((target) => `${file} imports ${target}`),
  );
  expect(upwards).toEqual([]);
});

test("no files import each other in a circle", () => expect(circlesIn(graph)).toEqual([]));

test("an import upwards or sideways is noticed, and so is a circle", () => {
  const file = "readers/csv/read.ts";
  const source = 'import { a } from "../../model/int.js"; await import("../../rules/index.js");';
  expect(importsOf(file, source).filter((target) => goesUp(file, target))).toEqual(["rules/index.ts"]);
  expect(goesUp("cli/exit.ts", "vitest/index.ts")).toBe(true);
  expect(circlesIn({ a: ["b"], b: ["c"], c: ["b"] })).toEqual([["b", "c"]]);
});
