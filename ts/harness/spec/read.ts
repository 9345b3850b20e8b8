import { dirname, resolve } from "node:path";
import { readDocument, UserDocument } from "../../engine/config/document.js";
import { messageOf, UsageError } from "../../model/errors.js";
import { type HostFacts, hostFacts } from "../host.js";
import type { SpecDefinition } from "./schema.js";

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
