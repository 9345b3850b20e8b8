import { closest, distance } from "fastest-levenshtein";
import { list } from "./wording.js";

/** More than these are no help to read. */
export const MAX_CHOICES = 16;

/** `; did you mean "x"?` for the candidate nearest to a misspelt name, or nothing if none is near. */
export function didYouMean(name: string, candidates: readonly string[]): string {
  if (candidates.length === 0) return "";
  const lower = name.toLowerCase();
  const lowered = candidates.map((candidate) => candidate.toLowerCase());
  const nearest = closest(lower, lowered);
  const isNear = distance(lower, nearest) <= Math.max(2, Math.ceil(name.length / 3));
  const singular = lower.replace(/(?<=\w{3})s$/, "");
  const index = isNear ? lowered.indexOf(nearest) : lowered.findIndex((text) => text.includes(singular));
  const suggestion = candidates[index];
  return suggestion ? `; did you mean "${suggestion}"?` : "";
}

/** The nearest of the names or, if none is near and they are few, all of them. */
export function offer(name: string, names: readonly string[]): string {
  const choices = names.length > 0 && names.length <= MAX_CHOICES ? `; use ${list(names, "or")}` : "";
  return didYouMean(name, names) || choices;
}
