import type { RuleResult, Status } from "../../model/report.js";
import { WORST_FIRST } from "../../model/status.js";
import { sumOf } from "../../support/statistics.js";
import { h } from "./dom.js";

/** Each has a sign, so that colour is never the only clue. */
export const STATUSES: Record<Status, { sign: string; word: string }> = {
  crashed: { sign: "✕", word: "crashed" },
  failed: { sign: "✕", word: "failed" },
  warned: { sign: "!", word: "warned" },
  passed: { sign: "✓", word: "passed" },
  "not-applicable": { sign: "–", word: "not applicable" },
};

/** The violations of the results that have one of these statuses. A crash counts as one. */
export function violationsOf(results: readonly RuleResult[], ...statuses: Status[]): number {
  const counted = results.filter(({ status }) => statuses.includes(status));
  return sumOf(counted, ({ violations, findings }) => Math.max(violations, findings.length));
}

export function worstOf(results: readonly RuleResult[]): Status {
  return WORST_FIRST.find((status) => results.some((result) => result.status === status)) ?? "not-applicable";
}

export function statusIcon(status: Status): HTMLElement {
  const { sign, word } = STATUSES[status];
  return h("span", { class: `icon ${status}`, role: "img", "aria-label": word }, sign);
}
