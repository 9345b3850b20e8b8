import { basename, dirname, resolve } from "node:path";

export const RELATIONS = ["passes", "ranks", "repeats"] as const;

/** How runs relate: as passes of one measurement, ranks of one execution, or repeats of it. */
export type Relation = (typeof RELATIONS)[number];

/** `pmc_2` or `pass_2`, as the profilers name the folder of a pass. */
export const PASS_FOLDER = /^(pmc|pass)_(\d+)$/;

/** The nearest folder of a pass above a file, as an absolute path. */
export function passFolderOf(file: string): string | undefined {
  for (let folder = dirname(resolve(file)); folder !== dirname(folder); folder = dirname(folder)) {
    if (PASS_FOLDER.test(basename(folder))) return folder;
  }
  return undefined;
}

export function numberOfPass(folder: string): number {
  return Number(PASS_FOLDER.exec(basename(folder))?.[2]);
}

/** What rocprofiler-compute calls the file into which it joins its passes. */
export const JOINED_PASSES = "pmc_perf";
/** Its pass without counters, whose times it copies into the other files. */
export const TIMING_PASS = "timestamps";
/** Its passes that it may delete once they are joined. The others are called after a counter of levels. */
export const NUMBERED_PASS = /^pmc_perf(_node_\d+)?_\d+$/;
const LEVEL_PASS = /^(pmc_perf_)?[A-Z][A-Z0-9_]*_LEVEL[A-Z0-9_]*$/;

/** The pass that a file of rocprofiler-compute holds, if its name is that of one. */
export function workloadPassOf(file: string): string | undefined {
  const pass = /^(?:results_)?(\w+)\.csv(?:\.gz)?$/.exec(basename(file))?.[1] ?? "";
  const isPass =
    [JOINED_PASSES, TIMING_PASS].includes(pass) || NUMBERED_PASS.test(pass) || LEVEL_PASS.test(pass);
  return isPass ? pass : undefined;
}
