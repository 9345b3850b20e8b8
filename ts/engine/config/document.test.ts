import { join } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod";
import { scratchFolder } from "../../testing/environment.js";
import { readDocument } from "./document.js";
import { importUserModule } from "./module.js";

const schema = z.strictObject({
  name: z.string(),
  steps: z.array(z.union([z.string(), z.strictObject({ timeout: z.number() })])).optional(),
  level: z.enum(["off", "warning"]).optional(),
  any: z.unknown().optional(),
});
const fileWith = (content: string | Uint8Array, name = "a.yaml") =>
  join(scratchFolder({ [name]: content }), name);
const load = (content: string | Uint8Array) => readDocument(fileWith(content)).parse(schema);

test.each([
  ["YAML", "name: a\nany: [1, 9007199254740993]\n"],
  ["a BOM, CRLF and empty lines", "\ufeffname: a\r\n\r\nany:\r\n  - 1\r\n  - 9007199254740993\r\n"],
  ["document markers", "# title\n---\nname: a\nany: [1, 9007199254740993]\n---\n"],
  ["JSON indented with tabs", '{\n\t"name": "a",\n\t"any": [1, 9007199254740993]\n}'],
])("reads %s with exact integers", (_, text) => {
  expect(load(text)).toEqual({ name: "a", any: [1, 9007199254740993n] });
});

const laughs = Array.from({ length: 9 }, (_, n) => `  - &a${n + 1} [${`*a${n}, `.repeat(9)}]`).join("\n");

test.each([
  ["nmae: a", 'line 1: nmae: unknown key; did you mean "name"?'],
  ["name: a\nsteps:\n  - b\n  - timout: 1", 'line 4: steps[1].timout: unknown key; did you mean "timeout"?'],
  ["name: a\nsteps:\n  - 3", "line 3: steps[0]: expected text or keys with values, found 3"],
  [
    "name: a\nlevel: warn",
    'line 2: level: expected "off" or "warning", found "warn"; did you mean "warning"?',
  ],
  ["level: off", "line 1: name: it is missing"],
  ["name: a\nname: b", 'line 2: the key "name" is given twice'],
  ["name: a\nany:\n\tb: 1", "line 3: YAML is indented with spaces"],
  ['name: "a\\d"', "line 1: a backslash is an escape"],
  ["name: *gemm*", "line 1: text that starts with * needs quotes"],
  ["name: a\nsteps: [f(int, int)]", "line 2: inside [ ] or { }, text with a comma needs quotes: f(int"],
  ["```yaml\nname: a\n```", "line 1: this line is Markdown's fence"],
  ['// mine\n{\n"name": "a"}', "line 1: a comment starts with #"],
  ["name: a\n---\nname: b", "line 2: a second document"],
  ["name: a\nany: &a [*a]", "line 2: the alias *a contains itself"],
  [`name: a\nany:\n  - &a0 x\n${laughs}`, "alias count"],
  ["[".repeat(100_000), "line 1: nested more than 64 deep"],
  ["#".repeat(5_000_000), "larger than 4 MB"],
  ["# nothing\n", "is empty"],
  [Buffer.from("\ufeffname: a", "utf16le"), "save it as UTF-8"],
])("refuses mistake %#", (text, message) => {
  expect(() => load(text)).toThrow(expect.objectContaining({ name: "UsageError" }));
  expect(() => load(text)).toThrow(message);
});

test("a TypeScript file can import this package and zod from anywhere", async () => {
  const source = `import { defineRule } from "rocprof-check"; import { z } from "zod";
    const n: number = z.number().parse(2); export default [n, typeof defineRule];`;
  expect((await importUserModule(fileWith(source, "a.ts"))).default).toEqual([2, "function"]);
});

test.each([
  ["\n\nconst = 1;", /a\.ts, line 3: it does not load: .*Unexpected token/],
  ['\nthrow new Error("no");', /a\.ts, line 2: it does not load: no$/],
  ['import "./missing.js";', /does not load: Cannot find module '.\/missing.js'$/],
])("a module that does not load is refused with its line: %j", async (source, message) => {
  await expect(importUserModule(fileWith(source, "a.ts"))).rejects.toThrow(message);
});
