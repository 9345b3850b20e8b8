import { didYouMean } from "../model/suggest.js";

/** `didYouMean` for names of any letter case. */
export function suggestName(name: string, candidates: Iterable<string>): string {
  const byLowerCase = new Map(Array.from(candidates, (candidate) => [candidate.toLowerCase(), candidate]));
  return didYouMean(name, [...byLowerCase.keys()]).replace(
    /"(.*)"/s,
    (_, lower) => `"${byLowerCase.get(lower)}"`,
  );
}
