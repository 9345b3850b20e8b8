import { describePlace } from "../model/location.js";
import {
  type Finding,
  isFailure,
  type Report,
  type RuleResult,
  type RunReport,
  type Status,
} from "../model/report.js";
import { count } from "../support/wording.js";
import { groupResults, type ResultGroup, whereFound } from "./groups.js";
import { coverageLine, jobVerdict, runVerdict, verdictWord } from "./summary.js";
import { type Colour, type Line, renderLines, type TextStyle } from "./terminal.js";

const MAX_LISTED = 16;

export const LABELS = {
  failed: "FAIL",
  crashed: "CRASH",
  warned: "WARN",
  passed: "PASS",
  "not-applicable": "N/A",
};

const STATUS_COLOURS: Record<Status, Colour> = {
  failed: "red",
  crashed: "red",
  warned: "yellow",
  passed: "green",
  "not-applicable": "dim",
};

function findingLines({ message, locations }: Finding): Line[] {
  const width = locations.reduce((widest, { file }) => Math.max(widest, file.length), 0);
  return [
    { text: `  ${message}` },
    ...locations.map(
      (place): Line => ({ text: `    ${place.file.padEnd(width)}  ${describePlace(place)}`, colour: "dim" }),
    ),
  ];
}

function resultLines({ status, rule, summary = "", findings, hint }: RuleResult): Line[] {
  const title = `${LABELS[status]} ${rule}`;
  const lines: Line[] = [
    { text: `${title}  ${summary}`, colour: STATUS_COLOURS[status], coloured: title.length },
    ...findings.flatMap(findingLines),
  ];
  return hint ? [...lines, { text: `  hint: ${hint}`, colour: "cyan" }] : lines;
}

function verdictLine(text: string, ok: boolean): Line {
  return { text, colour: ok ? "green" : "red", coloured: verdictWord(ok).length };
}

/** Every run of a small job; of a large one, the first that are not OK. */
function runLines({ runs }: Report): Line[] {
  if (runs.length < 2) return [];
  const listed = runs.length > MAX_LISTED ? runs.filter((run) => !run.ok) : runs;
  const lines = listed.slice(0, MAX_LISTED).map((run) => verdictLine(runVerdict(run), run.ok));
  const more = listed.length - lines.length;
  return more > 0 ? [...lines, { text: `and ${count(more, "more run")} not OK` }] : lines;
}

export function ignoredNotes({ ignored }: Report): string[] {
  const notes = ignored.slice(0, MAX_LISTED).map(({ file, reason }) => `ignored ${file}: ${reason}`);
  return ignored.length > notes.length ? [...notes, `ignored ${ignored.length - notes.length} more`] : notes;
}

/** One rule's result in the words that every front end uses. */
export function formatResult(result: RuleResult): string {
  return renderLines(resultLines(result));
}

/** One run's failures, then its warnings, then its verdict. */
export function formatRun(run: RunReport): string {
  const failures = run.results.filter((result) => isFailure(result));
  const warnings = run.results.filter(({ status }) => status === "warned");
  return [...[...failures, ...warnings].map(formatResult), renderLines([{ text: runVerdict(run) }])].join(
    "\n\n",
  );
}

export function formatGroup(group: ResultGroup, report: Report, style?: TextStyle): string {
  const where = whereFound(group, report);
  return renderLines([...(where ? [{ text: `${where}:` }] : []), ...resultLines(group.result)], style);
}

/** What was left out, and the verdicts. */
export function formatClosing(report: Report, style?: TextStyle): string {
  const lines: Line[] = [
    ...ignoredNotes(report).map((text): Line => ({ text, colour: "yellow" })),
    ...runLines(report),
    { text: coverageLine(report), colour: "dim" },
    verdictLine(jobVerdict(report), report.ok),
  ];
  return renderLines(lines, style);
}

export function formatText(report: Report, style?: TextStyle): string {
  const blocks = groupResults(report).map((group) => formatGroup(group, report, style));
  return `${[...blocks, formatClosing(report, style)].join("\n\n")}\n`;
}
