import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { identityOf } from "../../support/file-identity.js";
import type { CheckOptions } from "../options.js";
import { readDocument, UserDocument } from "./document.js";
import { type Config, configFileSchema, inlineConfigSchema } from "./schema.js";

/** One config, and where it came from. */
export interface Layer {
  config: Config;
  document: UserDocument;
}

/** A key with nothing after it, as when its entries are commented out, is as good as absent. */
function withoutBlanks(value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, part ?? undefined]));
}

/** A config, after those that it extends. One that is reached twice counts once. */
export function readLayers(given: CheckOptions["config"], seen = new Set<string | undefined>()): Layer[] {
  if (given instanceof URL) return readLayers(fileURLToPath(given), seen);
  const isFile = typeof given === "string";
  const document = isFile ? readDocument(given) : new UserDocument("config", given ?? {});
  if (isFile) seen.add(identityOf(given));
  const schema = isFile ? configFileSchema : inlineConfigSchema;
  const config = document.parsePart<Config>(schema, withoutBlanks(document.value), []);
  const bases = [config.extends ?? []].flat().flatMap((name, index) => {
    const path = isFile && !isAbsolute(name) ? join(dirname(given), name) : name;
    if (!existsSync(path)) throw document.error(["extends", index], `${path} does not exist`);
    return seen.has(identityOf(path)) ? [] : readLayers(path, seen);
  });
  return [...bases, { config, document }];
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  // A rule that is given in code names no file.
  return typeof value === "object" && value && !("check" in value)
    ? Object.values(value).flatMap(textsIn)
    : [];
}

/** The config's own file, and whatever in it or its bases could be a path: also in `f.py::test` and `cell("f.csv")`. */
export function filesNamedBy(given: NonNullable<CheckOptions["config"]>): string[] {
  const named = readLayers(given).flatMap(({ config, document }) =>
    textsIn(config)
      .flatMap((text) => [text, ...text.split(/::|["']/)])
      .map((name) => resolve(document.folder, name)),
  );
  return [
    ...(given instanceof URL ? [fileURLToPath(given)] : typeof given === "string" ? [given] : []),
    ...named,
  ];
}
