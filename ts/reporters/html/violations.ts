import { MAX_EXAMPLES } from "../../model/problem.js";
import { groupBy } from "../../support/group-by.js";
import { sumOf } from "../../support/statistics.js";
import { count } from "../../support/wording.js";
import { showCount, showNumber } from "../numbers.js";
import { type Child, note, sheet } from "./dom.js";
import type { Judgement } from "./entries.js";
import { kernelNames } from "./kernels.js";

const MAX_ROWS = 50;

/** How often one kernel violates one rule in one run. */
export interface KernelCount extends Judgement {
  kernel: string;
  amount: number;
}

const totalOf = (counts: readonly { amount: number }[]) => sumOf(counts, ({ amount }) => amount);

export function countsByKernel({ scope, result }: Judgement): KernelCount[] {
  return (scope.overview?.violations ?? []).flatMap(({ kernel, byRule }) => {
    const amount = byRule[result.rule];
    return amount ? { scope, result, kernel, amount } : [];
  });
}

/** The violations that are not among a result's findings. */
export function unlistedOf({ result: { violations, findings, merged = 0 } }: Judgement): number {
  return findings.length < MAX_EXAMPLES ? 0 : violations - findings.length - merged;
}

/** Says what a search could not see, lest finding nothing reads as clean. */
export function describeUnsearched(judgements: readonly Judgement[]): string {
  let [unlisted, uncounted] = [0, 0];
  for (const judgement of judgements.filter(unlistedOf)) {
    unlisted += unlistedOf(judgement);
    uncounted += Math.min(
      unlistedOf(judgement),
      judgement.result.violations - totalOf(countsByKernel(judgement)),
    );
  }
  if (unlisted === 0) return "";
  const kept = `A rule keeps its first ${MAX_EXAMPLES} findings in a run.`;
  const rest = showCount(unlisted, "further violation");
  if (uncounted === unlisted) return `${kept} Not searched: ${rest}.`;
  const blind = uncounted > 0 ? `; ${showNumber(uncounted)} of them not at all` : "";
  return `${kept} Searched by kernel name alone: ${rest}${blind}.`;
}

/** Those of the counts that `isShown`, the highest first. The runs of a job are added up. */
export function violationTable(
  all: readonly KernelCount[],
  columns: { rule: boolean; run: boolean },
  isShown: (count: KernelCount) => boolean = () => true,
): Child[] {
  const counts = all.filter(isShown);
  if (counts.length === 0) return [];
  const groups = groupBy(counts, ({ result, kernel }) => `${result.rule} ${kernel}`)
    .map((alike) => ({ ...alike[0]!, amount: totalOf(alike), runs: alike.length }))
    .sort((a, b) => b.amount - a.amount);
  const rest = groups.splice(MAX_ROWS);
  const nameOf = kernelNames(all.map(({ kernel }) => kernel));
  const rows = groups.map(({ amount, result, scope, runs, kernel }) => [
    showNumber(amount),
    ...(columns.rule ? [result.rule] : []),
    ...(columns.run ? [runs > 1 ? count(runs, "run") : scope.label] : []),
    nameOf(kernel),
  ]);
  const titles = ["Violations", columns.rule && "Rule", columns.run && "In", "Kernel"].filter(
    (title) => title !== false,
  );
  return [
    sheet("Violations by kernel", titles, 1, rows),
    rest.length > 0 &&
      note(
        `${showCount(totalOf(rest), "violation")} in ${showCount(rest.length, "more row")}. A search finds each.`,
      ),
  ];
}
