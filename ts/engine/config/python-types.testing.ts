import type { JSONSchema } from "zod/v4/core";

type Schema = JSONSchema.JSONSchema;

const SCALARS: Record<string, string> = {
  string: "str",
  integer: "int",
  number: "float",
  boolean: "bool",
  null: "None",
};
const KEYWORDS = ["and", "as", "for", "from", "if", "in", "is", "not", "or", "pass", "with"];
const PUBLIC = ["Config", "Expectation"];

const HEAD = `"""The config's types, for editors. Generated from its schema by ts/engine/generated.test.ts."""

# fmt: off
# ruff: noqa: E501, I001

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict, Union`;

const quoted = (value: unknown) => JSON.stringify(value);
const pascal = (name: string) =>
  name.replace(/(?:^_*|[\W_]+)([a-z])/gi, (_, first: string) => first.toUpperCase());
const nameOf = (key: string) => (PUBLIC.includes(pascal(key)) ? pascal(key) : `_${pascal(key)}`);
const lines = (items: readonly string[]) => items.map((item) => `\n    ${item}`).join("");
const literal = (values: readonly unknown[]) =>
  `Literal[${lines(values.map((value) => `${quoted(value)},`))}\n]`;

function union(types: readonly string[]): string {
  const different = [...new Set(types)];
  return different.length === 1 ? different[0]! : `Union[${different.join(", ")}]`;
}

/** Written for Python 3.9, which has no `Required`: the required keys are a base class. */
function typedDict(
  name: string,
  fields: { key: string; type: string; doc?: string }[],
  required: string[],
): string {
  if (fields.some(({ key }) => KEYWORDS.includes(key) || /\W/.test(key))) {
    const entries = fields.map(({ key, type }) => `${quoted(key)}: ${type},`);
    return `${name} = TypedDict(${quoted(name)}, {${lines(entries)}\n}, total=False)`;
  }
  const body = (areRequired: boolean) =>
    lines(
      fields
        .filter(({ key }) => required.includes(key) === areRequired)
        .flatMap(({ key, type, doc }) => [`${key}: ${type}`, ...(doc ? [`""${quoted(doc)}""`] : [])]),
    );
  if (required.length === 0) return `class ${name}(TypedDict, total=False):${body(false)}`;
  if (required.length === fields.length) return `class ${name}(TypedDict):${body(true)}`;
  const base = `_Required${pascal(name)}`;
  return `class ${base}(TypedDict):${body(true)}\n\n\nclass ${name}(${base}, total=False):${body(false)}`;
}

/** py/rocprof_check/_config_types.py. */
export function pythonTypes(root: Schema, names: { Domain: string[]; RuleId: string[] }): string {
  const definitions = root.$defs as Record<string, Schema>;
  const declarations = Object.entries(names).map(([name, values]) => `${name} = ${literal(values)}`);
  const targetOf = ({ $ref }: Schema) => $ref!.split("/").at(-1)!;

  function typeOf(schema: Schema, name: string): string {
    if (schema.$ref) return quoted(nameOf(targetOf(schema)));
    const choices = schema.anyOf ?? schema.oneOf;
    if (choices) return union(choices.map((choice) => typeOf(choice, name)));
    const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
    if (values) return `Literal[${values.map(quoted).join(", ")}]`;
    if (schema.type === "array") return `Sequence[${typeOf((schema.items ?? {}) as Schema, name)}]`;
    if (schema.properties) {
      const properties = Object.entries(schema.properties as Record<string, Schema>);
      const fields = properties
        .filter(([key]) => key !== "$schema")
        .map(([key, field]) => ({
          key,
          type: typeOf(field, `_${pascal(name)}${pascal(key)}`),
          doc: field.description,
        }));
      const declaration = typedDict(name, fields, schema.required ?? []);
      if (!declarations.includes(declaration)) declarations.push(declaration);
      return name;
    }
    if (schema.type === "object")
      return `Mapping[str, ${typeOf(schema.additionalProperties as Schema, name)}]`;
    return union(
      [schema.type ?? []]
        .flat()
        .map((type) => SCALARS[type]!)
        .concat(schema.type ? [] : "Any"),
    );
  }

  for (const [key, schema] of Object.entries({ ...definitions, config: root })) {
    const name = nameOf(key);
    const type = typeOf(schema, schema.properties ? name : `${name}Entry`);
    if (type !== name) declarations.push(`${name} = ${type.startsWith('"') ? `Union[${type}]` : type}`);
  }
  return `${[HEAD, ...declarations].join("\n\n\n")}\n`;
}
