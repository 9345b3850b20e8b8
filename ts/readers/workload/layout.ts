import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { MissingPass } from "../../model/passes/merged-profile.js";
import { JOINED_PASSES, TIMING_PASS, workloadPassOf } from "../../model/passes/names.js";
import { statOrNothing } from "../../support/stat.js";
import { baseNameOf, type FoundFile, type FoundRun, type Input, withoutExtension } from "../reader.js";

export const SYSINFO = "sysinfo.csv";
/** What `rocprof-compute analyze` leaves behind: the dispatches that it chose. */
export const DISPATCH_LIST = "pmc_dispatch_info.csv";
const REQUESTS = "perfmon";

/** A file of the workload that `member` lies in, gzipped or not. */
function beside(member: Input, name: string): FoundFile | undefined {
  for (const candidate of [name, `${name}.gz`]) {
    const path = join(dirname(member.path), candidate);
    const stats = statOrNothing(path);
    if (stats?.isFile())
      return { path, name: join(dirname(member.name), candidate), format: "workload", bytes: stats.size };
  }
  return undefined;
}

/** One file for each pass. Beside text files, those in YAML define counters and ask for none. */
export function requestFiles(member: Input): FoundFile[] {
  let names: string[];
  try {
    names = readdirSync(join(dirname(member.path), REQUESTS)).sort();
  } catch {
    return [];
  }
  const texts = names.filter((name) => /^\w+\.txt$/.test(name));
  const chosen = texts.length > 0 ? texts : names.filter((name) => /^pmc_perf_\w+\.yaml$/.test(name));
  return chosen.flatMap((name) => beside(member, join(REQUESTS, name)) ?? []);
}

/** Whether its name and its folder make it a pass, whatever has become of its content. */
export function isNamedAsPass(file: Input): boolean {
  if (!workloadPassOf(file.path)) return false;
  return beside(file, SYSINFO) !== undefined || existsSync(join(dirname(file.path), REQUESTS));
}

/** The paths of the passes beside this one, and of the files that describe them. */
export function pathsOfWorkload(member: Input): string[] {
  const folder = dirname(member.path);
  const names = readdirSync(folder).filter(
    (name) => workloadPassOf(name) || [SYSINFO, DISPATCH_LIST].includes(name),
  );
  return [...names.map((name) => join(folder, name)), ...requestFiles(member).map(({ path }) => path)];
}

export function isOfWorkload({ files: [file] }: FoundRun): boolean {
  if (file?.format !== "legacy-csv") return file?.format === "workload";
  const pass = workloadPassOf(file.path);
  // Anyone may call a file timestamps.csv.
  return pass === TIMING_PASS
    ? [SYSINFO, `${JOINED_PASSES}.csv`].some((name) => beside(file, name))
    : Boolean(pass);
}

/** Whether rocprofiler-compute has put the times of its pass without counters into this file. */
export function isRetimed(file: Input): boolean {
  const pass = workloadPassOf(file.path);
  return pass !== undefined && pass !== TIMING_PASS && beside(file, `${TIMING_PASS}.csv`) !== undefined;
}

/** Gives each pass of a workload its sysinfo.csv, which stays a run of its own only where nothing was captured. */
export function withSystemInfo(runs: readonly FoundRun[]): FoundRun[] {
  const folderOf = ({ files }: FoundRun) => dirname(files[0]!.path);
  const isAlone = (run: FoundRun) => run.files[0]!.format === "workload";
  const withOutput = new Set(runs.filter((run) => !isAlone(run)).map(folderOf));
  const given = new Set<string>();
  return runs.flatMap((run) => {
    if (isAlone(run)) return withOutput.has(folderOf(run)) ? [] : run;
    const info = isOfWorkload(run) && beside(run.files[0]!, SYSINFO);
    if (!info) return run;
    const isRepeat = given.has(info.path);
    given.add(info.path);
    return { ...run, files: [...run.files, isRepeat ? { ...info, isRepeat } : info] };
  });
}

/** The files that describe a workload's passes together, and the passes that have no file of their own. */
export function surveyWorkload(runs: readonly FoundRun[]): { files: FoundFile[]; absent: MissingPass[] } {
  const member = runs[0]!.files[0]!;
  const given = new Set(runs.map(({ files }) => workloadPassOf(files[0]!.path)));
  const isOnDisk = (pass: string) => beside(member, `${pass}.csv`) ?? beside(member, `results_${pass}.csv`);
  const planned = requestFiles(member).map((file) => ({
    file,
    pass: withoutExtension(baseNameOf(file.name)),
  }));
  // What the user left out of the check is not missing, and neither is what was joined into it.
  const isJoinLeftOut = !given.has(JOINED_PASSES) && isOnDisk(JOINED_PASSES);
  const absent = isJoinLeftOut ? [] : planned.filter(({ pass }) => !isOnDisk(pass));
  const judged = [...planned.filter(({ pass }) => given.has(pass)), ...absent].map(({ file }) => file);
  const listing = given.has(JOINED_PASSES) && beside(member, DISPATCH_LIST);
  return {
    files: listing ? [...judged, listing] : judged,
    absent: absent.map(({ file, pass }) => ({ pass, at: { file: file.name } })),
  };
}
