import { describePlace } from "../model/location.js";
import { type Finding, isFailure, type Report, type RuleResult, type RunReport } from "../model/report.js";
import { count } from "../model/wording.js";
import { plain } from "./plain.js";

const LABELS = { failed: "FAIL", crashed: "CRASH", warned: "WARN", passed: "PASS", "not-applicable": "N/A" };

function findingLines({ message, locations }: Finding): string[] {
  const width = Math.max(...locations.map(({ file }) => file.length));
  const places = locations.map((place) => plain(`    ${place.file.padEnd(width)}  ${describePlace(place)}`));
  return [`  ${plain(message)}`, ...places.map((line) => line.trimEnd())];
}

/** One rule's result in the words that every front end uses. */
export function formatResult(result: RuleResult): string {
  const lines = [plain(`${LABELS[result.status]} ${result.rule}  ${result.summary ?? ""}`).trimEnd()];
  lines.push(...result.findings.flatMap(findingLines));
  if (result.hint) lines.push(`  hint: ${plain(result.hint)}`);
  return lines.join("\n");
}

/** One run's failures, then its warnings, then its verdict. */
export function formatRun(run: RunReport): string {
  const having = (status: string) => run.results.filter((result) => result.status === status);
  const failures = run.results.filter((result) => isFailure(result));
  const counts = `${having("passed").length} passed, ${failures.length} failed, ${having("warned").length} warned`;
  const verdict = `${run.ok ? "OK" : "NOT OK"} ${plain(run.name)}: ${count(run.files.length, "file")}; ${counts}`;
  return [...[...failures, ...having("warned")].map(formatResult), verdict].join("\n\n");
}

export function formatText(report: Report): string {
  const notable = report.results.filter((result) => isFailure(result, true)).map(formatResult);
  const ignored = report.ignored.map(({ file, reason }) => plain(`ignored ${file}: ${reason}`));
  return `${[...report.runs.map(formatRun), ...notable, ...ignored].join("\n\n")}\n`;
}
