import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { parse } from "yaml";
import * as z from "zod";
import { specSchema } from "./schema.js";

const generated = z.toJSONSchema(specSchema, {
  io: "input",
  unrepresentable: "any",
  override: withoutBigInt,
});

/** A bigint, which is how a long YAML integer is read, would come out as "anything". */
function withoutBigInt({ jsonSchema }) {
  if (jsonSchema.anyOf)
    jsonSchema.anyOf = jsonSchema.anyOf.filter((branch) => Object.keys(branch).length > 0);
}

test("schemas/spec.schema.json is current; `vitest run --update` rewrites it", async () => {
  await expect(`${JSON.stringify(generated, null, 2)}\n`).toMatchFileSnapshot(
    "../../../schemas/spec.schema.json",
  );
});

test("the JSON schema accepts the example and refuses mistakes", () => {
  const accepts = new Ajv2020({ strict: false }).compile(generated);
  const example = parse(
    readFileSync(new URL("../../../conftest/rocprof-sys-mpi/spec.yaml", import.meta.url), "utf8"),
  );
  expect(accepts(example)).toBe(true);
  expect(accepts({ ...example, version: 2 })).toBe(false);
  for (const mistake of [{ comand: ["a"] }, { command: [{}] }]) {
    expect(accepts({ version: 1, tests: [{ kind: "command", name: "a", command: ["a"], ...mistake }] })).toBe(
      false,
    );
  }
});
