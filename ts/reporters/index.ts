import { asReport, type Report, type RunReport } from "../model/report.js";
import { UsageError } from "../support/errors.js";
import { offer } from "../support/suggest.js";
import { jsonParts } from "./json.js";
import { formatText } from "./text.js";

const REPORTERS = {
  text: (report) => formatText(report),
  json: (report) => [...jsonParts(report)].join(""),
  junit: async (report) => (await import("./junit.js")).formatJunit(report),
  github: async (report) => (await import("./github.js")).formatGithub(report),
  markdown: async (report) => (await import("./markdown.js")).formatMarkdown(report),
  html: async (report) => (await import("./html/page.js")).formatHtml(report),
} satisfies Record<string, (report: Report) => string | Promise<string>>;

export type ReportFormat = keyof typeof REPORTERS;

export const REPORT_FORMATS = Object.keys(REPORTERS) as ReportFormat[];

export function knownFormatAmong<Format extends string>(formats: readonly Format[], format: string): Format {
  if (formats.includes(format as Format)) return format as Format;
  throw new UsageError(`there is no report format "${format}"${offer(format, formats)}`);
}

export const knownFormat = (format: string): ReportFormat => knownFormatAmong(REPORT_FORMATS, format);

/** Takes what `check` gives, or `run.check`. */
export async function formatReport(
  report: Report | RunReport,
  format: ReportFormat = "text",
): Promise<string> {
  return REPORTERS[knownFormat(format)](asReport(report));
}

/** The same in pieces, for a file or a pipe. The JSON of a large job would take more memory than its check. */
export async function reportParts(report: Report, format: ReportFormat): Promise<Iterable<string>> {
  return format === "json" ? jsonParts(report) : [await formatReport(report, format)];
}
