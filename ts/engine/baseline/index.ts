import { statSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { Document, isPair, isScalar, visit } from "yaml";
import type { Relation } from "../../model/passes/names.js";
import type { Report } from "../../model/report.js";
import { UsageError } from "../../support/errors.js";
import { replaceFile } from "../../support/replace-file.js";
import type { Config } from "../config/schema.js";
import { openJob } from "../job.js";
import { refuseToOverwrite } from "../outputs.js";
import { Baseline } from "./baseline.js";

export interface BaselineOptions {
  output: string;
  /** In percent. */
  tolerance: number;
  /** A config file by which the runs are judged, and which the baseline then extends. */
  config?: string | undefined;
  runsAre?: Relation | undefined;
}

export type BaselineResult = { refused: Report } | { expectations: string[]; runs: number; dead: string[] };

/** Each folder is one job, and the files that are named form one together. */
function jobsAt(paths: readonly string[]): string[][] {
  const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const files = paths.filter((path) => !isFolder(path));
  // A shell pattern such as out/* also names the folder that holds the parts of an OTF2 file.
  const folders = paths.filter(
    (path) => isFolder(path) && !files.some((file) => file.startsWith(`${path}.`)),
  );
  return [...folders.map((folder) => [folder]), ...(files.length > 0 ? [files] : [])];
}

const ON_ONE_LINE: unknown[] = ["where", "count", "each", "set"];

function toYaml(config: Config, tolerance: number, dead: readonly string[]): string {
  const document = new Document(config, { aliasDuplicateObjects: false });
  document.commentBefore = [
    " Written by `rocprof-check baseline`. Check a later run with `rocprof-check check PATH --config THIS_FILE`.",
    ` Counter ranges allow ${tolerance}% around what was seen. Edit or delete whatever may vary.`,
    ...(dead.length > 0 ? [` Left out, as they did not count: ${JSON.stringify(dead)}.`] : []),
  ].join("\n");
  visit(document, {
    Map(_, map, ancestors) {
      const owner = ancestors.at(-1);
      const hasGroups = map.has("groups");
      const isGroup =
        (ancestors.at(-3) as { key?: { value?: unknown } } | undefined)?.key?.value === "groups";
      map.flow =
        (isGroup && !hasGroups) ||
        (isPair(owner) && isScalar(owner.key) && ON_ONE_LINE.includes(owner.key.value));
    },
    Pair(index, { key }, ancestors) {
      // The library leaves this name bare, and would read it back as a merge.
      if (isScalar(key) && key.value === "<<") key.type = "QUOTE_DOUBLE";
      const isLaterExpectation = ancestors.length === 4 && index !== 0;
      if (isLaterExpectation && isScalar(key)) key.spaceBefore = true;
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

/** Writes a config of what good runs hold. Nothing is written if one of them has an error. */
export async function writeBaseline(
  paths: readonly string[],
  { output, tolerance, config, runsAre }: BaselineOptions,
): Promise<BaselineResult> {
  const baseline = new Baseline();
  let runs = 0;
  for (const jobPaths of jobsAt(paths)) {
    const job = await openJob(jobPaths, { config, runsAre, onRun: (_, profile) => baseline.add(profile) });
    await refuseToOverwrite(output, job.paths, { config });
    if (job.runsAre !== "repeats") baseline.startJob();
    for (const repeat of job.runsAre === "repeats" ? job.groups : []) {
      baseline.startJob();
      for (const run of repeat.runs) await job.checkRun(run);
    }
    const report = await job.finish();
    if (!report.ok) return { refused: report };
    runs += report.runs.length;
  }
  const expect = baseline.expectations(tolerance / 100);
  const expectations = Object.keys(expect);
  if (expectations.length === 0)
    throw new UsageError("the runs hold no kernel, call, copy or counter to expect");
  // Repeats are no property of the job, and a later check may have only one.
  const relation = runsAre && runsAre !== "repeats" && { runsAre };
  const base = config && { extends: relative(dirname(resolve(output)), config) };
  replaceFile(output, toYaml({ version: 1, ...base, ...relation, expect }, tolerance, baseline.dead));
  return { expectations, runs, dead: baseline.dead };
}
