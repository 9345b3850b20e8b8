import { closest, distance } from "fastest-levenshtein";

/** `; did you mean "x"?` for the candidate nearest to a misspelt name, or nothing if none is near. */
export function didYouMean(name: string, candidates: readonly string[]): string {
  if (candidates.length === 0) return "";
  const lower = name.toLowerCase();
  const nearest = closest(lower, candidates);
  const isNear = distance(lower, nearest) <= Math.max(2, Math.ceil(name.length / 3));
  const suggestion = isNear ? nearest : candidates.find((candidate) => candidate.includes(lower));
  return suggestion ? `; did you mean "${suggestion}"?` : "";
}
