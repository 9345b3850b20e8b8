import type { Report } from "../model/report.js";
import { unicodeEscape } from "./plain.js";

/** What `JSON.stringify` leaves as it is, though a terminal or a CI log would act on it. */
const UNSAFE = /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]|#(?=#(?:vso)?\[)/g;

export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2).replace(UNSAFE, unicodeEscape)}\n`;
}

const RUNS = '\n  "runs": [';

/** The same as `formatJson`, a run at a time. */
export function* jsonParts(report: Report): Iterable<string> {
  const [head, tail] = formatJson({ ...report, runs: [] }).split(RUNS);
  yield head + RUNS;
  for (const [index, run] of report.runs.entries())
    yield `${index > 0 ? "," : ""}\n${formatJson(run).trimEnd()}`.replaceAll("\n", "\n    ");
  yield `${report.runs.length > 0 ? "\n  " : ""}${tail}`;
}
