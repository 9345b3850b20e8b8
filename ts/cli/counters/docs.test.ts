import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { cli } from "../../testing/environment.js";

const inProject = (path: string) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

test.each([
  ["docs/counters.md", "conftest/counter-catalogue"],
  ["docs/spm.md", "conftest/spm-dump"],
  ["docs/legacy.md", "conftest/legacy-rocprof"],
])("the commands of %s print what it shows", (page, folder) => {
  const examples = [...readFileSync(inProject(page), "utf8").matchAll(/^\$ rocprof-check (.*)\n([^$`]*)/gm)];
  expect(examples.length).toBeGreaterThan(0);
  for (const [, command, shown] of examples) {
    expect(cli(command.replaceAll("'", "").split(" "), { cwd: inProject(folder) }).stdout, command).toBe(
      shown,
    );
  }
});
