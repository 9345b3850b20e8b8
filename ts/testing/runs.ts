import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type GenerateOptions, generateRun } from "../../fixtures/index.js";
import { check } from "../engine/check.js";
import { openRun } from "../engine/run.js";
import type { Domain } from "../model/domains/index.js";
import { isFailure } from "../model/report.js";
import { scratchFolder } from "./environment.js";

/** A synthetic run in a scratch folder, with the text of some files, named by their endings, rewritten. */
export function editedRun(
  edits: Record<string, (text: string) => string> = {},
  options: GenerateOptions = {},
): string {
  const run = generateRun(scratchFolder(), options);
  for (const [ending, edit] of Object.entries(edits)) {
    const before = readFileSync(run.pathOf(ending), "latin1");
    const after = edit(before);
    if (after === before) throw new Error(`the edit left ${ending} as it was`);
    writeFileSync(run.pathOf(ending), after, "latin1");
  }
  return run.folder;
}

/** Reads one file that has this name and content. */
export async function readOne(name: string, content: string | Uint8Array, domains: Domain[] = []) {
  const profile = await (await openRun(join(scratchFolder({ [name]: content }), name))).read(domains);
  const rows = (domain: Domain) =>
    profile
      .tables(domain)
      .flatMap((table) => Array.from({ length: table.length }, (_, row) => ({ ...table.record(row) })));
  return { profile, rows, problems: profile.files[0].problems, unchecked: profile.files[0].unchecked };
}

/** The results that fail a check of these paths. */
export async function failures(paths: string | string[]) {
  return (await check(paths)).runs.flatMap((run) => run.results.filter((result) => isFailure(result)));
}
