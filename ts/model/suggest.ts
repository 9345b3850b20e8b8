import { closest, distance } from "fastest-levenshtein";

/** `; did you mean "x"?` for the candidate nearest to a misspelt name, or nothing if none is near. */
export function didYouMean(name: string, candidates: readonly string[]): string {
  if (candidates.length === 0) return "";
  const lower = name.toLowerCase();
  const lowered = candidates.map((candidate) => candidate.toLowerCase());
  const nearest = closest(lower, lowered);
  const isNear = distance(lower, nearest) <= Math.max(2, Math.ceil(name.length / 3));
  const index = isNear ? lowered.indexOf(nearest) : lowered.findIndex((text) => text.includes(lower));
  const suggestion = candidates[index];
  return suggestion ? `; did you mean "${suggestion}"?` : "";
}
