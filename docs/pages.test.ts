import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../scripts/project.mjs";

const manual = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));
const pages = ["README.md", ...manual.map((name) => `docs/${name}`)];
const read = (file) => readFileSync(join(root, file), "utf8");
const proseOf = (file) => read(file).replace(/^```.*?^```$/gms, "");
const squeezed = (code) => code.replace(/^ +/gm, "");

/** As GitHub makes them. */
function anchorsOf(file) {
  return Array.from(proseOf(file).matchAll(/^#+ (.*)$/gm), ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test.each(pages)("%s quotes files as they are", (page) => {
  const quotes = read(page).matchAll(/^<!-- file: (\S+) -->\n```\w*\n(.*?)^```$/gms);
  const stale = [...quotes].filter(([, file, code]) => !squeezed(read(file)).includes(squeezed(code)));
  expect(stale.map(([quote]) => quote)).toEqual([]);
});

test.each(pages)("the links of %s lead somewhere", (page) => {
  const links = proseOf(page)
    .replace(/`[^`\n]*`/g, "code")
    .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g);
  const broken = [...links].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the README lists every page", () => {
  expect(manual.filter((name) => !read("README.md").includes(`(docs/${name})`))).toEqual([]);
});

test("the manual stays short: who adds to it must cut", () => {
  expect(manual.length).toBeLessThanOrEqual(26);
  expect(pages.map(read).join("\n").match(/\S+/g).length).toBeLessThanOrEqual(30_400);
});
