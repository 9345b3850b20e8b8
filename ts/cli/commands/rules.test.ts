import { expect, test } from "vitest";
import { BUILT_IN_RULES } from "../../rules/index.js";
import { cli, scratchFolder } from "../../testing/environment.js";

test("lists every rule, one a line", () => {
  const ids = cli(["rules"])
    .stdout.trimEnd()
    .split("\n")
    .map((line) => line.split(" ")[0]);
  expect(ids).toEqual(BUILT_IN_RULES.map(({ id }) => id));
});

test("explains one rule with its options, as a config leaves it", () => {
  const cwd = scratchFolder({
    "c.yaml": "plugins: r.ts\nrules: {team: warning}",
    "r.ts": `import { z } from "zod";
      const options = z.object({ limit: z.number().default(5).describe("The most.") });
      export default { id: "team/a", description: "It holds.", options, check() {} };`,
  });
  expect(cli(["rules", "team/a", "--config", "c.yaml"], { cwd }).stdout).toBe(
    "team/a  warning\n  It holds.\n  option limit: (number; default 5) The most.\n",
  );
});

test("prints JSON, and suggests the nearest id", () => {
  expect(JSON.parse(cli(["rules", "time/ordered", "--format", "json"]).stdout)).toMatchObject({
    schemaVersion: 1,
    rules: [{ id: "time/ordered", severity: "error" }],
  });
  expect(cli(["rules", "time/orderd"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('did you mean "time/ordered"'),
  });
});
