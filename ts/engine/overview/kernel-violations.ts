import { aspectsHeldBy } from "../../model/aspects.js";
import { wholeName } from "../../model/describe.js";
import type { KernelViolations, RuleResult } from "../../model/report.js";
import type { Row } from "../../model/table.js";
import { sumOf } from "../../support/statistics.js";
import type { ViolationListener } from "../outcome.js";

/** A launch, one of its counter values, or a row of statistics on launches. */
function isOfKernel({ table, row }: Row): boolean {
  if (table.domain === "statistic") return table.cell("domain", row) === "kernel_dispatch";
  return aspectsHeldBy(table).includes("counters");
}

/** Counts every violation by its rule and kernel, where a report keeps only the first few as findings. */
export class ViolationsByKernel {
  private readonly counts = new Map<string, Map<string, number>>();

  readonly note: ViolationListener = ({ rule, violation, rows, isAccepted }) => {
    // One that stands for several may stand for other kernels than that of its record.
    if (isAccepted || (violation.count ?? 1) !== 1) return;
    const subject = rows.find(isOfKernel);
    const kernel = subject?.table.cell("name", subject.row);
    if (!kernel) return;
    if (!this.counts.has(kernel)) this.counts.set(kernel, new Map());
    const byRule = this.counts.get(kernel)!;
    byRule.set(rule, (byRule.get(rule) ?? 0) + 1);
  };

  /** The kernels with most violations. A rule that only ran because another depends on it has no result. */
  most(results: readonly RuleResult[], limit: number): KernelViolations[] {
    const reported = new Set(results.filter(({ violations }) => violations > 0).map(({ rule }) => rule));
    return Array.from(this.counts, ([kernel, byRule]) => {
      const counts = [...byRule].filter(([rule]) => reported.has(rule));
      return { kernel, counts, total: sumOf(counts, ([, amount]) => amount) };
    })
      .filter(({ total }) => total > 0)
      .sort((a, b) => b.total - a.total)
      .slice(0, limit)
      .map(({ kernel, counts }) => ({ kernel: wholeName(kernel), byRule: Object.fromEntries(counts) }));
  }
}
