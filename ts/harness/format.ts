import { plain } from "../reporters/plain.js";
import { formatText } from "../reporters/text.js";
import { count, list } from "../support/wording.js";
import type { PlannedTest } from "./test-plan.js";
import type { TestResult } from "./verdict.js";

const LABELS = { passed: "PASS", failed: "FAIL", skipped: "SKIP" };

/** For reading and pasting only: no shell runs a test. */
function shellWord(word: string): string {
  return /^[\w./:=,+@%-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

const commandLine = (words: readonly string[]) => words.map(shellWord).join(" ");

function field(name: string, value: string | false | undefined): string[] {
  return value ? [`  ${name}: ${value}`] : [];
}

function block(name: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`  ${name}:`, ...lines.map((line) => `    ${line}`.trimEnd())] : [];
}

function overrides(keys: string[] = []): string[] {
  return field("note", keys.length > 0 && `your environment overrides ${list(keys)} of the config file`);
}

function warnings(texts: string[] = []): string[] {
  return texts.flatMap((text) => field("warning", text));
}

/** One test's result in the words that every front end uses. */
export function formatTestResult(result: TestResult): string {
  const { name, status, reason, report } = result;
  const head = `${LABELS[status]} ${name}  ${status === "passed" ? `${result.seconds.toFixed(2)} s` : reason}`;
  const brief = [head, ...warnings(result.warnings)];
  if (status !== "failed") return brief.map(plain).join("\n");
  const lines = [
    ...brief,
    ...field("command", commandLine(result.command ?? [])),
    ...(report
      ? block("report", formatText(report).trimEnd().split("\n"))
      : block("output ends", result.lastLines ?? [])),
    ...overrides(result.overridden),
    ...field("log", result.log),
    ...field("folder", result.folder),
  ];
  return lines.map(plain).join("\n");
}

/** False for the tests that were still waiting at an interruption. */
export const wasStarted = ({ cause, log }: TestResult) => cause !== "interrupted" || log !== undefined;

export function formatTotals(results: readonly TestResult[], ok: boolean): string {
  const started = results.filter(wasStarted);
  const parts = Object.keys(LABELS).map(
    (status) => `${started.filter((result) => result.status === status).length} ${status}`,
  );
  if (started.length < results.length) parts.push(`${results.length - started.length} not started`);
  return `${ok ? "OK" : "NOT OK"} ${count(results.length, "test")}: ${parts.join(", ")}`;
}

export function formatListed({ name, labels, skip }: PlannedTest): string {
  return plain(
    [name, labels.length > 0 && `[${labels.join(", ")}]`, skip && `left out: ${skip}`]
      .filter(Boolean)
      .join("  "),
  );
}

/** All that running a test would do. */
export function formatPlanned(test: PlannedTest): string {
  const { config, patterns } = test;
  const sharing = test.serial ? "alone" : `in parallel, on ${count(test.processors, "processor")}`;
  const lines = [
    formatListed(test),
    ...field("command", commandLine(test.command)),
    ...field("in", test.workingDirectory),
    ...field("after", test.dependsOn.join(", ")),
    ...field("needs", test.requiredFiles.join(", ")),
    ...field(
      "runs",
      `${sharing}, for at most ${count(test.timeout, "second")}${test.willFail ? ", and should fail" : ""}`,
    ),
    ...Object.entries(patterns).flatMap(([name, given]) => field(name, [given].flat().join(";"))),
    ...warnings(test.warnings),
    ...field("checks", test.check?.paths.join(", ")),
    ...block(
      "environment",
      Object.entries(test.environment).map(([key, value]) => `${key}=${shellWord(value)}`),
    ),
    ...(config ? block(`config file ${config.path}`, config.text.trimEnd().split("\n")) : []),
    ...overrides(config?.overridden),
  ];
  return lines.map(plain).join("\n");
}
