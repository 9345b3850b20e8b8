import type { FileData } from "../model/file.js";
import { Profile } from "../model/profile.js";
import type { FoundRun } from "./discover.js";
import { linkAgents } from "./link-agents.js";
import { settleOtf2Pairs } from "./otf2/settle-pairs.js";
import { readFile } from "./read-file.js";
import type { ReadOptions } from "./reader.js";

export async function readRun(
  run: FoundRun,
  options: ReadOptions,
  onProgress?: (bytes: number) => void,
): Promise<Profile> {
  const files: FileData[] = [];
  for (const file of run.files) files.push(await readFile(file, options, onProgress));
  return assembleProfile(run.name, files);
}

export function assembleProfile(name: string, files: readonly FileData[]): Profile {
  const profile = new Profile(name, files);
  settleOtf2Pairs(profile);
  linkAgents(profile);
  return profile;
}
