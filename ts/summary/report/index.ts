import { knownFormatAmong } from "../../reporters/index.js";
import { formatJson } from "../../reporters/json.js";
import type { TextStyle } from "../../reporters/terminal.js";
import type { Comparison } from "../comparison.js";
import { formatStored } from "../stored.js";
import type { Summary } from "../summary.js";
import { comparisonGithub, comparisonJunit } from "./ci.js";
import { comparisonSheet } from "./comparison-sheet.js";
import { comparisonCsv, summaryCsv } from "./csv.js";
import { COMPARISON_FORMATS, type ComparisonFormat, SUMMARY_FORMATS, type SummaryFormat } from "./formats.js";
import { comparisonHtml, sheetHtml } from "./html.js";
import { sheetMarkdown } from "./markdown.js";
import { summarySheet } from "./summary-sheet.js";
import { sheetText } from "./text.js";

type Reporters<Format extends string, Subject> = Record<
  Format,
  (subject: Subject, style?: TextStyle) => string
>;

export const SUMMARY_REPORTERS: Reporters<SummaryFormat, Summary> = {
  text: (summary, style) => sheetText(summarySheet(summary), style),
  json: formatStored,
  markdown: (summary) => sheetMarkdown(summarySheet(summary)),
  csv: summaryCsv,
  html: (summary) => sheetHtml(summarySheet(summary)),
};

export const COMPARISON_REPORTERS: Reporters<ComparisonFormat, Comparison> = {
  text: (comparison, style) => sheetText(comparisonSheet(comparison), style),
  json: formatJson,
  markdown: (comparison) => sheetMarkdown(comparisonSheet(comparison)),
  csv: comparisonCsv,
  html: comparisonHtml,
  junit: comparisonJunit,
  github: comparisonGithub,
};

/** Its JSON is the stored summary. */
export function formatSummary(summary: Summary, format: SummaryFormat = "text"): string {
  return SUMMARY_REPORTERS[knownFormatAmong(SUMMARY_FORMATS, format)](summary);
}

export function formatComparison(comparison: Comparison, format: ComparisonFormat = "text"): string {
  return COMPARISON_REPORTERS[knownFormatAmong(COMPARISON_FORMATS, format)](comparison);
}
