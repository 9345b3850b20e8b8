import { UsageError } from "../support/errors.js";
import { didYouMean } from "../support/suggest.js";

/** Each option may itself be a comma-separated list. */
export function splitList(values: string | readonly string[] | undefined): string[] {
  return [values ?? []]
    .flat()
    .flatMap((value) => value.split(","))
    .map((value) => value.trim())
    .filter(Boolean);
}

/** The ids that a pattern names. `*` stands for any text, and a bare family for all its rules. */
export function matchRuleIds(pattern: string, ids: readonly string[]): string[] {
  const glob = /[/*]/.test(pattern) ? pattern : `${pattern}/*`;
  const literals = glob.split(/\*+/).map((part) => part.replace(/[^\w/-]/g, "\\$&"));
  const expression = new RegExp(`^${literals.join(".*")}$`);
  const matches = ids.filter((id) => expression.test(id));
  if (matches.length > 0) return matches;
  const families = new Set(ids.map((id) => `${id.split("/")[0]}/*`));
  throw new UsageError(`no rule matches "${pattern}"${didYouMean(glob, [...ids, ...families])}`);
}
