import { UsageError } from "../model/errors.js";
import type { Report } from "../model/report.js";
import { didYouMean } from "../model/suggest.js";
import { list } from "../model/wording.js";
import { formatText } from "./text.js";

const REPORTERS = {
  text: formatText,
  json: (report: Report) => `${JSON.stringify(report, null, 2)}\n`,
};

export type ReportFormat = keyof typeof REPORTERS;

export const REPORT_FORMATS = Object.keys(REPORTERS) as ReportFormat[];

export function knownFormat(format: string): ReportFormat {
  if (Object.hasOwn(REPORTERS, format)) return format as ReportFormat;
  const advice = didYouMean(format, REPORT_FORMATS) || `; use ${list(REPORT_FORMATS, "or")}`;
  throw new UsageError(`there is no report format "${format}"${advice}`);
}

export async function formatReport(report: Report, format: ReportFormat = "text"): Promise<string> {
  return REPORTERS[knownFormat(format)](report);
}
