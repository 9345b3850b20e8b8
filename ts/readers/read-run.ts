import type { FileData } from "../model/file.js";
import { Profile } from "../model/profile.js";
import type { FoundFile, FoundRun } from "./discover.js";
import { linkAgents } from "./link-agents.js";
import { settleOtf2Pairs } from "./otf2/settle-pairs.js";
import { readFile } from "./read-file.js";
import type { ReadOptions } from "./reader.js";
import { shareOut } from "./share-out.js";

/** Arguments are costly, so they are read only for a rule that asks, or where two formats have them to compare. */
export function optionsFor({ files }: FoundRun, options: ReadOptions): ReadOptions {
  const isRepeated = ["json", "rocpd"].every((name) => files.some(({ format }) => format === name));
  return isRepeated ? { ...options, domains: [...options.domains, "api_argument"] } : options;
}

export async function readRun(
  run: FoundRun,
  asked: ReadOptions,
  onProgress?: (bytes: number) => void,
): Promise<Profile> {
  const options = optionsFor(run, asked);
  const read = new Map<FoundFile, FileData>();
  const [own = [], ...others] = shareOut(run.files);
  const readAll = async (files: readonly FoundFile[], reader: typeof readFile) => {
    for (const file of files) read.set(file, await reader(file, options, onProgress));
  };
  const threads = others.length > 0 ? await import("./threads.js") : undefined;
  await Promise.all([
    ...others.map((files) => threads!.withThread((reader) => readAll(files, reader))),
    readAll(own, readFile),
  ]);
  return assembleProfile(
    run.name,
    run.files.map((file) => read.get(file)!),
  );
}

export function assembleProfile(name: string, files: readonly FileData[]): Profile {
  const profile = new Profile(name, files);
  settleOtf2Pairs(profile);
  linkAgents(profile);
  return profile;
}
