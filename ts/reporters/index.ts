import type { Report } from "../model/report.js";
import { formatText } from "./text.js";

const REPORTERS = {
  text: formatText,
  json: (report: Report) => `${JSON.stringify(report, null, 2)}\n`,
};

export type ReportFormat = keyof typeof REPORTERS;

export const REPORT_FORMATS = Object.keys(REPORTERS) as ReportFormat[];

export async function formatReport(report: Report, format: ReportFormat = "text"): Promise<string> {
  return REPORTERS[format](report);
}
