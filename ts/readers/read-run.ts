import type { FileData } from "../model/profile.js";
import { Profile } from "../model/profile.js";
import type { FoundRun } from "./discover.js";
import { linkAgents } from "./link-agents.js";
import { settleOtf2Pairs } from "./otf2/settle-pairs.js";
import { readFiles } from "./read-file.js";
import type { ReadOptions } from "./reader.js";
import { shareOut } from "./share-out.js";
import { numberGpus } from "./workload/number-gpus.js";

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
  const lots = shareOut(run.files);
  const threads = lots.length > 1 ? await import("./threads.js") : undefined;
  // The threads start first, as this one is busy once it reads.
  const elsewhere = lots.slice(1).map((files) => threads!.readInThread(files, options, onProgress));
  const read = (await Promise.all([readFiles(lots[0]!, options, onProgress), ...elsewhere])).flat();
  const order = lots.flat();
  return assembleProfile(
    run.name,
    run.files.map((file) => read[order.indexOf(file)]!),
  );
}

export function assembleProfile(name: string, files: readonly FileData[]): Profile {
  const profile = new Profile(name, numberGpus(files));
  settleOtf2Pairs(profile);
  linkAgents(profile);
  return profile;
}
