import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { traitsOf } from "../model/format.js";
import type { MissingPass } from "../model/passes/merged-profile.js";
import {
  numberOfPass,
  PASS_FOLDER,
  passFolderOf,
  type Relation,
  workloadPassOf,
} from "../model/passes/names.js";
import type { PassOrigin } from "../model/passes/pass.js";
import { groupBy } from "../support/group-by.js";
import type { FoundRun } from "./discover.js";
import { isOfWorkload } from "./workload/layout.js";

/** The passes of one measurement, or one run alone. */
export interface RunGroup {
  readonly name: string;
  readonly runs: readonly FoundRun[];
  readonly isPasses: boolean;
  /** What shows that they are passes, unless the user said so. */
  readonly layout?: "folders" | "workload";
}

/** A stray folder such as `pass_2026` does not stand for thousands of lost ones. */
const MAX_LOST_PASSES = 100;

const pathOf = ({ files, name }: FoundRun) => files[0]?.path ?? name;
const folderOf = (run: FoundRun) => dirname(run.files[0]?.name ?? run.name);
const passFolder = (run: FoundRun) => passFolderOf(pathOf(run));

/** A catalogue or a profiler's input file is a run too, but no execution. */
const isExecution = ({ files }: FoundRun) => files.some((file) => traitsOf(file).conventions);

function inPassFolders(runs: readonly FoundRun[]): RunGroup[] {
  const series = groupBy(runs.filter(passFolder), (run) => passFolder(run)!.replace(/\d+$/, ""));
  return series.map((ofOne) => {
    const [first] = ofOne as [FoundRun];
    const name = join(
      folderOf(first),
      relative(dirname(resolve(pathOf(first))), dirname(passFolder(first)!)),
    );
    return { name, runs: ofOne, isPasses: true, layout: "folders" };
  });
}

/** Runs that share a folder are one measurement, and so are all those that have a folder each. */
function asTold(runs: readonly FoundRun[]): RunGroup[] {
  const byFolder = groupBy(runs, folderOf);
  const apart = byFolder.filter(({ length }) => length === 1).flat();
  return [...byFolder.filter(({ length }) => length > 1), ...(apart.length > 0 ? [apart] : [])].map(
    (ofOne) => {
      let name = folderOf(ofOne[0]!);
      const isOutside = (run: FoundRun) => relative(name, folderOf(run)).startsWith("..");
      while (ofOne.some(isOutside) && resolve(name) !== resolve(name, "..")) name = join(name, "..");
      return { name, runs: ofOne, isPasses: true };
    },
  );
}

/** Puts each run into one group. Passes are known by their layout alone, or because `runsAre` says so. */
export function groupRuns(runs: readonly FoundRun[], runsAre?: Relation): RunGroup[] {
  const groupOf = new Map<FoundRun, RunGroup>();
  const rest = () => runs.filter((run) => !groupOf.has(run) && isExecution(run));
  const take = (groups: RunGroup[]) => {
    for (const group of groups) for (const run of group.runs) groupOf.set(run, group);
  };
  take(
    groupBy(runs.filter(isOfWorkload), folderOf).map((ofOne) => ({
      name: folderOf(ofOne[0]!),
      runs: ofOne,
      isPasses: true,
      layout: "workload",
    })),
  );
  // Within the folder of one pass, the user's word decides.
  take(inPassFolders(rest()).filter((group) => !runsAre || new Set(group.runs.map(passFolder)).size > 1));
  if (runsAre === "passes") take(asTold(rest()));
  return [
    ...new Set(runs.map((run) => groupOf.get(run) ?? { name: run.name, runs: [run], isPasses: false })),
  ];
}

/** Which pass of its group a run is, and which process of that. */
export function originOf(run: FoundRun, { name, layout }: RunGroup): PassOrigin {
  if (layout === "workload") return { name: workloadPassOf(pathOf(run)) ?? "", process: "", isInOrder: true };
  if (layout !== "folders")
    return { name: relative(name, run.name) || run.name, process: "", isInOrder: false };
  const folder = passFolder(run)!;
  const process = join(relative(folder, dirname(resolve(pathOf(run)))), relative(folderOf(run), run.name));
  return { name: basename(folder), process, isInOrder: false };
}

function holdsFile(folder: string): boolean {
  try {
    return readdirSync(folder, { withFileTypes: true }).some(
      (entry) => !entry.isDirectory() || holdsFile(join(folder, entry.name)),
    );
  } catch {
    return existsSync(folder);
  }
}

/** The folders of a numbered series that are gone or empty. One that the user merely did not name is neither. */
export function absentFolders({ name, runs }: RunGroup): MissingPass[] {
  const folders = new Set(runs.map((run) => passFolder(run)!));
  const first = passFolder(runs[0]!)!;
  const parent = dirname(first);
  const word = PASS_FOLDER.exec(basename(first))![1];
  let last = Math.max(...Array.from(folders, numberOfPass));
  while (existsSync(join(parent, `${word}_${last + 1}`))) last++;
  const numbers = new Set(Array.from(folders, numberOfPass));
  if (last - numbers.size > MAX_LOST_PASSES) return [];
  return Array.from({ length: last }, (_, index) => `${word}_${index + 1}`)
    .filter((pass) => !numbers.has(numberOfPass(pass)) && !holdsFile(join(parent, pass)))
    .filter((pass) => folders.size > 1 || existsSync(join(parent, pass)))
    .map((pass) => ({ pass, at: { file: join(name, pass) } }));
}
