// Puts what zod finds wrong with a config, a spec or a call's options into a user's words.
import { type $ZodIssue, type $ZodObject, type $ZodRawIssue, type $ZodType, safeParse } from "zod/v4/core";
import { didYouMean, MAX_CHOICES, offer } from "./suggest.js";
import { list, shorten } from "./wording.js";

export type KeyPath = readonly PropertyKey[];

export interface Mistake {
  path: KeyPath;
  message: string;
}

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  bigint: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "keys with values",
  record: "keys with values",
  function: "a function",
  null: "nothing",
};

const MAX_SHOWN = 60;

function show(value: unknown): string {
  if (value === null || value === undefined) return "nothing";
  if (typeof value === "string") return `"${shorten(value, MAX_SHOWN)}"`;
  if (Array.isArray(value)) return "a list";
  return typeof value === "object" || typeof value === "function" ? KINDS[typeof value]! : String(value);
}

/** What a branch of a union wanted, if the value is not even of its kind. */
function wantedKinds(branch: readonly $ZodIssue[]): string[] | undefined {
  const issue = branch[0];
  if (!issue || issue.path.length > 0) return undefined;
  if (issue.code === "invalid_type") return [KINDS[issue.expected] ?? issue.expected];
  if (issue.code === "invalid_value") return issue.values.map(show);
  if (issue.code !== "invalid_union" || issue.errors.length === 0) return undefined;
  const kinds = issue.errors.map(wantedKinds);
  return kinds.every((kind) => kind !== undefined) ? kinds.flat() : undefined;
}

function wording(issue: $ZodRawIssue): string | undefined {
  const { input } = issue;
  if (input === undefined && issue.code !== "custom") return "it is missing";
  const expected = (kinds: string[]) =>
    kinds.length > MAX_CHOICES && typeof input === "string"
      ? `${show(input)} is not known`
      : `expected ${list([...new Set(kinds)], "or")}, found ${show(input)}`;
  switch (issue.code) {
    case "unrecognized_keys": {
      const known = Object.keys((issue.inst as $ZodObject)._zod.def.shape ?? {});
      return `unknown key${offer(issue.keys[0]!, known)}`;
    }
    case "invalid_type":
      return expected([KINDS[issue.expected] ?? issue.expected]);
    case "invalid_value": {
      const words = issue.values.filter((value) => typeof value === "string");
      return expected(issue.values.map(show)) + didYouMean(String(input), words);
    }
    case "invalid_union": {
      const kinds = issue.errors.flatMap((branch) => wantedKinds(branch) ?? []);
      const words = issue.errors
        .flat()
        .flatMap((inner) => (inner.code === "invalid_value" ? inner.values : []));
      const nearest = typeof input === "string" ? didYouMean(input, words.map(String)) : "";
      return kinds.length > 0 ? expected(kinds) + nearest : undefined;
    }
    case "too_small":
      if (typeof input !== "number" && issue.minimum === 1) return "it must not be empty";
      return `it must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}`;
    case "too_big":
      return `it must be ${issue.inclusive ? "at most" : "below"} ${issue.maximum}`;
    default:
      return undefined;
  }
}

function mistakeOf(issues: readonly $ZodIssue[]): Mistake {
  // A misspelt key also makes the right one missing, and the misspelling is the cause.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0]!;
  if (issue.code === "unrecognized_keys") return { ...issue, path: [...issue.path, issue.keys[0]!] };
  if (issue.code === "invalid_key") return { ...issue, message: issue.issues[0]!.message };
  if (issue.code !== "invalid_union") return issue;
  const meant = issue.errors.filter((branch) => !wantedKinds(branch)).sort((a, b) => a.length - b.length)[0];
  if (!meant) return issue;
  const inner = mistakeOf(meant);
  return { path: [...issue.path, ...inner.path], message: inner.message };
}

/** Parses a value, or hands the first thing wrong with it, in a user's words, to `refuse`. */
export function validate<T>(schema: $ZodType<T>, value: unknown, refuse: (mistake: Mistake) => Error): T {
  const result = safeParse(schema, value, { error: wording });
  if (result.success) return result.data;
  throw refuse(mistakeOf(result.error.issues));
}

/** `expect.copies.where[0]: it is missing` */
export function describeMistake({ path, message }: Mistake): string {
  return path.length > 0 ? `${describePath(path)}: ${message}` : message;
}

function describePath(path: KeyPath): string {
  const steps = path.map((key) =>
    typeof key === "number" ? `[${key}]` : `.${shorten(String(key), MAX_SHOWN)}`,
  );
  return steps.join("").replace(/^\./, "");
}
