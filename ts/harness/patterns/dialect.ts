import { RE2JS } from "re2js";
import { messageOf, UsageError } from "../../support/errors.js";
import { list, quote } from "../../support/wording.js";
import { splitCMakeList, toRe2 } from "./cmake.js";

export const DIALECTS = ["cmake", "re2"] as const;

export type Dialect = (typeof DIALECTS)[number];

/** Throws `UsageError` for what is no pattern of the dialect. */
export function compilePattern(pattern: string, dialect: Dialect = "cmake"): RE2JS {
  if (dialect === "cmake") return RE2JS.compile(toRe2(pattern));
  try {
    return RE2JS.compile(pattern, RE2JS.MULTILINE);
  } catch (error) {
    throw new UsageError(`${quote(pattern)} is not an RE2 regular expression: ${messageOf(error)}`);
  }
}

/** The patterns in what a spec gives. Only CMake's dialect has several in one text. */
export function separatePatterns(given: readonly string[], dialect: Dialect): string[] {
  return dialect === "cmake" ? given.flatMap(splitCMakeList) : given.filter(Boolean);
}

/** A pattern of either dialect that matches exactly this text, and stays one item of a list. */
export function literalPattern(text: string): string {
  return text.replace(/[\\^$.|?*+()[\]{};]/g, "\\$&");
}

/** An escape, a counted repeat or a named class. Other escapes are matched only to step over them. */
const USUAL_SYNTAX = /(\\[A-Za-z0-9]|\{\d+(?:,\d*)?\}|\[:[a-z]+:\])|\\./gs;

/** Says so if a pattern for CMake has syntax that only other dialects know. */
export function dialectWarning(pattern: string): string | undefined {
  const foreign = new Set([...pattern.matchAll(USUAL_SYNTAX)].flatMap(([, part]) => part ?? []));
  if (foreign.size === 0) return undefined;
  return `in the pattern '${pattern}', CMake's dialect takes ${list([...foreign])} for plain characters; for the usual meaning, set dialect: re2`;
}
