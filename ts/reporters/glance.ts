import { describeAspects, verdictsOfJob } from "../model/aspects.js";
import { describeCount } from "../model/describe.js";
import type { Contents, Report } from "../model/report.js";
import { groupBy } from "../support/group-by.js";
import { sumOf } from "../support/statistics.js";
import { list, listFew, shorten } from "../support/wording.js";
import { coverageOf } from "./verdicts.js";

const MAX_GPU_MODELS = 1;
const MAX_GPU_NAME = 36;
const MAX_DOMAINS = 5;
const MAX_REMEDIES = 2;

export function describeGpus(gpus: Contents["gpus"]): string {
  const label = ({ name, architecture }: Contents["gpus"][number]) =>
    shorten(name, MAX_GPU_NAME) + (architecture && architecture !== name ? ` (${architecture})` : "");
  // The runs of a job may share their GPUs, so they are not added up.
  const models = groupBy(gpus, label).map((alike) => {
    const most = alike.reduce((most, { count }) => Math.max(most, count), 1);
    return `${most > 1 ? `${most} x ` : ""}${label(alike[0]!)}`;
  });
  return listFew(models, MAX_GPU_MODELS);
}

function describeRecords(contents: readonly Contents[]): string {
  const counts = contents.flatMap(({ records }) => Object.entries(records));
  const totals = groupBy(counts, ([domain]) => domain).map((alike) => ({
    domain: alike[0]![0],
    total: sumOf(alike, ([, rows]) => rows),
  }));
  const isKernels = ({ domain }: { domain: string }) => Number(domain === "kernel_dispatch");
  totals.sort((a, b) => isKernels(b) - isKernels(a));
  const named = totals.map(({ domain, total }) => describeCount(domain, total));
  return list(named.length > MAX_DOMAINS ? [...named.slice(0, MAX_DOMAINS), "other records"] : named);
}

function describeUsable(report: Report, hasRecords: boolean): string {
  const verdicts = verdictsOfJob(report);
  const isUnjudged = verdicts.every(({ verdict }) => verdict === "not-checked");
  if (!isUnjudged) return describeAspects(verdicts);
  if (verdicts.length === 0 || !(hasRecords || report.runs.some(({ contents }) => contents?.gpus[0])))
    return "";
  return "no verdict, as no rule on kernel counts, durations, order or counters was applied";
}

/** What was profiled, what of it can be used, and how to get more checks: a label and a text for each. */
export function glanceAt(report: Report): [label: string, text: string][] {
  const contents = report.runs.flatMap((run) => run.contents ?? []);
  const records = describeRecords(contents);
  const gpus = describeGpus(contents.flatMap(({ gpus }) => gpus));
  const remedies = new Set(coverageOf(report).unchecked.flatMap(({ remedy }) => remedy ?? []));
  const rows: [string, string][] = [
    ["GPU", gpus || (records && "not named in these files")],
    ["Recorded", records],
    ["Usable", describeUsable(report, records !== "")],
    ...[...remedies].slice(0, MAX_REMEDIES).map((remedy): [string, string] => ["For more", remedy]),
  ];
  return rows.filter(([, text]) => text);
}
