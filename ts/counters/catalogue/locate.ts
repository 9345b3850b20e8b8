import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../support/errors.js";
import { readHead } from "../../support/head.js";
import { recognise } from "../recognise.js";

export type Paths = string | readonly string[];

/** By generation, the newest first. An installation still holds older files, which the profiler ignores. */
const INSTALLED_NAMES = ["config.yaml", "counter_defs.yaml", "derived_counters.xml", "metrics.xml"];

export function kindOfFile(path: string) {
  return statSync(path, { throwIfNoEntry: false })?.isFile()
    ? recognise(readHead(path).toString())
    : undefined;
}

function standardFileIn(folder: string): string | undefined {
  return INSTALLED_NAMES.map((name) => join(folder, name)).find((path) => kindOfFile(path));
}

/** The catalogue that the profiler on this machine would load. */
export function installedCatalogue(): string | undefined {
  const { ROCPROFILER_METRICS_PATH: metrics, ROCM_PATH: rocm } = process.env;
  if (metrics && kindOfFile(metrics)) return metrics;
  const folders = [metrics, rocm && join(rocm, "share", "rocprofiler-sdk")];
  return folders.map((folder) => folder && standardFileIn(folder)).find(Boolean);
}

function filesIn(folder: string): string[] {
  const standard = standardFileIn(folder);
  if (standard) return [standard];
  const paths = readdirSync(folder)
    .sort()
    .map((name) => join(folder, name));
  const yaml = paths.filter((path) => kindOfFile(path) === "yaml");
  const found = yaml.length > 0 ? yaml : paths.filter((path) => kindOfFile(path) === "xml");
  if (found.length === 0) throw new UsageError(`${folder}: no counter catalogue was found there`);
  return found;
}

/** A folder stands for the catalogue in it. */
export function catalogueFiles(paths: Paths): string[] {
  const files = [paths].flat().flatMap((path) => {
    if (!existsSync(path)) throw new UsageError(`${path}: no such file or directory`);
    return statSync(path).isDirectory() ? filesIn(path) : [path];
  });
  if (files.length === 0) throw new UsageError("no catalogue was given");
  return files;
}

export function orInstalled(paths: readonly string[]): Paths {
  const found = paths.length > 0 ? paths : installedCatalogue();
  if (found) return found;
  throw new UsageError(
    "no catalogue was given, and none is in $ROCPROFILER_METRICS_PATH or under $ROCM_PATH",
  );
}
