import { writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { refuseToOverwrite } from "../engine/file-identity.js";
import { makeFolder } from "../engine/make-folder.js";
import type { CheckOptions } from "../engine/options.js";
import type { Report } from "../model/report.js";
import { formatReport, type ReportFormat } from "./index.js";

export interface ReportFile {
  format: ReportFormat;
  file: string;
}

export function needsOverview(reports: readonly { format: ReportFormat }[]): boolean {
  return reports.some(({ format }) => format === "html");
}

/** The files that a check reads besides the profile's. */
export function settingFiles({ config, catalogue = [] }: CheckOptions): string[] {
  const path = config instanceof URL ? fileURLToPath(config) : config;
  return [typeof path === "string" ? path : [], catalogue].flat();
}

/** Makes the file's folder if it is missing. Throws `UsageError` if the file is one that was checked. */
export async function writeReport(
  report: Report,
  { format, file }: ReportFile,
  options: CheckOptions = {},
): Promise<void> {
  refuseToOverwrite(file, [...report.runs.flatMap(({ files }) => files), ...settingFiles(options)]);
  const text = await formatReport(report, format);
  makeFolder(dirname(file));
  writeFileSync(file, text);
}
