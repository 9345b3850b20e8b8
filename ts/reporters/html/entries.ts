import type {
  AspectVerdict,
  Finding,
  Overview,
  Report,
  RuleResult,
  Status,
  Timeline,
} from "../../model/report.js";
import { worstFirst } from "../../model/status.js";
import { violationsOf, worstOf } from "./status.js";

/** A run, or the runs together. */
export interface Scope {
  id: string;
  name: string;
  /** The name without the folders that all runs share. */
  label: string;
  files: string[];
  results: RuleResult[];
  aspects?: AspectVerdict[];
  overview?: Overview;
}

/** What one rule said of one scope. */
export interface Judgement {
  scope: Scope;
  result: RuleResult;
}

/** One finding with all that belongs to it. */
export interface Entry extends Judgement {
  id: string;
  finding: Finding;
  status: Status;
  timeline: Timeline | undefined;
}

export function sharedFolder({ runs }: Report): string {
  let folder = runs[0]?.name.replace(/[^/\\]*$/, "") ?? "";
  while (!runs.every(({ name }) => name.startsWith(folder))) folder = folder.replace(/[^/\\]*.$/s, "");
  return folder;
}

export const baseName = (file: string) => file.replace(/^.*[/\\]/s, "");

/** The worst first: by status, then by errors, then by warnings. */
export function scopesOf(report: Report): Scope[] {
  const { runs, results } = report;
  const { length } = sharedFolder(report);
  const scopes: Scope[] = runs.map((run, index) => ({
    ...run,
    id: String(index + 1),
    label: run.name.slice(length) || run.name,
  }));
  const name = "The runs together";
  const aspects = results.flatMap(({ undermines }) => undermines ?? []);
  if (results.length > 0) scopes.push({ id: "job", name, label: name, files: [], results, aspects });
  const weighed = scopes.map((scope) => ({
    scope,
    status: worstOf(scope.results),
    errors: violationsOf(scope.results, "failed", "crashed"),
    warnings: violationsOf(scope.results, "warned"),
  }));
  weighed.sort((a, b) => b.errors - a.errors || b.warnings - a.warnings);
  return worstFirst(weighed, ({ status }) => status).map(({ scope }) => scope);
}

/** Errors first. */
export function entriesOf(judgements: readonly Judgement[]): Entry[] {
  const entries = judgements.flatMap(({ scope, result }) =>
    result.findings.map((finding, index) => ({
      id: [scope.id, result.rule, index + 1].join("."),
      scope,
      result,
      finding,
      status: finding.severity === "warning" ? "warned" : result.status,
      timeline: scope.overview?.timelines.find((each) => each.rule === result.rule && each.finding === index),
    })),
  );
  return worstFirst(entries, ({ status }) => status);
}
