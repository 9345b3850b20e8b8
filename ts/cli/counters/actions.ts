import { lintReport } from "../../counter-tools/lint.js";
import { diffCatalogues } from "../../counters/catalogue/catalogue.js";
import type { Counter, CounterKind } from "../../counters/catalogue/counter.js";
import type { Difference } from "../../counters/catalogue/diff.js";
import { loadCatalogue } from "../../counters/catalogue/load.js";
import { orInstalled } from "../../counters/catalogue/locate.js";
import { CatalogueError, ExpressionError } from "../../counters/errors.js";
import { evaluate } from "../../counters/evaluate.js";
import type { Dialect } from "../../counters/expression/syntax.js";
import { whyUnavailable } from "../../counters/requests.js";
import { describeLocation } from "../../model/location.js";
import { formatReport, type ReportFormat } from "../../reporters/index.js";
import { aligned } from "../../reporters/terminal.js";
import { UsageError } from "../../support/errors.js";
import { groupBy } from "../../support/group-by.js";
import { count } from "../../support/wording.js";
import { EXIT } from "../exit.js";
import { printJson, printLines } from "../print.js";
import { printText } from "../streams.js";
import { parseAssignments } from "./assignments.js";
import { findingLines } from "./finding-lines.js";

interface Flags {
  arch?: string;
  format: ReportFormat;
  strict?: boolean;
  kind?: CounterKind;
  set?: string[];
  dialect?: Dialect;
  asProfiler?: boolean;
}

const KINDS = ["basic", "derived", "constant"] as const;

function print({ format }: Flags, data: object, lines: () => string[]): void {
  if (format === "json") printJson({ schemaVersion: 1, ...data });
  else printLines(lines());
}

async function load(files: string[], { arch }: Flags) {
  const catalogue = await loadCatalogue(orInstalled(files));
  const architectures = arch === undefined ? catalogue.architectures : [catalogue.requireArchitecture(arch)];
  return { catalogue, architectures };
}

function meaningOf({ kind, block, event, expression }: Counter): string {
  return kind === "basic" ? `block ${block}, event ${event}` : expression;
}

async function lint(files: string[], flags: Flags): Promise<void> {
  const { report, findings } = await lintReport(files, flags.arch, flags.strict);
  if (!report.ok) process.exitCode = EXIT.faultFound;
  if (flags.format !== "text" && flags.format !== "json")
    return void printText(await formatReport(report, flags.format));
  const errors = findings.filter(({ severity }) => severity === "error").length;
  print(flags, { ok: report.ok, findings }, () => [
    ...findings.flatMap(findingLines),
    `${count(errors, "error")}, ${count(findings.length - errors, "warning")}`,
  ]);
}

async function list(files: string[], flags: Flags): Promise<void> {
  const { catalogue, architectures } = await load(files, flags);
  const counters = architectures.flatMap((name) => catalogue.counters(name, flags.kind));
  const sizes = (name: string) => KINDS.map((kind) => catalogue.counters(name, kind).length);
  const head = flags.arch ? ["id", "name", "kind", "definition"] : ["architecture", ...KINDS];
  const rows = flags.arch
    ? counters.map((one) => [one.id, one.name, one.kind, meaningOf(one)])
    : architectures.map((name) => [name, ...sizes(name)]);
  print(flags, { dialect: catalogue.dialect, architectures, counters }, () => aligned([head, ...rows]));
}

/** One definition, which these counters of several architectures share. */
function definitionLines(alike: Counter[]): string[] {
  const { name, kind, block, event, expression, description, location } = alike[0]!;
  const on = alike.map(({ architecture, id }) => `${architecture} (id ${id})`).join(", ");
  const defined = location && describeLocation(location);
  const fields = Object.entries({ on, kind, block, event, expression, description, defined });
  return [name, ...aligned(fields.flatMap(([label, text]) => (text ? [[`  ${label}`, text.trim()]] : [])))];
}

async function info(wanted: string, files: string[], flags: Flags): Promise<void> {
  const { catalogue, architectures } = await load(files, flags);
  const key = /^\d+$/.test(wanted) ? Number(wanted) : wanted;
  const counters = architectures.flatMap((name) => catalogue.counter(name, key) ?? []);
  const definitionOf = (one: Counter) => JSON.stringify([meaningOf(one), one.description, one.location]);
  print(flags, { counters }, () => groupBy(counters, definitionOf).flatMap(definitionLines));
  if (counters.length > 0) return;
  const reason = whyUnavailable(wanted, catalogue, flags.arch === undefined ? undefined : architectures);
  printLines([`rocprof-check: ${reason ?? `${wanted} is a raw event`}`], process.stderr);
  process.exitCode = EXIT.faultFound;
}

function lineOf({ change, name, message }: Difference): string {
  return change === "changed" ? `~ ${message}` : `${change === "added" ? "+" : "-"} ${name}`;
}

async function diff(before: string, after: string, flags: Flags): Promise<void> {
  const differences = diffCatalogues(await loadCatalogue(before), await loadCatalogue(after), flags.arch);
  print(flags, { differences }, () => {
    const lines = groupBy(differences, lineOf).map(
      (alike) => `${lineOf(alike[0]!)} (${alike.map(({ architecture }) => architecture).join(", ")})`,
    );
    const tally = ["added", "removed", "changed"].map(
      (kind) => `${differences.filter(({ change }) => change === kind).length} ${kind}`,
    );
    return [...lines, tally.join(", ")];
  });
  if (differences.length > 0) process.exitCode = EXIT.faultFound;
}

async function evaluateExpression(expression: string, files: string[], flags: Flags): Promise<void> {
  const { arch: architecture, dialect, asProfiler } = flags;
  if (files.length > 0 && architecture === undefined) throw new UsageError("a catalogue needs --arch");
  const inputs = parseAssignments(flags.set ?? []);
  const catalogue = architecture === undefined ? undefined : await loadCatalogue(orInstalled(files));
  const options = { catalogue, architecture, dialect, asProfiler };
  const records = evaluate(expression, inputs, options);
  print(flags, { records }, () =>
    records.map(({ value, position }) =>
      [value, ...Object.entries(position).map((pair) => pair.join("="))].join("  "),
    ),
  );
  const profilers = evaluate(expression, inputs, { ...options, asProfiler: true }).map(({ value }) => value);
  if (profilers.every((value, index) => value === records[index]?.value)) return;
  printLines([`warning: the profiler's evaluator would give ${profilers.join(", ")}`], process.stderr);
}

export const ACTIONS = { lint, list, info, diff, eval: evaluateExpression };

/** `args` are commander's: the arguments, then the flags. */
export async function runAction(name: keyof typeof ACTIONS, args: unknown[]): Promise<void> {
  try {
    await (ACTIONS[name] as (...args: unknown[]) => Promise<void>)(...args);
  } catch (error) {
    if (error instanceof ExpressionError) throw new UsageError(error.message);
    if (!(error instanceof CatalogueError)) throw error;
    printLines([`rocprof-check: ${error.message}`], process.stderr);
    process.exitCode = EXIT.faultFound;
  }
}
