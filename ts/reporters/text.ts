import { ASPECT_LABELS } from "../model/aspects.js";
import { describePlace, type Location } from "../model/location.js";
import {
  asReport,
  type Finding,
  isFailure,
  type Report,
  type RuleResult,
  type RunReport,
  type Status,
} from "../model/report.js";
import { groupBy } from "../support/group-by.js";
import { count, list } from "../support/wording.js";
import { glanceAt } from "./glance.js";
import { groupResults, type ResultGroup, whereFound } from "./groups.js";
import { type Colour, type Line, LOG_WIDTH, renderLines, type TextStyle } from "./terminal.js";
import { coverageOf, jobVerdict, runVerdict, verdictWord } from "./verdicts.js";

const MAX_LISTED = 16;
const LABEL_WIDTH = 10;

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

/** `file:line` is what terminals and editors open. Any other place follows the path after a space. */
function placeLine(place: Location): Line {
  const where = place.line === undefined ? `  ${describePlace(place)}` : `:${place.line}`;
  return { text: `    ${place.file}${where}`, colour: "dim", isPath: true };
}

function findingLines({ message, locations }: Finding): Line[] {
  return [{ text: `  ${message}` }, ...locations.map(placeLine)];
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

/** Of a job, the first runs that are not OK. */
function runLines({ runs }: Report, { detail }: TextStyle): Line[] {
  if (runs.length < 2) return [];
  const listed = detail === "verbose" ? runs : runs.filter((run) => !run.ok);
  const shown = detail === "verbose" ? listed : listed.slice(0, MAX_LISTED);
  const lines = shown.map((run) => verdictLine(runVerdict(run), run.ok));
  const more = listed.length - lines.length;
  return more > 0 ? [...lines, { text: `and ${count(more, "more run")} not OK` }] : lines;
}

function glanceLines(report: Report): Line[] {
  return glanceAt(report).map(([label, text]) => ({
    text: label.padEnd(LABEL_WIDTH) + text,
    colour: "cyan",
    coloured: label.length,
    width: LOG_WIDTH,
  }));
}

/** The reason for each verdict on an aspect, and for each rule that was not applicable. */
function verboseLines(report: Report): Line[] {
  const { rules, partly, unchecked } = coverageOf(report);
  const some = partly > 0 ? `, ${partly} of them in some runs only` : "";
  const texts = [
    ...report.runs.flatMap(({ name, aspects = [] }) => [
      `Aspects of ${name}:`,
      ...aspects.map(({ aspect, counters, verdict, dead, reason }) => {
        const subject = counters ? list(counters) : ASPECT_LABELS[aspect];
        return `  ${subject}: ${dead ? "dead" : verdict.replace("-", " ")} (${reason})`;
      }),
    ]),
    `Checked ${rules - unchecked.length} of ${count(rules, "rule")}${some}.${unchecked.length > 0 ? " Not checked:" : ""}`,
    ...groupBy(unchecked, ({ summary = "" }) => summary).map(
      (alike) => `  ${alike.map(({ rule }) => rule).join(", ")}: ${alike[0]!.summary}`,
    ),
    "",
  ];
  return texts.map((text) => ({ text, colour: "dim" }));
}

/** The files that were not read, but for those that a finding is about. */
export function ignoredNotes(report: Pick<Report, "ignored" | "results">): string[] {
  const found = new Set(
    report.results.flatMap(({ findings }) => findings.map(({ locations }) => locations[0]?.file)),
  );
  const ignored = report.ignored.filter(({ file }) => !found.has(file));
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
  return [...[...failures, ...warnings].map(formatResult), formatClosing(asReport(run))].join("\n\n");
}

export function formatGroup(group: ResultGroup, report: Report, style?: TextStyle): string {
  const where = whereFound(group, report);
  return renderLines([...(where ? [{ text: `${where}:` }] : []), ...resultLines(group.result)], style);
}

/** What was left out, the run at a glance, and the verdicts. */
export function formatClosing(report: Report, style: TextStyle = {}): string {
  const lines: Line[] = [
    ...(style.detail === "verbose" ? verboseLines(report) : []),
    ...ignoredNotes(report).map((text): Line => ({ text, colour: "yellow" })),
    ...runLines(report, style),
    ...(style.detail === "quiet" ? [] : glanceLines(report)),
    verdictLine(jobVerdict(report), report.ok),
  ];
  return renderLines(lines, style);
}

export function formatText(report: Report, style: TextStyle = {}): string {
  const isQuiet = style.detail === "quiet";
  if (isQuiet && report.ok) return "";
  const groups = groupResults(report).filter(({ fails }) => fails || !isQuiet);
  const blocks = groups.map((group) => formatGroup(group, report, style));
  return `${[...blocks, formatClosing(report, style)].join("\n\n")}\n`;
}
