import type { Status } from "./report.js";

export const WORST_FIRST: readonly Status[] = ["crashed", "failed", "warned", "passed", "not-applicable"];

export function worstFirst<T>(items: readonly T[], statusOf: (item: T) => Status): T[] {
  return [...items].sort((a, b) => WORST_FIRST.indexOf(statusOf(a)) - WORST_FIRST.indexOf(statusOf(b)));
}
