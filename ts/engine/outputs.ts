import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Report } from "../model/report.js";
import { discover } from "../readers/discover.js";
import { isPackageIndex } from "../readers/package-index.js";
import { pathsOf } from "../readers/registry.js";
import { candidateOf } from "../readers/run-collector.js";
import { isNamedAsPass, pathsOfWorkload } from "../readers/workload/layout.js";
import { type ReportFormat, reportParts } from "../reporters/index.js";
import { UsageError } from "../support/errors.js";
import { identityOf } from "../support/file-identity.js";
import { replaceFile } from "../support/replace-file.js";
import type { CheckOptions } from "./options.js";

export interface ReportFile<Format = ReportFormat> {
  format: Format;
  file: string;
}

export function needsOverview(reports: readonly { format: ReportFormat }[]): boolean {
  return reports.some(({ format }) => format === "html");
}

/** The files of the runs that these belong to, also those that were not named. */
function filesOfTheirRuns(paths: readonly string[]): string[] {
  const named = new Set(paths.map((path) => resolve(path)));
  return [...new Set([...named].map(dirname))].filter(existsSync).flatMap((folder) => {
    const neighbours = readdirSync(folder, { withFileTypes: true })
      .filter((entry) => !entry.isDirectory())
      .map(({ name }) => ({ path: join(folder, name), name: join(folder, name) }));
    try {
      const { runs } = discover(neighbours);
      return runs.flatMap(({ files }) =>
        files.some(({ path }) => named.has(path)) ? files.flatMap(pathsOf) : [],
      );
    } catch {
      // They are no profiler output.
      return [];
    }
  });
}

/** Throws `UsageError` if writing `output` would replace something that a check of `inputs` rests on. */
export async function refuseToOverwrite(
  output: string,
  inputs: readonly string[],
  { config, catalogue = [] }: Pick<CheckOptions, "config" | "catalogue"> = {},
): Promise<void> {
  const stats = statSync(output, { throwIfNoEntry: false });
  if (!stats?.isFile()) return;
  const settings = config ? (await import("./config/layers.js")).filesNamedBy(config) : [];
  // Only a run beside the output, or beside its folder as with OTF2 and `perfmon`, can have it as a file that was not named.
  const folders = [dirname(resolve(output)), dirname(dirname(resolve(output)))];
  const nearby = inputs.filter((path) => folders.includes(dirname(resolve(path))));
  const pass = nearby.map((path) => ({ path, name: path })).find(isNamedAsPass);
  const workload = pass ? pathsOfWorkload(pass) : [];
  const all = [
    ...inputs,
    ...workload,
    "/dev/stdin",
    ...settings,
    ...[catalogue].flat(),
    ...filesOfTheirRuns(nearby),
  ];
  const identity = identityOf(output);
  // A package's index is in no run, and may lie far from its databases.
  const isIndex = isPackageIndex(candidateOf({ path: output, name: output, stats }, true));
  if (isIndex || all.some((path) => identityOf(path) === identity))
    throw new UsageError(`${output} is one of the inputs; choose another file to write`);
}

/** Throws `UsageError` if the file is one that was checked. */
export async function writeReport(
  report: Report,
  { format, file }: ReportFile,
  options: CheckOptions = {},
): Promise<void> {
  await refuseToOverwrite(
    file,
    report.runs.flatMap(({ files }) => files),
    options,
  );
  replaceFile(file, await reportParts(report, format));
}
