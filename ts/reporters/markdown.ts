import type { Report } from "../model/report.js";
import { count, shorten } from "../support/wording.js";
import { glanceAt } from "./glance.js";
import { groupResults, type ResultGroup, whereFound } from "./groups.js";
import { plain } from "./plain.js";
import { formatResult, ignoredNotes, LABELS } from "./text.js";
import { coverageOf, jobVerdict, tally, verdictWord } from "./verdicts.js";

/** GitHub refuses a job summary of more than 1 MiB. */
const MAX_BYTES = 1_000_000;
const MAX_ROWS = 50;
const MAX_UNCHECKED = 150;
const MAX_INLINE = 500;

/** Escapes Markdown, and also what GitHub would turn into a link, a mention, an emoji or a formula. */
export function inline(text: string): string {
  return plain(shorten(text, MAX_INLINE)).replace(/[\\`*_[\]<>|~&$@#]|:(?! )|(?<=www)\./gi, "\\$&");
}

function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${text}\n${fence}`;
}

export function table(header: string[], rows: (string | number)[][], most: number): string {
  const lines = [
    header,
    header.map(() => "---"),
    ...rows.slice(0, most).map((row) => row.map((cell) => inline(String(cell)))),
  ];
  const more = rows.length > most ? `\n\nAnd ${rows.length - most} more.` : "";
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n") + more;
}

export const folded = (title: string, body: string) =>
  `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;

function section(group: ResultGroup, report: Report): string {
  const { result } = group;
  const where = whereFound(group, report);
  const title = `### ${LABELS[result.status]} ${inline(result.rule)}`;
  return [title, ...(where ? [`${inline(where)}:`] : []), fenced(formatResult(result))].join("\n\n");
}

function runsTable({ runs }: Report): string[] {
  if (runs.length < 2) return [];
  const rows = [...runs]
    .sort((a, b) => Number(a.ok) - Number(b.ok))
    .map(({ name, ok, results }) => {
      const { passed, failed, warned } = tally(results);
      return [name, verdictWord(ok), passed, failed, warned];
    });
  return [
    folded(
      count(runs.length, "run"),
      table(["Run", "Verdict", "Passed", "Failed", "Warned"], rows, MAX_ROWS),
    ),
  ];
}

export function labelled(facts: readonly [label: string, text: string][]): string {
  return facts.map(([label, text]) => `- **${label}:** ${inline(text)}`).join("\n");
}

export const heading = (ok: boolean | undefined) =>
  `## ${ok === undefined ? "" : ok ? "✅ " : "❌ "}rocprof-check`;

function coverage(report: Report): string {
  const { rules, unchecked } = coverageOf(report);
  const checked = `Checked ${rules - unchecked.length} of ${count(rules, "rule")}`;
  if (unchecked.length === 0) return `${checked}.`;
  const rows = unchecked.map(({ rule, summary = "" }) => [rule, summary]);
  return folded(checked, table(["Not checked", "Why"], rows, MAX_UNCHECKED));
}

/** For a CI job's summary page. */
export function formatMarkdown(report: Report): string {
  const head = [heading(report.ok), inline(jobVerdict(report)), labelled(glanceAt(report))].filter(Boolean);
  const tail = [...ignoredNotes(report).map(inline), ...runsTable(report), coverage(report)];
  let room = MAX_BYTES - Buffer.byteLength([...head, ...tail].join("\n\n"));
  const sections = groupResults(report).map((group) => section(group, report));
  const shown = sections.filter((text) => {
    const bytes = Buffer.byteLength(text) + 2;
    if (bytes > room) return false;
    room -= bytes;
    return true;
  });
  const left = sections.length - shown.length;
  const note =
    left > 0 ? [`There is no room here for ${count(left, "more result")}; the other reports have all.`] : [];
  return `${[...head, ...shown, ...note, ...tail].join("\n\n")}\n`;
}
