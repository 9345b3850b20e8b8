import type { RuleResult, Status } from "../../model/report.js";
import { h } from "./dom.js";

/** From the worst to the least. Each has a sign, so that colour is never the only clue. */
export const STATUSES: Record<Status, { sign: string; word: string }> = {
  crashed: { sign: "✕", word: "crashed" },
  failed: { sign: "✕", word: "failed" },
  warned: { sign: "!", word: "warned" },
  passed: { sign: "✓", word: "passed" },
  "not-applicable": { sign: "–", word: "not applicable" },
};

const ORDER = Object.keys(STATUSES) as Status[];

export function worstFirst<T>(items: readonly T[], statusOf: (item: T) => Status): T[] {
  return [...items].sort((a, b) => ORDER.indexOf(statusOf(a)) - ORDER.indexOf(statusOf(b)));
}

/** The violations of the results that have one of these statuses. A crash counts as one. */
export function violationsOf(results: readonly RuleResult[], ...statuses: Status[]): number {
  return results
    .filter(({ status }) => statuses.includes(status))
    .reduce((sum, { violations, findings }) => sum + Math.max(violations, findings.length), 0);
}

export function worstOf(results: readonly RuleResult[]): Status {
  return ORDER.find((status) => results.some((result) => result.status === status)) ?? "not-applicable";
}

export function statusIcon(status: Status): HTMLElement {
  const { sign, word } = STATUSES[status];
  return h("span", { class: `icon ${status}`, role: "img", "aria-label": word }, sign);
}
