import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { cli } from "../../testing/environment.js";

const inProject = (path: string) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

test.each([
  ["counters", "docs/counters.md", "conftest/counter-catalogue"],
  ["spm", "docs/counters.md", "conftest/spm-dump"],
  ["inspect", "docs/legacy.md", "conftest/legacy-rocprof"],
])("`%s` prints what %s shows", (name, page, folder) => {
  const example = new RegExp(`^\\$ rocprof-check (${name} .*)\\n([^$\`]*)`, "gm");
  const examples = [...readFileSync(inProject(page), "utf8").matchAll(example)];
  expect(examples.length).toBeGreaterThan(0);
  for (const [, command, shown] of examples) {
    expect(cli(command.replaceAll("'", "").split(" "), { cwd: inProject(folder) }).stdout, command).toBe(
      shown,
    );
  }
});
