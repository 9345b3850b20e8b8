import { writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import type { Report } from "../model/report.js";
import { refuseToOverwrite } from "../support/file-identity.js";
import { makeFolder } from "../support/make-folder.js";
import { formatReport, type ReportFormat } from "./index.js";

export interface ReportFile<Format = ReportFormat> {
  format: Format;
  file: string;
}

export function needsOverview(reports: readonly { format: ReportFormat }[]): boolean {
  return reports.some(({ format }) => format === "html");
}

interface SettingPaths {
  config?: unknown;
  catalogue?: string | readonly string[];
}

/** The files that a check reads besides the profile's. */
export function settingFiles({ config, catalogue = [] }: SettingPaths): string[] {
  const path = config instanceof URL ? fileURLToPath(config) : config;
  return [typeof path === "string" ? path : [], catalogue].flat();
}

/** Makes the file's folder if it is missing. */
export function writeText(file: string, text: string): void {
  makeFolder(dirname(file));
  writeFileSync(file, text);
}

/** Throws `UsageError` if the file is one that was checked. */
export async function writeReport(
  report: Report,
  { format, file }: ReportFile,
  options: SettingPaths = {},
): Promise<void> {
  refuseToOverwrite(file, [...report.runs.flatMap(({ files }) => files), ...settingFiles(options)]);
  writeText(file, await formatReport(report, format));
}
