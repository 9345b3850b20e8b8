import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { isAlias, isMap, isNode, isScalar, isSeq, visit } from "yaml";
import type { $ZodType } from "zod/v4/core";
import { UsageError } from "../../support/errors.js";
import { describeMistake, type KeyPath, validate } from "../../support/mistake.js";
import { type ParsedYaml, parseYaml } from "./parse-yaml.js";

const MAX_MEGABYTES = 4;

/** Settings that a user wrote, in a file or in code, which can say where each of their keys is. */
export class UserDocument {
  constructor(
    /** What errors call it. */
    readonly name: string,
    /** From a file, integers are exact: a number while that is safe, a bigint beyond. */
    readonly value: unknown,
    /** What its paths are relative to. */
    readonly folder: string = process.cwd(),
    private readonly yaml?: ParsedYaml,
  ) {}

  /** Validates the whole, or `value` as the part at `path`. Throws `UsageError`. */
  parse<T>(schema: $ZodType<T>): T {
    return this.parsePart(schema, this.value, []);
  }

  parsePart<T>(schema: $ZodType<T>, value: unknown, path: KeyPath): T {
    return validate(schema, value, (mistake) => this.error([...path, ...mistake.path], mistake.message));
  }

  /** `value` with each number and boolean of a file as the text that was typed: `3.10`, `007`, `True`. */
  asTyped(): unknown {
    if (!this.yaml) return this.value;
    const tree = this.yaml.tree.clone();
    visit(tree, {
      Scalar(_, scalar) {
        if (["number", "bigint", "boolean"].includes(typeof scalar.value)) scalar.value = scalar.source;
      },
    });
    // The limit on YAML aliases was already enforced when the file was read.
    return tree.toJS({ maxAliasCount: -1 });
  }

  /** An error that names the file, the line and the key. */
  error(path: KeyPath, problem: string): UsageError {
    const line = this.lineOf(path);
    const parts = [
      line ? `${this.name}, line ${line}` : this.name,
      describeMistake({ path, message: problem }),
    ];
    return new UsageError(parts.filter(Boolean).join(": "));
  }

  /** The line of the key, or of the nearest one above it that is there. */
  lineOf(path: KeyPath): number | undefined {
    if (!this.yaml) return undefined;
    let node: unknown = this.yaml.tree.contents;
    let found = node;
    for (const step of path) {
      if (isAlias(node)) node = node.resolve(this.yaml.tree);
      const pair = isMap(node)
        ? node.items.find(({ key }) => isScalar(key) && key.value === step)
        : undefined;
      node = isSeq(node) ? node.items[step as number] : pair?.value;
      found = pair?.key ?? node ?? found;
    }
    return isNode(found) && found.range ? this.yaml.lineAt(found.range[0]) : undefined;
  }
}

function readText(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`${path} does not exist`);
  if (stats.isDirectory()) throw new UsageError(`${path} is a folder, where a YAML or JSON file is needed`);
  if (stats.isCharacterDevice()) throw new UsageError(`${path} is a device, not a file`);
  if (stats.size > MAX_MEGABYTES * 2 ** 20)
    throw new UsageError(`${path} is larger than ${MAX_MEGABYTES} MB`);
  const text = new TextDecoder().decode(readFileSync(path));
  if (text.includes("\0"))
    throw new UsageError(`${path} is not UTF-8 text; if it is UTF-16, save it as UTF-8`);
  return text.replace(/\r\n?/g, "\n");
}

/** Reads a YAML or JSON file. Throws `UsageError`. */
export function readDocument(path: string): UserDocument {
  const yaml = parseYaml(readText(path), path);
  if (yaml.value === null) throw new UsageError(`${path} is empty`);
  return new UserDocument(path, yaml.value, dirname(resolve(path)), yaml);
}
