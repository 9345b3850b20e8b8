import { asReport, type Report, type RunReport } from "../model/report.js";
import { UsageError } from "../support/errors.js";
import { offer } from "../support/suggest.js";
import { unicodeEscape } from "./plain.js";
import { formatText } from "./text.js";

/** What `JSON.stringify` leaves as it is, though a terminal or a CI log would act on it. */
const UNSAFE_IN_JSON = /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]|#(?=#(?:vso)?\[)/g;

export function formatJson(value: object): string {
  return `${JSON.stringify(value, null, 2).replace(UNSAFE_IN_JSON, unicodeEscape)}\n`;
}

const REPORTERS = {
  text: (report) => formatText(report),
  json: formatJson,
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
