import type { Finding, Overview, Report, RuleResult, Status, Timeline } from "../../model/report.js";
import { worstFirst, worstOf } from "./status.js";

/** A run, or the runs together. */
export interface Scope {
  name: string;
  /** The name without the folders that all runs share. */
  label: string;
  files: string[];
  results: RuleResult[];
  overview?: Overview;
}

/** One finding with all that belongs to it. */
export interface Entry {
  scope: Scope;
  result: RuleResult;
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

/** The worst first. */
export function scopesOf(report: Report): Scope[] {
  const { length } = sharedFolder(report);
  const scopes: Scope[] = report.runs.map((run) => ({ ...run, label: run.name.slice(length) || run.name }));
  const name = "The runs together";
  if (report.results.length > 0) scopes.push({ name, label: name, files: [], results: report.results });
  const statuses = new Map(scopes.map((scope) => [scope, worstOf(scope.results)]));
  return worstFirst(scopes, (scope) => statuses.get(scope)!);
}

/** Errors first. */
export function entriesOf(scopes: readonly Scope[]): Entry[] {
  const entries = scopes.flatMap((scope) =>
    scope.results.flatMap((result) =>
      result.findings.map((finding, index) => ({
        scope,
        result,
        finding,
        status: finding.severity === "warning" ? "warned" : result.status,
        timeline: scope.overview?.timelines.find(
          (each) => each.rule === result.rule && each.finding === index,
        ),
      })),
    ),
  );
  return worstFirst(entries, ({ status }) => status);
}
