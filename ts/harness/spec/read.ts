import { dirname, resolve } from "node:path";
import { readDocument, UserDocument } from "../../engine/config/document.js";
import { messageOf, UsageError } from "../../support/errors.js";
import { type HostFacts, hostFacts } from "../host.js";
import { type ParsedSpec, type SpecDefinition, specSchema } from "./schema.js";

export type SpecExport = SpecDefinition | ((host: HostFacts) => SpecDefinition | Promise<SpecDefinition>);

/** Gives the default export of a TypeScript spec its type. */
export function defineSpec(spec: SpecExport): SpecExport {
  return spec;
}

async function readModule(path: string): Promise<UserDocument> {
  const { importUserModule } = await import("../../engine/config/module.js");
  const exported = (await importUserModule(path)).default as SpecExport | undefined;
  if (exported === undefined) throw new UsageError(`${path} has no default export, which must be the spec`);
  try {
    const value = typeof exported === "function" ? await exported(hostFacts()) : exported;
    return new UserDocument(path, value, dirname(resolve(path)));
  } catch (error) {
    throw new UsageError(`${path}: its default export threw: ${messageOf(error)}`);
  }
}

export async function readSpec(source: string | SpecDefinition): Promise<UserDocument> {
  if (typeof source !== "string") return new UserDocument("the spec", source);
  return /\.[cm]?[jt]s$/i.test(source) ? readModule(source) : readDocument(source);
}

/** What is under these keys reaches a program as text. */
const WORD_KEYS = ["command", "args", "profileArgs", "environment", "pythons"];

function keepSpelling(value: unknown, typed: unknown): unknown {
  if (value === typed || typeof value !== "object" || value === null) return value;
  const inner = (key: string | number, item: unknown) => {
    const spelt = (typed as Record<string | number, unknown>)[key];
    return WORD_KEYS.includes(key as string) ? spelt : keepSpelling(item, spelt);
  };
  if (Array.isArray(value)) return value.map((item, index) => inner(index, item));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(key, item)]));
}

/** An argument `3.10` or `007` stays that, where YAML would make it 3.1 or 7. */
export function parseSpec(document: UserDocument): ParsedSpec {
  return document.parsePart(specSchema, keepSpelling(document.value, document.asTyped()), []);
}
